#!/bin/bash
# Runs a command beside a new cluster of three CouchDB nodes on loopback, and then removes that.
#   Scripts/couchdb-cluster.sh COMMAND…
# The command finds the nodes' addresses in ROSTER_CLUSTER, with spaces between them, and the password
# of "admin" in ROSTER_COUCHDB_PASSWORD. The last node is down for as long as there is a file at the
# path in ROSTER_CLUSTER_OUTAGE. With no CouchDB the command runs without them, except in CI.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
[ $# -gt 0 ] || { echo "Usage: $0 COMMAND…" >&2; exit 2; }
if ! "$root/Scripts/couchdb.sh" --install; then
  [ -z "${CI:-}" ] || exit 1
  echo "Skipping what needs it." >&2
  exec "$@"
fi
"$root/Scripts/install.sh" curl >&2

# The client refuses plain http that would go through a proxy.
no_proxy=${no_proxy:-${NO_PROXY:-}}
[ "$no_proxy" = '*' ] || no_proxy=${no_proxy:+$no_proxy,}127.0.0.1,localhost
export no_proxy

random() { od -An -N16 -tx1 /dev/urandom | tr -d ' \n'; }
export ROSTER_COUCHDB_PASSWORD=${ROSTER_COUCHDB_PASSWORD:-$(random)}
folder=$(mktemp -d) port=$((30000 + RANDOM % 2000))
export ROSTER_CLUSTER_OUTAGE=$folder/outage
trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$folder"' EXIT

address() { echo "http://127.0.0.1:$((port + $1))"; }
admin() { curl -sf -u "admin:$ROSTER_COUCHDB_PASSWORD" "$@"; }

# Starts a node in the background. Erlang reads the secret that the nodes share from HOME.
start_node() {
  HOME=$folder ERL_EPMD_PORT=$port \
    "$root/Scripts/couchdb.sh" --serve "$folder/$1" $((port + $1)) "node$1@127.0.0.1" &
}

# Kills the last node when an outage begins, and starts it again when that ends.
keep_last_node() {
  trap 'kill $(jobs -p) 2>/dev/null || true; wait; exit' TERM
  while true; do
    start_node 3
    until [ -e "$ROSTER_CLUSTER_OUTAGE" ]; do sleep 0.1; done
    kill -KILL $!
    wait $! 2>/dev/null || true
    while [ -e "$ROSTER_CLUSTER_OUTAGE" ]; do sleep 0.1; done
  done
}

# Repeats a command until it succeeds, for up to two minutes.
wait_until() {
  local end=$((SECONDS + 120))
  until "$@" >/dev/null 2>&1; do
    [ $SECONDS -lt $end ] || { echo "The cluster did not start:"; tail "$folder"/*/log; exit 1; }
    sleep 0.2
  done
}

# Whether a node lists all three twice: as members, and as connected.
sees_all() { [ "$(admin "$(address "$1")/_membership" | grep -o 'node[123]@' | wc -l)" = 6 ]; }

# The nodes find each other through epmd. The one that Erlang would start listens on every interface,
# and outlives them.
epmd=$(echo "$root"/.build/couchdb/lib/couchdb/erts-*/bin/epmd)
(umask 077 && random >"$folder/.erlang.cookie")
"$epmd" -address 127.0.0.1 -port $port &
wait_until "$epmd" -port $port -names
start_node 1
start_node 2
keep_last_node &

for node in 1 2 3; do wait_until admin "$(address $node)/_node/_local/_nodes"; done
for node in 2 3; do
  admin -o /dev/null -X PUT -d '{}' "$(address 1)/_node/_local/_nodes/node$node@127.0.0.1"
done
for node in 1 2 3; do wait_until sees_all $node; done

ROSTER_CLUSTER="$(address 1) $(address 2) $(address 3)" "$@"
