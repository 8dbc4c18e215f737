# docs/deployment.md explains this file. Settings go in docker/.env.
name: facegate

x-facegate: &facegate
  build:
    context: ..
    dockerfile: docker/Dockerfile
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: .env
  environment:
    FACEGATE_URL: ${FACEGATE_URL:?set it to the site's https address}
    FACEGATE_PROXIES: 172.29.71.2
    FACEGATE_ALLOWED_HOSTS: web
    DATABASE_URL: postgres://facegate:${POSTGRES_PASSWORD:?set it to random letters and digits}@postgres/facegate
    REDIS_URL: redis://redis:6379/0
  volumes: ["state:/data", "cache:/cache"]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  web:
    <<: *facegate
    command: [facegate, serve, --web-only, --host, 0.0.0.0, --port, "8000"]
    stop_grace_period: 15s
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      start_period: 5m

  worker:
    <<: *facegate
    command: [facegate, worker]

  beat:
    <<: *facegate
    command: [facegate, beat]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: facegate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, facegate]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds nothing that must outlive it.
    command: [redis-server, --save, ""]

  proxy:
    image: caddy:2
    restart: unless-stopped
    command: [caddy, run, --config, /etc/caddy/Caddyfile, --adapter, caddyfile]
    environment:
      FACEGATE_URL: ${FACEGATE_URL}
      UPSTREAM: web:8000
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    networks:
      default: {ipv4_address: 172.29.71.2}

networks:
  default:
    ipam:
      config: [{subnet: 172.29.71.0/24, ip_range: 172.29.71.128/25}]

volumes:
  cache:
  certificates:
  database:
  state:
