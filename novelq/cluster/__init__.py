"""Celery and Redis: the canvas, the tasks, leases and the sweep, in pools or embedded in one process."""
