# A dedicated server, built without the window. This file has not been tried with a Docker engine.
# From the root of the checkout: docker build -f packaging/Dockerfile -t bicho .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --release --no-default-features --bin bicho

FROM debian:bookworm-slim
RUN useradd --system --uid 666 --home-dir /data bicho && install -d -o bicho -g bicho /data
COPY --from=build /source/target/release/bicho /usr/local/bin/bicho
USER bicho
# The configuration, the server's key, bans, installed mods and their storage.
ENV BICHO_HOME=/data
VOLUME /data
WORKDIR /data
EXPOSE 6666/udp
HEALTHCHECK CMD ["bicho", "status", "127.0.0.1"]
CMD ["sh", "-c", "test -e server.ron || bicho serve --init; exec bicho serve --config server.ron"]
