"""celery -A workers.editor worker"""

from novelq import settings
from novelq.cluster.pools import pool_app

app = pool_app("editor", settings.load())
