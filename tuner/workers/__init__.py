"""Where compiles and measurements run."""
