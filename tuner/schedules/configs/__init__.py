"""Schedules that set the parameters of one of IREE's own pipelines."""
