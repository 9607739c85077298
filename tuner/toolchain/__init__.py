"""The only code that imports or starts IREE."""
