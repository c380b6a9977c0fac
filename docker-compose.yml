# Redis, the four pools, the web app and Flower. See docs/deploying.md.
x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local} # which rotates, as the default doesn't

x-novelq: &novelq
  <<: *service
  build: {context: ., dockerfile: workers/Dockerfile}
  init: true # or a process that is still starting would ignore SIGTERM
  stop_grace_period: 30s # a worker gives its calls 25 s
  depends_on:
    redis: {condition: service_healthy}

x-health: &health
  interval: 15s
  timeout: 10s
  start_period: 30s

x-broker: &broker
  NOVELQ_REDIS_URL: redis://:${REDIS_PASSWORD:?set it to a long run of letters and digits}@redis:6379/0

# A variable without a value is passed on only if it is set.
x-model-settings: &model-settings
  <<: *broker
  ANTHROPIC_API_KEY:
  ANTHROPIC_AUTH_TOKEN:
  ANTHROPIC_BASE_URL:
  OPENAI_API_KEY:
  OPENAI_BASE_URL:
  NOVELQ_OPENAI_KEY_VARIABLE:
  DEEPSEEK_API_KEY:
  OPENROUTER_API_KEY:
  OLLAMA_API_KEY:
  LLM_API_KEY:
  NOVELQ_DEADLINE:
  NOVELQ_MAX_CALLS:
  NOVELQ_CALLS_PER_MINUTE:
  NOVELQ_LOG_FORMAT:

services:
  redis:
    <<: *service
    image: redis:7-alpine
    user: redis
    # Nothing in Redis needs to outlive it.
    command: [redis-server, --bind, 0.0.0.0, --port, "6379", --save, "", --requirepass, "${REDIS_PASSWORD:?}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    ports: ["127.0.0.1:${REDIS_PORT:-6379}:6379"]
    healthcheck:
      <<: *health
      test: [CMD-SHELL, redis-cli -p 6379 ping | grep -q PONG]
      interval: 2s

  coordinator:
    <<: *novelq
    command: [worker, coordinator]
    user: ${BOOKS_OWNER:?set it to UID:GID, the numbers that id -u and id -g print}
    environment:
      <<: *broker
      NOVELQ_LIBRARY: /books
      NOVELQ_METRICS_ADDRESS: 0.0.0.0
      NOVELQ_METRICS_PORT: "9808"
      NOVELQ_WEBHOOK_URL:
      NOVELQ_LOG_FORMAT:
    volumes: &library
      # If Docker made the directory, root would own it.
      - {type: bind, source: "${NOVELQ_LIBRARY:-./books}", target: /books, bind: {create_host_path: false}}
    ports: ["127.0.0.1:${NOVELQ_METRICS_PORT:-9808}:9808"]
    healthcheck:
      <<: *health
      test: [CMD, novelq, doctor, --pool, coordinator]

  architect:
    <<: *novelq
    command: [worker, architect]
    environment: *model-settings
    healthcheck:
      <<: *health
      test: [CMD, novelq, doctor, --pool, architect]

  writer:
    <<: *novelq
    command: [worker, writer]
    environment: *model-settings
    healthcheck:
      <<: *health
      test: [CMD, novelq, doctor, --pool, writer]

  editor:
    <<: *novelq
    command: [worker, editor]
    environment: *model-settings
    healthcheck:
      <<: *health
      test: [CMD, novelq, doctor, --pool, editor]

  web:
    <<: *novelq
    command: [web, --address, 0.0.0.0, --port, "8300"]
    user: ${BOOKS_OWNER:?}
    environment:
      <<: *broker
      NOVELQ_LIBRARY: /books
      NOVELQ_MODEL:
      NOVELQ_WEB_TOKEN:
    volumes: *library
    ports: ["127.0.0.1:${WEB_PORT:-8300}:8300"]
    healthcheck:
      <<: *health
      test: [CMD, python, -c, 'import socket; socket.create_connection(("127.0.0.1", 8300))']

  flower:
    <<: *novelq
    command: [flower, --address, 0.0.0.0, --port, "5555"]
    environment:
      <<: *broker
      NOVELQ_FLOWER_LOGIN: ${NOVELQ_FLOWER_LOGIN:?set it to USER:PASSWORD}
    ports: ["127.0.0.1:${WATCH_PORT:-5555}:5555"]
    healthcheck:
      <<: *health
      test:
        - CMD
        - python
        - -c
        # The image has no curl, and urlopen would obey a proxy that Docker passes in.
        - import urllib.request as r; r.build_opener(r.ProxyHandler({})).open("http://127.0.0.1:5555/healthcheck")
