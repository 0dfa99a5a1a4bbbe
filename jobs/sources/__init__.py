"""A warehouse in any layout, read as the native tables."""
