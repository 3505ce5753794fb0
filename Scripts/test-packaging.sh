#!/bin/bash
# Builds and runs the README's first example as a new package outside the checkout, which depends on
# the last commit: once by its git URL, and once by path on its unpacked source archive.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

git clone -q --bare --no-local . "$work/Roster.git"
git -C "$work/Roster.git" tag -f 1.0.0 "$(git rev-parse HEAD)"
git clone -q -c advice.detachedHead=false --branch 1.0.0 "$work/Roster.git" "$work/source/Roster"
swift package --package-path "$work/source/Roster" archive-source --output "$work/Roster.zip"
unzip -q "$work/Roster.zip" -d "$work/unpacked"

try() {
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
    >"$app/log" 2>&1 || { cat "$app/log"; exit 1; }
  if grep 'warning:' "$app/log"; then exit 1; fi
  if grep -rqE 'gtk|adwaita' "$app/.build/debug.yaml"; then echo "The build asked for GTK."; exit 1; fi
  [ "$("$app/.build/debug/App")" = "Dessert Crème brûlée" ]
  echo "Packaging: the example runs, by $1."
}

try url ".package(url: \"file://$work/Roster.git\", from: \"1.0.0\")"
try path ".package(path: \"$(echo "$work"/unpacked/*)\")"
