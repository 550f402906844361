# Two replicas on one PostgreSQL, behind a proxy. docs/install.md walks through it.
name: firsthop

x-replica: &replica
  build: ../..
  command: [serve, --config, /etc/firsthop.yaml]
  environment:
    FIRSTHOP_ADMIN_TOKEN: ${FIRSTHOP_ADMIN_TOKEN:?set it in .env}
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
  volumes: [./firsthop.yaml:/etc/firsthop.yaml:ro]
  depends_on:
    database: {condition: service_healthy}
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  stop_grace_period: 45s
  restart: unless-stopped

services:
  one: *replica
  two: *replica

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: firsthop
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, firsthop]
      interval: 2s
      retries: 30
    restart: unless-stopped

  proxy:
    image: caddy:2
    ports: ["127.0.0.1:8080:8000"]
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro]
    depends_on: [one, two]
    restart: unless-stopped

volumes:
  database: {}
