#!/bin/bash
# Follows the manual's Getting Started outside the checkout: writes its two files as they stand, runs the
# program, and compares what that prints with the page.
set -euo pipefail
cd "$(dirname "$0")/.."
page=Sources/Roster/Roster.docc/GettingStarted.md
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prints the page's block of code that has this number.
block() { awk -v wanted="$1" '/^```/ { fences++; next } fences == 2 * wanted - 1' "$page"; }

mkdir -p "$work/Roster" "$work/Recipes/Sources/Recipes"
git ls-files Package.swift Sources Tests | tar -cf - -T - | tar -xf - -C "$work/Roster"
block 1 >"$work/Recipes/Package.swift"
block 2 >"$work/Recipes/Sources/Recipes/main.swift"
cd "$work/Recipes"
swift run >output 2>log || { cat log; exit 1; }
if grep 'warning:' log; then exit 1; fi
diff output <(cd "$OLDPWD" && block 3)
echo "Getting Started runs, and prints what it says."
