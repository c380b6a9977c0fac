"""celery -A workers.architect worker"""

from novelq import settings
from novelq.cluster.pools import pool_app

app = pool_app("architect", settings.load())
