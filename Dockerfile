FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/goodspend && /opt/goodspend/bin/pip install --no-cache-dir "/source[postgres]"

FROM python:3.11-slim
RUN useradd --uid 10001 --no-create-home goodspend && install -d -m 700 -o goodspend -g goodspend /data
COPY --from=build /opt/goodspend /opt/goodspend
ENV PATH=/opt/goodspend/bin:$PATH GOODSPEND_HOME=/data HOME=/tmp PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /data
VOLUME /data
# The pages, /api/v1 and /metrics.
EXPOSE 8501
ENTRYPOINT ["goodspend"]
# Refuses to start until the settings have sign-in.
CMD ["serve", "--address", "0.0.0.0", "--no-browser"]
