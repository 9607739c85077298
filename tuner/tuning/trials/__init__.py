"""Takes one candidate from a config to a time."""
