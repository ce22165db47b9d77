name: deckhand

services:
  deckhand:
    build: ..
    image: deckhand
    restart: unless-stopped
    ports:
      - "127.0.0.1:${DECKHAND_PORT:-3000}:3000"
    env_file:
      - path: .env
        required: false
    environment:
      # It listens on the container's interface; the port above is published on loopback only.
      ALLOW_REMOTE: yes-i-understand-the-risk
    volumes:
      - home:/home/deckhand
    read_only: true
    tmpfs:
      - /tmp:size=512m,mode=1777
    shm_size: 1gb
    mem_limit: 2g
    cpus: 2
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    # Running calls get 10 s, and logins are saved after that.
    stop_grace_period: 30s

volumes:
  home:
