"""Writes a long novel from a premise, unattended, on Celery worker pools."""

VERSION = "0.1.0"
