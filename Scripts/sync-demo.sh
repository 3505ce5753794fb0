#!/bin/bash
# Opens the example app twice, on two new stores that sync through a CouchDB on loopback, with a new key.
# Return takes the server away, or brings it back. Closing either window ends it.
set -euo pipefail
cd "$(dirname "$0")/.."
Scripts/install-gtk.sh xdotool curl
build() { swift build --package-path Examples/ReadingList -c release "$@"; }
build --product reading-list
app=$(build --show-bin-path)/reading-list
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$work"' EXIT

# The client refuses plain http that would go through a proxy.
no_proxy=${no_proxy:-${NO_PROXY:-}}
[ "$no_proxy" = '*' ] || no_proxy=${no_proxy:+$no_proxy,}127.0.0.1,localhost
export no_proxy

ROSTER_COUCHDB_PASSWORD=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
ROSTER_SYNC_KEY=$(head -c 32 /dev/urandom | base64)
export ROSTER_COUCHDB_PASSWORD ROSTER_SYNC_KEY
port=$((20000 + RANDOM % 10000))
database=http://127.0.0.1:$port/roster
admin() { curl -s -o /dev/null --noproxy '*' -u "admin:$ROSTER_COUCHDB_PASSWORD" "$@"; }

start_server() {
  Scripts/couchdb.sh --serve "$work/server" "$port" </dev/null &
  server=$!
  until admin -X PUT "$database"; admin -f "$database"; do
    kill -0 $server 2>/dev/null || { echo "CouchDB did not start."; exit 1; }
    sleep 0.1
  done
  echo "The server is there. Press Return to take it away."
}

stop_server() {
  kill $server
  wait $server || true
  server=
  echo "The server is away. Edit one entry's notes in both windows, and press Return to bring it back."
}

start_server
"$app" --store "$work/left.sqlite" --sync "$database" --rows 30 </dev/null &
left=$!
"$app" --store "$work/right.sqlite" --sync "$database" </dev/null &
right=$!
# Only X11 lets a program place windows. Elsewhere, drag them apart.
x=0
for process in $left $right; do
  timeout 5 xdotool search --sync --all --onlyvisible --pid "$process" --name "Reading List" \
    windowmove "$x" 0 2>/dev/null || true
  x=880
done

while kill -0 $left 2>/dev/null && kill -0 $right 2>/dev/null; do
  if read -r -t 0.2; then
    if [ -n "$server" ]; then stop_server; else start_server; fi
  else
    sleep 0.2
  fi
done
