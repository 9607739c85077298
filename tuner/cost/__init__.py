"""Time estimates, before and after compiling. Pure."""
