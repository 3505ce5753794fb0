#!/bin/bash
# Lists what would break a program written against a commit, and fails if anything would. On Linux.
# SwiftPM's own check takes `package` symbols for API, and sees the adapters as empty modules.
set -euo pipefail
cd "$(dirname "$0")/.."
[ $# = 1 ] || { echo "Usage: make public-api BASE=<commit>"; exit 2; }
Scripts/install-gtk.sh jq
folder=$PWD/.build/api
base=$(git rev-parse --verify "$1^{commit}")
read -ra includes <<<"$(pkg-config --cflags-only-I libadwaita-1 webkitgtk-6.0 | sed 's/-I/-Xcc -I/g')"

# Writes the public symbols of the checkout $1 to the file $2.
describe() {
  local root=$1 standIns=$1/Tests/AppleStandIns modules=()
  for module in "$root"/Sources/Roster*; do
    [ -e "$module/module.modulemap" ] || modules+=(-module "$(basename "$module")")
  done
  swift build --package-path "$root" --traits GTK >&2
  swift build --package-path "$standIns" >&2
  swift-api-digester -dump-sdk -abort-on-module-fail "${modules[@]}" "${includes[@]}" \
    -I "$standIns/.build/debug/Modules" -I "$root/.build/debug/Modules" \
    -I "$root/Sources/RosterSQLite" -I "$root/Sources/RosterCGTK" -o "$folder/all.json"
  jq 'del(.. | objects | select(.isInternal))' "$folder/all.json" >"$2"
}

mkdir -p "$folder/$base"
git archive "$base" | tar -x -C "$folder/$base"
describe "$folder/$base" "$folder/old.json"
describe "$PWD" "$folder/new.json"
swift-api-digester -diagnose-sdk -input-paths "$folder/old.json" -input-paths "$folder/new.json" \
  -o "$folder/report.txt"
if grep -v -e '^/\*' -e '^$' "$folder/report.txt"; then exit 1; fi
echo "Nothing breaks a program written against $1."
