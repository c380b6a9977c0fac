# One image for every pool. Build it from the top of the repository.
FROM python:3.13-slim
WORKDIR /src
COPY pyproject.toml README.md ./
COPY ops/constraints.txt ./
COPY novelq novelq
COPY workers workers
RUN pip install --no-cache-dir -c constraints.txt . && useradd --create-home --uid 1000 novelq
USER novelq
WORKDIR /home/novelq
ENTRYPOINT ["novelq"]
