"""A report as text, JSON and the formats of CI services."""
