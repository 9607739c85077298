"""The legal configs of each op family and pipeline. Pure."""
