FROM --platform=$BUILDPLATFORM golang:1.26-bookworm AS build
# Lets Go fetch the toolchain that go.mod names, should the image's be older.
ENV GOTOOLCHAIN=auto
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath -ldflags='-s -w' -o /deckhand ./cmd/deckhand

FROM debian:bookworm-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      ca-certificates chromium curl fonts-liberation fonts-noto-cjk fonts-noto-color-emoji tini \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 1001 --user-group --create-home deckhand
COPY --from=build /deckhand /usr/local/bin/deckhand

USER 1001:1001
WORKDIR /home/deckhand
# Chromium's sandbox needs user namespaces, which Docker's default seccomp profile withholds.
ENV HOME=/home/deckhand LANG=C.UTF-8 DECKHAND_NO_SANDBOX=true
VOLUME /home/deckhand
EXPOSE 3000
HEALTHCHECK --interval=30s --timeout=35s --start-period=10s \
  CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:3000/health"]
# tini reaps the browser's orphans. ALLOW_REMOTE is left to whoever publishes the port.
ENTRYPOINT ["tini", "--", "deckhand"]
CMD ["serve", "--host", "0.0.0.0"]
