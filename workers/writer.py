"""celery -A workers.writer worker"""

from novelq import settings
from novelq.cluster.pools import pool_app

app = pool_app("writer", settings.load())
