"""What each of IREE's backends is called, and what it can do."""
