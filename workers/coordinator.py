"""celery -A workers.coordinator worker"""

from novelq import settings
from novelq.cluster.pools import pool_app

app = pool_app("coordinator", settings.load())
