#!/bin/sh
# Fetches the game server on the first start, installs or upgrades the bridge, and runs the server.
set -eu
server=${SERVER_DIR:-/srv/cs}/hlds
steamcmd=${SERVER_DIR:-/srv/cs}/steamcmd

if [ ! -e "$server/.fetched" ]; then
    mkdir -p "$server" "$steamcmd"
    curl -fsSL https://steamcdn-a.akamaihd.net/client/installer/steamcmd_linux.tar.gz | tar -xz -C "$steamcmd"
    # App 90 is known to stop early, even while reporting success, so it is always fetched more than once.
    successes=0
    for _ in 1 2 3 4 5 6; do
        if "$steamcmd/steamcmd.sh" +force_install_dir "$server" +login anonymous +app_update 90 validate +quit; then
            successes=$((successes + 1))
        fi
        if [ "$successes" -ge 2 ] && [ -e "$server/cstrike/dlls/cs.so" ]; then
            touch "$server/.fetched"
            break
        fi
    done
    [ -e "$server/.fetched" ] || { echo "SteamCMD could not fetch the server" >&2; exit 1; }
fi
mkdir -p "$HOME/.steam/sdk32"
ln -sf "$steamcmd/linux32/steamclient.so" "$HOME/.steam/sdk32/"

cobot install "$server" --library "${BRIDGE:-/usr/local/lib/cobot_i386.so}"
config=$server/cstrike/addons/cobot/cobot.cfg
grep -qi '^[[:space:]]*cobot_brain' "$config" || printf '\ncobot_brain "ipc:///run/cobot/brain"\n' >>"$config"

cd "$server"
LD_LIBRARY_PATH=$server exec ./hlds_linux -game cstrike "$@"
