# A Counter-Strike 1.6 server with bots:  docker compose -f docker/compose.yaml up --build
name: cobot

services:
  brain:
    build: { context: .., dockerfile: docker/Dockerfile, target: brain }
    platform: linux/amd64
    network_mode: none
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    restart: unless-stopped
    logging: &bounded_log
      driver: local
    volumes:
      - brain:/var/lib/cobot
      - socket:/run/cobot

  game:
    build: { context: .., dockerfile: docker/Dockerfile, target: game }
    platform: linux/amd64
    depends_on: [brain]
    command: [+map, "${MAP:-de_dust2}", +maxplayers, "${MAXPLAYERS:-16}", +sv_lan, "${SV_LAN:-1}"]
    ports: ["${LISTEN:-127.0.0.1}:27015:27015/udp"]
    init: true
    stdin_open: true # `docker compose attach game` is the server's console
    tty: true
    cap_drop: [ALL]
    restart: unless-stopped
    logging: *bounded_log
    volumes:
      - game:/srv/cs
      - socket:/run/cobot

volumes:
  brain:
  game:
  socket:
