"""Calls to model providers, and their prices. It knows nothing of books."""
