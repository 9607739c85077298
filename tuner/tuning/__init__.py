"""Studies, samplers, finals and replay."""
