#!/bin/bash
# Installs CouchDB from conda-forge, and starts it on loopback. Its admin is "admin", and it answers
# only those who sign in (`require_valid_user`).
#   Scripts/couchdb.sh                  serves the database "roster" on port 5984, until it is stopped
#   Scripts/couchdb.sh COMMAND…         runs the command beside a new server, and then removes that
#   Scripts/couchdb.sh --serve DIR PORT [NODE]
#                                       becomes the server of the data in DIR, or a cluster's node
#   Scripts/couchdb.sh --install        only installs it
# A command finds the server in ROSTER_COUCHDB, the password in ROSTER_COUCHDB_PASSWORD, and the key
# that signs tokens in ROSTER_COUCHDB_KEY. With no conda client it runs without them, except in CI.
# ROSTER_COUCHDB_DATA is the folder of the server's files.
# ROSTER_NGINX is the address of an nginx in front of the server, which `start_nginx` describes.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
prefix=$root/.build/couchdb
home=$prefix/lib/couchdb

if [ ! -x "$home/bin/couchdb" ]; then
  client=$(command -v micromamba mamba conda | head -1 || true)
  if [ -n "$client" ] && [ "$(uname)" = Linux ]; then
    "$client" create -q -y -p "$prefix" --override-channels -c conda-forge couchdb >&2
  else
    echo "There is no CouchDB: it takes Linux, and micromamba, mamba or conda." >&2
    [ $# -gt 0 ] && [[ $1 != --* ]] && [ -z "${CI:-}" ] || exit 1
    echo "Skipping what needs it." >&2
    exec "$@"
  fi
fi
[ "${1:-}" != --install ] || exit 0

# The client refuses plain http that would go through a proxy.
no_proxy=${no_proxy:-${NO_PROXY:-}}
[ "$no_proxy" = '*' ] || no_proxy=${no_proxy:+$no_proxy,}127.0.0.1,localhost
export no_proxy

random() { od -An -N16 -tx1 /dev/urandom | tr -d ' \n'; }
export ROSTER_COUCHDB_PASSWORD=${ROSTER_COUCHDB_PASSWORD:-$(random)}
export ROSTER_COUCHDB_KEY=${ROSTER_COUCHDB_KEY:-$(random)}

if [ "${1:-}" = --serve ]; then
  mkdir -p "$2/data"
  # With no node name, Erlang listens on no port of its own. With one, it is kept to loopback.
  is_single=true node=
  if [ -n "${4:-}" ]; then
    is_single=false node="-name $4 -kernel inet_dist_use_interface {127,0,0,1}"
    node+=" -kernel prevent_overlapping_partitions false"
  fi
  cat >"$2/local.ini" <<SETTINGS
[couchdb]
single_node = $is_single
; With its default compression, this build garbles repetitive documents.
file_compression = none
database_dir = $2/data
view_index_dir = $2/data
[cluster]
q = 1
[chttpd]
bind_address = 127.0.0.1
port = $3
require_valid_user = true
authentication_handlers = {chttpd_auth, jwt_authentication_handler}, {chttpd_auth, default_authentication_handler}
[jwt_auth]
required_claims = exp
[jwt_keys]
hmac:_default = $(printf %s "$ROSTER_COUCHDB_KEY" | base64)
[admins]
admin = $ROSTER_COUCHDB_PASSWORD
[log]
writer = file
file = $2/log
level = warning
SETTINGS
  # Erlang's idle threads are not to spin.
  echo "$node -start_epmd false -noinput +Bd +sbwt none +sbwtdcpu none +sbwtdio none" >"$2/vm.args"
  export COUCHDB_INI_FILES="$home/etc/default.ini $2/local.ini" COUCHDB_ARGS_FILE=$2/vm.args
  exec "$home/bin/couchdb" >>"$2/log" 2>&1
fi

# Starts nginx with its default limits, such as 1 MB for a request's body and 8 KB for its first line.
#   /             is the server
#   /mine/        is the database "home-NAME" of whoever signs in with a password
#   /busy/        answers 503, with a Retry-After in seconds
#   /closed/      answers 503, with a Retry-After that is a date
#   /unprompted/  is the server, but a 401 has no challenge, as without `require_valid_user`
start_nginx() {
  local address=127.0.0.1:$((port + 1)) files=$folder/nginx
  mkdir "$files"
  cat >"$files/nginx.conf" <<SETTINGS
daemon off;
# Workers would run as another user, who cannot enter this folder.
master_process off;
pid nginx.pid;
events {}
http {
  access_log off;
  client_body_temp_path body;
  proxy_temp_path proxy;
  fastcgi_temp_path fastcgi;
  scgi_temp_path scgi;
  uwsgi_temp_path uwsgi;
  server {
    listen $address;
    location / { proxy_pass $ROSTER_COUCHDB/; }
    location /mine/ {
      rewrite ^/mine/(.*) /home-\$remote_user/\$1 break;
      proxy_pass $ROSTER_COUCHDB;
    }
    location /busy/ { add_header Retry-After 120 always; return 503; }
    location /closed/ { add_header Retry-After "Fri, 01 Jan 2100 00:00:00 GMT" always; return 503; }
    location /unprompted/ { proxy_hide_header WWW-Authenticate; proxy_pass $ROSTER_COUCHDB/; }
  }
}
SETTINGS
  "$nginx" -p "$files" -c nginx.conf 2>"$files/log" &
  proxy=$!
  export ROSTER_NGINX=http://$address
  until admin -f "$ROSTER_NGINX/roster"; do
    kill -0 $proxy 2>/dev/null || { echo "nginx did not start:"; tail "$files/log"; exit 1; }
    sleep 0.05
  done
}

clean_up() {
  kill $server $proxy 2>/dev/null || true
  wait $server $proxy 2>/dev/null || true
  [ "$folder" = "$prefix/served" ] || rm -rf "$folder"
}

"$root/Scripts/install.sh" curl openssl >&2
if [ $# -eq 0 ]; then
  folder=$prefix/served port=5984
else
  "$root/Scripts/install.sh" nginx-light >&2
  folder=$(mktemp -d) port=$((20000 + RANDOM % 10000))
fi
"$0" --serve "$folder" "$port" &
server=$! proxy=
trap clean_up EXIT
export ROSTER_COUCHDB=http://127.0.0.1:$port ROSTER_COUCHDB_DATA=$folder/data
admin() { curl -s -o /dev/null --noproxy '*' -u "admin:$ROSTER_COUCHDB_PASSWORD" "$@"; }
until admin -f "$ROSTER_COUCHDB/_all_dbs"; do
  kill -0 $server 2>/dev/null || { echo "CouchDB did not start:"; tail "$folder/log"; exit 1; }
  sleep 0.1
done
admin -X PUT "$ROSTER_COUCHDB/roster"

if [ $# -eq 0 ]; then
  echo "ROSTER_COUCHDB_PASSWORD=$ROSTER_COUCHDB_PASSWORD make app ARGS=\"--sync $ROSTER_COUCHDB/roster\""
  wait $server
else
  if nginx=$(PATH=$PATH:/usr/sbin command -v nginx); then
    start_nginx
  else
    echo "There is no nginx, so what needs it is skipped." >&2
    [ -z "${CI:-}" ] || exit 1
  fi
  "$@"
fi
