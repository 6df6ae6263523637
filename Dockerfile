# An image for Spark on Kubernetes, or for the command alone. It has never been built: see the manual.
#   docker build --build-arg SPARK_VERSION=4.2.0 --tag wsd-spark .
ARG SPARK_VERSION=4.2.0
FROM apache/spark:${SPARK_VERSION}-scala2.13-java17-python3-ubuntu
ARG SPARK_VERSION
ARG EXTRAS=s3

USER root
COPY pyproject.toml README.md LICENSE /opt/wsd-spark/
COPY wsd_spark /opt/wsd-spark/wsd_spark
COPY jobs /opt/wsd-spark/jobs
COPY conf /opt/wsd-spark/conf

# Spark's image has Python 3.10, which is too old. uv fetches a newer one, into a folder that all can read.
RUN python3 -m pip install --no-cache-dir uv \
    && UV_PYTHON_INSTALL_DIR=/opt/python uv venv --python 3.11 /opt/venv \
    && uv pip install --no-cache --compile-bytecode --python /opt/venv/bin/python \
        "/opt/wsd-spark[${EXTRAS}]" "pyspark==${SPARK_VERSION}"

ENV PATH=/opt/venv/bin:$PATH PYSPARK_PYTHON=/opt/venv/bin/python
USER spark
