#!/bin/sh
# Installs what is missing, builds the demo, and runs it with these arguments. Try --help.
# SWIFT replaces the command `swift`, so that `make test` can use a build that it already has.
set -eu
root=$(dirname "$0")/..
"$root/Scripts/install.sh" libsqlite3-dev sqlite3 iso-codes >&2
build() { ${SWIFT:-swift} build --package-path "$root/Examples/Regions" "$@"; }
build --product regions >&2
exec "$(build --show-bin-path)/regions" "$@"
