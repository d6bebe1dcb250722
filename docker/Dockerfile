# From the repository's top:  docker build -f docker/Dockerfile -t cobot .
FROM python:3.11-slim-bookworm AS base
RUN useradd --create-home --uid 1000 cobot \
    && install -d -o cobot -g cobot /var/lib/cobot /run/cobot /srv/cs
RUN --mount=type=bind,target=/source pip install --no-cache-dir /source
ENV COBOT_HOME=/var/lib/cobot NUMBA_CACHE_DIR=/var/lib/cobot/numba

FROM base AS bridge
RUN --mount=type=bind,target=/source pip install --no-cache-dir "/source[build]" \
    && cobot bridge build --target linux-i386 --out /bridge

# Valve's files are not in the image: the first start fetches them into a volume.
FROM base AS game
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl lib32gcc-s1 lib32stdc++6 \
    && rm -rf /var/lib/apt/lists/*
COPY --from=bridge /bridge/cobot_i386.so /usr/local/lib/
COPY --chmod=755 docker/game.sh /usr/local/bin/
USER cobot
VOLUME /srv/cs
EXPOSE 27015/udp
ENTRYPOINT ["game.sh"]

FROM base AS brain
COPY docker/brain.toml /etc/cobot/brain.toml
USER cobot
VOLUME /var/lib/cobot
HEALTHCHECK --interval=30s --timeout=15s --start-period=180s \
    CMD ["cobot", "serve", "--check", "--config", "/etc/cobot/brain.toml"]
ENTRYPOINT ["cobot"]
CMD ["serve", "--config", "/etc/cobot/brain.toml"]
