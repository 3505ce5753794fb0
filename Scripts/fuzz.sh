#!/bin/sh
# Fuzzes Filter(format:) with libFuzzer, and runs each format that it accepts against a store.
# Usage: Scripts/fuzz.sh [build | run [seconds]]. With no argument, it builds and runs for 600 s.
set -eu
cd "$(dirname "$0")/.."
out=.build/fuzz
tests=Tests/RosterStoreTests/Features/Formats

build() {
  mkdir -p "$out"
  swiftc -swift-version 6 -package-name roster -module-name RosterList -emit-module -emit-library -static \
    -emit-module-path "$out/RosterList.swiftmodule" -o "$out/libRosterList.a" $(find Sources/RosterList -name '*.swift')
  # One module, so that the store is instrumented too. Its imports of itself only warn.
  swiftc -swift-version 6 -package-name roster -module-name RosterStore -sanitize=fuzzer \
    -enable-upcoming-feature NonisolatedNonsendingByDefault \
    -parse-as-library -wmo -suppress-warnings -I Sources/RosterSQLite -I "$out" -L "$out" -lRosterList -o "$out/fuzzer" \
    $(find Sources/RosterStore -name '*.swift') "$tests/Workshop.swift" Tests/Fuzz/FormatFuzzer.swift
}

run() {
  # The tests' formats are the first inputs, and their words are the dictionary.
  mkdir -p "$out/corpus" "$out/tmp"
  grep -oh '"[^"]* [^"]*"' "$tests"/Format*Tests.swift | tr -d '"' >"$out/seeds"
  awk -v dir="$out/corpus" '{ file = dir "/seed" NR; printf "%s", $0 >file; close(file) }' "$out/seeds"
  grep -oE '[%@]?[A-Za-z_]+|%@|\[[cd]+\]' "$out/seeds" | sort -u | sed 's/.*/"&"/' >"$out/words"
  TMPDIR="$PWD/$out/tmp" "$out/fuzzer" -max_total_time="$1" -max_len=2048 -timeout=20 \
    -rss_limit_mb=1024 -dict="$out/words" -artifact_prefix="$out/" -print_final_stats=1 "$out/corpus"
}

case "${1:-both}" in
  build) build ;;
  run) run "${2:-600}" ;;
  *) build && run 600 ;;
esac
