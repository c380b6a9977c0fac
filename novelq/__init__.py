"""Writes a long novel from a premise, unattended, on Celery worker pools."""
