"""One module for each pool, for the stock `celery -A workers.POOL worker`."""
