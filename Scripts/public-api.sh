#!/bin/bash
# Lists the public symbols that have changed or gone since a commit, which it builds. On Linux.
# SwiftPM's own check takes `package` symbols for API, and sees the adapters as empty modules.
# Usage: Scripts/public-api.sh <commit>
set -euo pipefail
[ $# -eq 1 ] || { echo "Usage: make api BASE=<commit>" >&2; exit 2; }
cd "$(dirname "$0")/.."
reason="it reads the symbols of a Linux build." . Scripts/linux-only.sh
Scripts/install-gtk.sh jq zlib1g-dev
folder=$PWD/.build/api
mkdir -p "$folder"
read -ra includes <<<"$(pkg-config --cflags-only-I libadwaita-1 webkitgtk-6.0 | sed 's/-I/-Xcc -I/g')"

# Prints the public symbols of the checkout $1, whose root package is built in the folder $2.
describe() {
  local standIns=$1/Tests/AppleStandIns/.build/debug/Modules options=()
  for module in "$1"/Sources/Roster*; do
    if [ -e "$module/module.modulemap" ]; then
      options+=(-I "$module")
    else
      options+=(-module "$(basename "$module")")
    fi
  done
  # The Apple adapters are taken from the stand-ins' build, and all else from the root's.
  mkdir -p "$folder/adapters"
  ln -sf "$standIns"/Roster{UIKit,AppKit,SwiftUI,WebKit,CloudKit}.swiftmodule "$folder/adapters"
  swift-api-digester -dump-sdk -abort-on-module-fail -avoid-location -avoid-tool-args \
    -I "$folder/adapters" -I "$2/debug/Modules" -I "$standIns" "${options[@]}" "${includes[@]}" \
    -o "$folder/all.json"
  jq -c -f Scripts/public-api.jq "$folder/all.json"
}

describeCommit() {
  local commit root
  commit=$(git rev-parse --verify "$1^{commit}")
  root=$folder/$commit
  mkdir -p "$root"
  git archive "$commit" | tar -x -C "$root"
  swift build --package-path "$root" --traits GTK >&2
  swift build --package-path "$root/Tests/AppleStandIns" >&2
  describe "$root" "$root/.build"
}

describeCommit "$1" >"$folder/old.json"

# With the tests' flags, so that nothing is compiled again after them.
Scripts/shared-build.sh debug build >&2
swift build --package-path Tests/AppleStandIns -Xswiftc -warnings-as-errors >&2
describe "$PWD" "$PWD/.build/shared" >"$folder/new.json"
rm -f "$folder/report.txt"
swift-api-digester -diagnose-sdk -input-paths "$folder/old.json" -input-paths "$folder/new.json" \
  -o "$folder/report.txt"
breaks=$(sed -e '/^\/\*/d' -e '/^$/d' "$folder/report.txt")
echo "${breaks:-No public symbol has changed since $1.}"
