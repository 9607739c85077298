"""What can be tuned: payloads, their inputs and their references."""
