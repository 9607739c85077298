"""The kinds of root op that can be tuned."""
