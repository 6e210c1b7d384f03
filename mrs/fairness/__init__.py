"""Relations that change which group of people a text mentions. A variant is named `<from>-to-<to>`."""
