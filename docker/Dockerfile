# Build from the repository's root: docker build -f docker/Dockerfile .
FROM python:3.11-slim-bookworm AS build
WORKDIR /opt/facegate
COPY pyproject.toml requirements.txt README.md LICENSE manage.py ./
COPY scripts/setup scripts/
COPY antispoof antispoof
COPY authsite authsite
COPY biometrics biometrics
COPY ml ml
RUN scripts/setup

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home facegate && install -d -o facegate -m 700 /data /cache
COPY --from=build /opt/facegate /opt/facegate
ENV PATH=/opt/facegate/.venv/bin:$PATH FACEGATE_HOME=/data FACEGATE_CACHE=/cache/models HF_HOME=/cache/hub
USER 10001
WORKDIR /data
EXPOSE 8000
CMD ["facegate", "serve", "--host", "0.0.0.0", "--port", "8000"]
