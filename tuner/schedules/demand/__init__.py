"""What configs ask of the hardware. `cost` turns that into a time."""
