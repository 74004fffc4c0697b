ARG BASE=python:3.14-slim
FROM ${BASE}

RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /opt/prelims-action
COPY requirements/action.txt requirements/
RUN python3.14 -m venv venv \
    && venv/bin/pip install --no-cache-dir --no-deps --require-hashes --only-binary :all: -r requirements/action.txt

COPY pyproject.toml README.md LICENSE entrypoint.py ./
COPY prelims_action prelims_action
RUN venv/bin/pip install --no-cache-dir --no-deps --editable .

# No USER: GitHub runs a Docker action as root. Edited posts keep their owner.
WORKDIR /site
ENTRYPOINT ["/opt/prelims-action/venv/bin/python", "/opt/prelims-action/entrypoint.py"]
