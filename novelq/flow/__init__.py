"""Deciding what happens next in a book, and the operations that change it. No Celery, Redis or network."""
