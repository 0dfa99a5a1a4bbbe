"""The run report: one HTML file that works offline."""
