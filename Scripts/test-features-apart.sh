#!/bin/bash
# Shows that each feature stays in its own folder: RosterStore must still compile without that folder
# and its line in Registration.swift.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
swiftc=(swiftc -swift-version 6 -package-name roster -I "$work" -I Sources/RosterSQLite)
"${swiftc[@]}" -emit-module -module-name RosterList -o "$work/RosterList.swiftmodule" \
  $(find Sources/RosterList -name '*.swift')

for folder in Sources/RosterStore/Features/*; do
  feature=$(basename "$folder")
  grep -v "^ *$feature\.self,$" Sources/RosterStore/API/Registration.swift >"$work/Registration.swift"
  "${swiftc[@]}" -typecheck -wmo -module-name RosterStore \
    -enable-upcoming-feature NonisolatedNonsendingByDefault "$work/Registration.swift" \
    $(find Sources/RosterStore -name '*.swift' -not -path "$folder/*" -not -name Registration.swift)
  echo "RosterStore compiles without $feature."
done
