# A server for the arena pack. Build it from the repository's root: docker build -f deploy/Dockerfile .
FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked -p sinew

FROM debian:bookworm-slim
COPY --from=build /src/target/release/sinew /usr/local/bin/sinew
COPY packs /packs
USER 65532:65532
EXPOSE 7777/udp 9090/tcp
ENTRYPOINT ["sinew", "serve"]
# It does not start without a key at this path.
CMD ["/packs/arena", "--listen", "0.0.0.0:7777", "--key", "/secrets/key", "--metrics", "0.0.0.0:9090", "--idle", "60"]
