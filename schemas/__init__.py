"""Every input and output table, declared once, and the settings model."""
