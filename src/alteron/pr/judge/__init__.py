"""The fourth stage: from two outcomes of a test to a finding, an intended change, or noise."""
