"""A book as one document."""
