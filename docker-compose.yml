# Scheduled crawls into PostgreSQL. docs/deployment.md goes from nothing to a nightly crawl.
# The three passwords come from the environment, or from a file named .env beside this one.

x-environment: &environment
  LINKCRAWL_STORE: postgresql://linkcrawl@postgres:5432/linkcrawl
  PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
  SPLASH_URL: http://splash:8050
  LINKCRAWL_SHARED_DIR: /shared
  TZ: ${TZ:-UTC}

x-linkcrawl: &linkcrawl
  build:
    context: .
    dockerfile: deploy/Dockerfile
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

x-health: &health
  interval: 10s
  timeout: 5s
  retries: 6
  start_period: 30s

services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: linkcrawl
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["postgres:/var/lib/postgresql/data"]
    shm_size: 256mb
    restart: unless-stopped
    healthcheck:
      <<: *health
      test: [CMD, pg_isready, -q, -h, 127.0.0.1, -p, "5432", -U, linkcrawl]

  # Only a queue: whatever it loses is queued again from the store.
  redis:
    image: redis:7-alpine
    user: redis
    command: [sh, -c, 'exec redis-server --port 6379 --bind redis --requirepass "$$REDISCLI_AUTH"']
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set REDIS_PASSWORD}
    volumes: ["redis:/data"]
    restart: unless-stopped
    healthcheck:
      <<: *health
      test: [CMD-SHELL, redis-cli -h redis -p 6379 ping | grep -q PONG]

  # It has no login and fetches whatever it is asked to, so no port is published.
  splash:
    image: scrapinghub/splash:3.5
    platform: linux/amd64
    command: [--max-timeout, "90", --maxrss, "2000", --disable-ui, --dont-log-args, "html,loaded,cookies"]
    restart: unless-stopped
    healthcheck:
      <<: *health
      test:
        - CMD
        - python3
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8050/_ping")

  scrapyd:
    <<: *linkcrawl
    command: [scrapyd, --pidfile=]
    environment:
      <<: *environment
      LINKCRAWL_SCHEDULES: /etc/scrapyd/schedules.toml
      SCRAPYD_BIND_ADDRESS: 0.0.0.0
      SCRAPYD_HTTP_PORT: "6800"
      SCRAPYD_USERNAME: ${SCRAPYD_USERNAME:-linkcrawl}
      SCRAPYD_PASSWORD: ${SCRAPYD_PASSWORD:?set SCRAPYD_PASSWORD}
    ports: ["127.0.0.1:6800:6800"]
    volumes: ["./deploy:/etc/scrapyd:ro", "data:/data", "shared:/shared"]
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      <<: *health
      test:
        - CMD
        - python
        - -c
        - |
          import os, requests
          login = os.environ["SCRAPYD_USERNAME"], os.environ["SCRAPYD_PASSWORD"]
          requests.get("http://127.0.0.1:6800/daemonstatus.json", auth=login).raise_for_status()

  # CRAWL="site https://example.org/" docker compose --profile workers up --scale worker=4
  # Each worker ends with the crawl, so its exit code takes the place of a health check.
  worker:
    <<: *linkcrawl
    profiles: [workers]
    # Compose itself would end the command at the first & or ; of a URL.
    command:
      - python
      - -c
      - |
        import os, shlex
        os.execvp("linkcrawl", ["linkcrawl", "crawl", *shlex.split(os.environ["CRAWL"])])
    environment:
      <<: *environment
      CRAWL: ${CRAWL:---help}
      LINKCRAWL_REDIS_URL: redis://:${REDIS_PASSWORD:?set REDIS_PASSWORD}@redis:6379/0
    restart: on-failure:5
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}

  # Dask runs whatever it is sent, so it is reachable only from these services.
  dask-scheduler:
    <<: *linkcrawl
    profiles: [dask]
    command: >-
      dask scheduler --host dask-scheduler --port 8786
      --no-dashboard --dashboard-address 127.0.0.1:8787
    healthcheck:
      <<: *health
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8787/health")

  dask-worker:
    <<: *linkcrawl
    profiles: [dask]
    command: >-
      dask worker tcp://dask-scheduler:8786 --nthreads 1 --memory-limit ${DASK_WORKER_MEMORY:-4GB}
      --no-dashboard --dashboard-address 127.0.0.1:8788
    volumes: ["shared:/shared:ro"]
    depends_on:
      dask-scheduler: {condition: service_healthy}
    healthcheck:
      <<: *health
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8788/health")

volumes:
  postgres:
  redis:
  data:
  shared:
