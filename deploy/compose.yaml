# This has not been run. See docs/hosting.md.
services:
  tenfold:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: tenfold serve --host 0.0.0.0 --workers 2
    environment:
      DATABASE_URL: postgres://tenfold:${POSTGRES_PASSWORD:?Choose one, of letters and digits}@database/tenfold
      TENFOLD_URL: ${TENFOLD_URL:-}
      # This machine's proxy arrives from the network's gateway. With "*", uvicorn would believe
      # the first address in X-Forwarded-For, which the visitor writes.
      FORWARDED_ALLOW_IPS: 172.29.110.1
    ports: ["127.0.0.1:8000:8000"]
    volumes: [data:/data]
    depends_on:
      database: {condition: service_healthy}
    restart: unless-stopped

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: tenfold
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U tenfold
      interval: 5s
    volumes: [database:/var/lib/postgresql/data]
    restart: unless-stopped

networks:
  default:
    ipam:
      config: [{subnet: 172.29.110.0/24, gateway: 172.29.110.1}]

volumes:
  data:
  database:
