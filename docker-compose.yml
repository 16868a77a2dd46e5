# `docker compose up`, then open the link that the web service prints. See docs/deployment.md.
x-service: &service
  restart: unless-stopped
  logging:
    driver: local # which rotates

x-rashomon: &rashomon
  <<: *service
  build: .
  init: true
  cap_drop: [ALL]
  volumes:
    - files:/data
    - database-secret:/secrets/database:ro
    - broker-secret:/secrets/broker:ro
  # These win over .env, where another home would put the files outside their volume.
  environment:
    RASHOMON_HOME: /data
    RASHOMON_DATABASE_URL: postgresql://rashomon@database:5432/rashomon
    RASHOMON_DATABASE_PASSWORD_FILE: /secrets/database/password
    RASHOMON_REDIS_URL: redis://broker:6379/0
    RASHOMON_REDIS_PASSWORD_FILE: /secrets/broker/password
  env_file:
    - path: .env
      required: false

x-check: &check
  interval: 10s
  timeout: 10s
  retries: 3
  start_period: 2m

x-background: &background
  <<: *rashomon
  depends_on:
    set-up:
      condition: service_completed_successfully
    broker:
      condition: service_healthy
  healthcheck:
    <<: *check
    test: find /tmp/heartbeat -newermt '20 seconds ago' | grep -q .

services:
  web:
    <<: *rashomon
    command: rashomon serve --host 0.0.0.0 --port 8000
    ports:
      - 127.0.0.1:8000:8000
    # Not on the broker: labelling goes on without it.
    depends_on:
      set-up:
        condition: service_completed_successfully
    healthcheck:
      <<: *check
      test:
        - CMD
        - python
        - -c
        - |
          import http.client, sys
          server = http.client.HTTPConnection("127.0.0.1:8000", timeout=8)
          server.request("GET", "/healthz")
          sys.exit(server.getresponse().status != 200)

  worker:
    <<: *background
    command: rashomon worker --queue quick --queue bulk --heartbeat-file /tmp/heartbeat

  model-worker:
    <<: *background
    command: rashomon worker --queue models --heartbeat-file /tmp/heartbeat

  scheduler:
    <<: *background
    command: rashomon scheduler --heartbeat-file /tmp/heartbeat

  secrets:
    build: .
    command: rashomon make-secrets /secrets
    network_mode: none
    cap_drop: [ALL]
    volumes:
      - files:/data
      - database-secret:/secrets/database
      - broker-secret:/secrets/broker

  set-up:
    <<: *rashomon
    command: rashomon set-up
    restart: "no"
    depends_on:
      database:
        condition: service_healthy

  database:
    <<: *service
    image: postgres:17
    # Each thread holds a connection, and a model worker two for each call under way.
    command: postgres -c max_connections=300
    shm_size: 256m
    environment:
      POSTGRES_USER: rashomon
      POSTGRES_PASSWORD_FILE: /secrets/database/password
      # Without --auth, connections from inside the container would need no password. The image's
      # own locale may sort differently after an update, which would spoil the indexes.
      POSTGRES_INITDB_ARGS: --auth=scram-sha-256 --encoding=UTF8 --locale=C.UTF-8
    volumes:
      - database:/var/lib/postgresql/data
      - database-secret:/secrets/database:ro
    depends_on:
      secrets:
        condition: service_completed_successfully
    healthcheck:
      <<: *check
      test: pg_isready --host 127.0.0.1 --port 5432 --username rashomon

  broker:
    <<: *service
    image: redis:7
    # Jobs are rows in the database, so Redis keeps nothing.
    command: redis-server /secrets/broker/redis.conf --bind 0.0.0.0 --port 6379 --save ""
    volumes:
      - broker-secret:/secrets/broker:ro
    depends_on:
      secrets:
        condition: service_completed_successfully
    healthcheck:
      <<: *check
      test: REDISCLI_AUTH=$$(cat /secrets/broker/password) redis-cli -p 6379 ping | grep -q PONG

volumes:
  database:
  files:
  database-secret:
  broker-secret:
