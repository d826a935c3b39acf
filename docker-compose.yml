# The production layout: see docs/deployment.md. Passwords come from .env, which `make .env` writes.
name: pauta

x-urls:
  owner: &owner postgresql://pauta:${OWNER_PASSWORD:?run make .env}@postgres:5432/pauta
  worker: &worker postgresql://pauta_worker:${WORKER_PASSWORD:?run make .env}@postgres:5432/pauta
  reviewer: &reviewer postgresql://pauta_reviewer:${REVIEWER_PASSWORD:?run make .env}@postgres:5432/pauta
  analyst: &analyst postgresql://pauta_analyst:${ANALYST_PASSWORD:?run make .env}@postgres:5432/pauta
  redis: &redis redis://:${REDIS_PASSWORD:?run make .env}@redis:6379/0

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-pauta: &pauta
  <<: *service
  image: pauta:0.1.0
  pull_policy: never
  build: .
  init: true
  cap_drop: [ALL]
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

# Settings of your own, such as PAUTA_POLICY, go here.
x-shared-environment: &shared-environment
  PAUTA_LOG_FORMAT: json
  PAUTA_STORE_URL: /originals

x-worker-environment: &worker-environment
  <<: *shared-environment
  PAUTA_DATABASE_URL: *worker
  PAUTA_REDIS_URL: *redis
  PAUTA_TIKA_URL: http://tika:9998

x-owner-environment: &owner-environment
  <<: *worker-environment
  PAUTA_DATABASE_URL: *owner
  PAUTA_WORKER_URL: *worker
  PAUTA_REVIEWER_URL: *reviewer
  PAUTA_ANALYST_URL: *analyst

x-timing: &timing
  interval: 30s
  timeout: 20s
  retries: 3
  start_period: 90s

x-worker: &worker-service
  <<: *pauta
  environment: *worker-environment
  volumes: ["originals:/originals:ro"]
  stop_grace_period: 5m
  healthcheck:
    <<: *timing
    test: CELERY_BROKER_URL=$$PAUTA_REDIS_URL celery inspect ping --timeout 5 | grep -q "@$$(uname -n):"

services:
  postgres:
    <<: *service
    image: pgvector/pgvector:0.8.1-pg17-trixie
    command:
      - postgres
      - --max_connections=200
      - --shared_buffers=1GB
      - --max_wal_size=4GB
      - --random_page_cost=1.1
      # An error or its statement can quote a document.
      - --log_min_messages=log
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
    environment:
      POSTGRES_USER: pauta
      POSTGRES_PASSWORD: ${OWNER_PASSWORD:?run make .env}
      POSTGRES_INITDB_ARGS: --auth-host=scram-sha-256 --encoding=UTF8 --locale=C.UTF-8
    shm_size: 1gb
    stop_grace_period: 2m
    volumes: ["database:/var/lib/postgresql/data"]
    ports: ["127.0.0.1:${POSTGRES_PORT:-5432}:5432"]
    healthcheck:
      <<: *timing
      interval: 5s
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, pauta]

  # It keeps nothing on disk: the ledger sends every lost message again.
  redis:
    <<: *service
    image: redis:7.4.8-alpine
    user: redis
    command: [sh, -c, 'exec redis-server --save "" --maxmemory-policy noeviction --requirepass "$$REDISCLI_AUTH"']
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run make .env}
    healthcheck:
      <<: *timing
      interval: 5s
      test: redis-cli ping | grep -q PONG

  # It parses strangers' files, so it is kept from the database and the internet. Its log can quote them, so none is kept.
  tika:
    <<: *service
    image: apache/tika:3.3.1.0
    networks: [parsing]
    cap_drop: [ALL]
    logging:
      driver: none
    healthcheck:
      <<: *timing
      interval: 10s
      test: [CMD, bash, -c, "exec 3<> /dev/tcp/127.0.0.1/9998"]

  migrate:
    <<: *pauta
    command: [db, upgrade]
    environment: *owner-environment
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  convert:
    <<: *worker-service
    command: [worker, --queue, "convert,ocr,mask"]
    networks: [default, parsing]
    depends_on:
      migrate: {condition: service_completed_successfully}
      redis: {condition: service_healthy}
      tika: {condition: service_healthy}

  infer:
    <<: *worker-service
    command: [worker, --queue, infer]

  infer-gpu:
    <<: *worker-service
    profiles: [gpu]
    image: pauta:0.1.0-cuda
    build:
      context: .
      args: {TORCH_INDEX: "https://pypi.org/simple"}
    command: [worker, --queue, infer]
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: all, capabilities: [gpu]}]

  sweeper:
    <<: *pauta
    command: [sweeper]
    environment: *worker-environment
    healthcheck:
      <<: *timing
      test: [CMD, pauta, doctor, schema, redis]

  flower:
    <<: *pauta
    command: [flower, --host, 0.0.0.0, --port, "5555"]
    environment:
      <<: *shared-environment
      PAUTA_REDIS_URL: *redis
      PAUTA_FLOWER_PASSWORD: ${FLOWER_PASSWORD:?run make .env}
    ports: ["127.0.0.1:${FLOWER_PORT:-5555}:5555"]
    healthcheck:
      <<: *timing
      test: [CMD, python, -c, &get "import sys, urllib.request as web; web.urlopen(sys.argv[1])", "http://127.0.0.1:5555/healthcheck"]

  metrics:
    <<: *pauta
    command: [metrics, --host, 0.0.0.0, --port, "9464"]
    environment: *worker-environment
    ports: ["127.0.0.1:${METRICS_PORT:-9464}:9464"]
    healthcheck:
      <<: *timing
      test: [CMD, python, -c, *get, "http://127.0.0.1:9464/metrics"]

  dashboard:
    <<: *pauta
    command: [dashboard, --host, 0.0.0.0, --port, "8050"]
    environment:
      <<: *shared-environment
      PAUTA_REVIEWER_URL: *reviewer
      PAUTA_ANALYST_URL: *analyst
    volumes: ["originals:/originals:ro"]
    ports: ["127.0.0.1:${DASHBOARD_PORT:-8050}:8050"]
    healthcheck:
      <<: *timing
      test: [CMD, python, -c, *get, "http://127.0.0.1:8050/health"]

  # Any other command, as the database's owner: docker compose run --rm cli status
  cli:
    <<: *pauta
    profiles: [cli]
    command: [status]
    environment:
      <<: *owner-environment
      PAUTA_LOG_FORMAT: text
    restart: "no"
    networks: [default, parsing]
    volumes: ["originals:/originals", "${ARCHIVE:-./archive}:/archive:ro"]

networks:
  parsing:
    internal: true

volumes:
  database:
  originals:
