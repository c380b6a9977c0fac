# Redis and the four pools. See docs/pools.md.
x-pool: &pool
  build: {context: ., dockerfile: workers/Dockerfile}
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    redis: {condition: service_healthy}

x-broker: &broker
  NOVELQ_REDIS_URL: redis://:${REDIS_PASSWORD:?set REDIS_PASSWORD to a long run of letters and digits}@redis:6379/0

x-model-pool: &model-pool
  <<: *pool
  environment:
    <<: *broker
    ANTHROPIC_API_KEY:
    ANTHROPIC_BASE_URL:
    OPENAI_API_KEY:
    OPENAI_BASE_URL:

services:
  redis:
    image: redis:7-alpine
    restart: unless-stopped
    # Nothing in Redis needs to outlive it.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    ports: ["127.0.0.1:6379:6379"]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s

  coordinator:
    <<: *pool
    command: [worker, coordinator]
    user: ${BOOKS_OWNER:-1000:1000}
    environment:
      <<: *broker
      NOVELQ_LIBRARY: /books
    volumes:
      # If Docker made the directory, root would own it.
      - {type: bind, source: "${NOVELQ_LIBRARY:-./books}", target: /books, bind: {create_host_path: false}}

  architect:
    <<: *model-pool
    command: [worker, architect]

  writer:
    <<: *model-pool
    command: [worker, writer]

  editor:
    <<: *model-pool
    command: [worker, editor]
