# One image for every pool and for Flower. Build it from the top of the repository.
FROM python:3.13-slim
WORKDIR /src
COPY pyproject.toml README.md ops/constraints.txt ./
COPY novelq novelq
COPY workers workers
RUN pip install --no-cache-dir -c constraints.txt . && useradd --user-group --uid 1000 novelq
# The coordinator runs as whoever owns the books, and they may not enter another user's home.
WORKDIR /
USER 1000:1000
ENTRYPOINT ["novelq"]
