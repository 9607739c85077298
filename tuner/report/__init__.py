"""Run records, CSVs and the dashboard."""
