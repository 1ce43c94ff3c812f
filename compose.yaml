# Put POSTGRES_PASSWORD and BACKSTORY_SECRET_KEY in `.env`, with any other BACKSTORY_* settings.
x-backstory: &backstory
  build:
    context: .
    args: [EXTRAS]
  env_file: .env
  environment:
    BACKSTORY_DATABASE_URL: host=database user=backstory dbname=backstory
    PGPASSWORD: ${POSTGRES_PASSWORD:?}
    BACKSTORY_SECRET_KEY: ${BACKSTORY_SECRET_KEY:?}
  volumes: [models:/data]
  depends_on: [database]
  init: true
  restart: unless-stopped
  stop_grace_period: 20s

services:
  database:
    image: pgvector/pgvector:pg18
    # Statements and error details carry users' text, which must not outlive a delete in a log.
    command: >-
      postgres -c shared_buffers=1GB -c maintenance_work_mem=1GB -c work_mem=16MB -c jit=off
      -c random_page_cost=1.1 -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment:
      POSTGRES_USER: backstory
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [database:/var/lib/postgresql]
    shm_size: 1gb
    restart: unless-stopped

  web:
    <<: *backstory
    command: [web, --host, 0.0.0.0]
    ports: ["127.0.0.1:8888:8888"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8888/health/ready')"]
      start_period: 10m

  worker:
    <<: *backstory
    command: [worker]

volumes:
  database:
  models:
