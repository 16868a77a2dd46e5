# `docker compose up`, then open the link that the web service prints. See docs/settings.md.
x-rashomon: &rashomon
  build: .
  restart: unless-stopped
  volumes:
    - files:/data
  environment:
    RASHOMON_DATABASE_URL: postgresql://rashomon@database/rashomon
    RASHOMON_REDIS_URL: redis://broker/0
  env_file:
    - path: .env
      required: false
  depends_on:
    database:
      condition: service_healthy
    broker:
      condition: service_healthy

services:
  web:
    <<: *rashomon
    command: rashomon serve --host 0.0.0.0
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *rashomon
    command: rashomon worker

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: rashomon
      # It publishes no port, so only the services here reach it.
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username rashomon
      interval: 2s
      retries: 30

  broker:
    image: redis:7
    restart: unless-stopped
    # Jobs are rows in the database, so Redis keeps nothing.
    command: redis-server --save "" --appendonly no
    healthcheck:
      test: redis-cli ping
      interval: 2s
      retries: 30

volumes:
  database:
  files:
