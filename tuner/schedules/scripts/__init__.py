"""Schedules that replace IREE's pipeline with a full transform script."""
