# This image has not been built or run. See docs/hosting.md.
FROM python:3.13-slim
COPY . /source
RUN pip install --no-cache-dir uv \
 && UV_PROJECT_ENVIRONMENT=/opt/tenfold uv sync --project /source --no-dev --no-editable --no-cache \
 && useradd --system tenfold \
 && install -d -o tenfold -m 700 /data
ENV PATH=/opt/tenfold/bin:$PATH TENFOLD_DATA_DIR=/data
USER tenfold
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["tenfold", "serve", "--host", "0.0.0.0"]
