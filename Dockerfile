FROM python:3.14.8-slim-trixie

RUN apt-get update \
    && apt-get install --yes --no-install-recommends tesseract-ocr tesseract-ocr-eng tesseract-ocr-ita tesseract-ocr-por \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home pauta \
    && install --directory --owner pauta --mode 700 /var/lib/pauta /var/cache/pauta /originals

ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONUNBUFFERED=1
WORKDIR /source

# The largest layer comes first. PyPI's torch brings CUDA, which only the `gpu` profile needs.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
COPY constraints.txt .
RUN pip install --no-deps --index-url "$TORCH_INDEX" --constraint constraints.txt torch

COPY . .
RUN pip install --constraint constraints.txt '.[s3]'

USER pauta
WORKDIR /home/pauta
ENV PAUTA_HOME=/var/lib/pauta PAUTA_CACHE=/var/cache/pauta HF_HOME=/var/cache/pauta/hub
# With the encoder inside the image, containers need no network.
RUN pauta fetch ocr models

ENTRYPOINT ["pauta"]
CMD ["--help"]
