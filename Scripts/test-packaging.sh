#!/bin/bash
# Builds and runs the README's first example as a new package outside the checkout, which depends on
# the last commit by its git URL. The source archive must hold the same files, and serve by path.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

git clone -q --bare --no-local . "$work/Roster.git"
git -C "$work/Roster.git" tag -f 1.0.0 "$(git rev-parse HEAD)"
git clone -q -c advice.detachedHead=false --branch 1.0.0 "$work/Roster.git" "$work/source/Roster"
swift package --package-path "$work/source/Roster" archive-source --output "$work/Roster.zip"
unzip -q "$work/Roster.zip" -d "$work/unpacked"

# Builds an app named $1 with the dependency $2. Further arguments go to `swift build`.
build() {
  local app="$work/$1"
  mkdir "$app"
  cp -R Tests/Packaging/Sources "$app"
  cat >"$app/Package.swift" <<MANIFEST
// swift-tools-version: 6.2
import PackageDescription

let package = Package(
  name: "App", platforms: [.macOS(.v14)], dependencies: [$2],
  targets: [.executableTarget(name: "App", dependencies: [.product(name: "Roster", package: "Roster")])])
MANIFEST
  swift build --package-path "$app" --cache-path "$work/cache" --security-path "$work/security" \
    "${@:3}" >"$app/log" 2>&1 || { cat "$app/log"; exit 1; }
  if grep 'warning:' "$app/log"; then exit 1; fi
  if grep -rqE 'gtk|adwaita' "$app/.build/debug.yaml"; then echo "The build asked for GTK."; exit 1; fi
}

build url ".package(url: \"file://$work/Roster.git\", from: \"1.0.0\")"
[ "$("$work/url/.build/debug/App")" = "Dessert Crème brûlée" ]
echo "Packaging: the example runs, by URL."

# The same files would compile to the same program, so one small module shows that the path serves.
archive=$(echo "$work"/unpacked/*)
diff -r --no-dereference -x .git "$work/url/.build/checkouts/Roster" "$archive"
build path ".package(path: \"$archive\")" --target RosterFlow
echo "Packaging: the source archive holds the same files, and serves by path."
