# This project's own relations, loaded on top of the built-in ones that `alteron relations list` shows.
relations: {}
