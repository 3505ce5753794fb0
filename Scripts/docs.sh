#!/bin/bash
# Builds the manual, and the reference of every library, into .build/Roster.doccarchive.
# A warning fails it, such as one for a link that leads nowhere.
set -euo pipefail
cd "$(dirname "$0")/.."
reason="in Xcode, choose Product > Build Documentation." . Scripts/linux-only.sh
Scripts/install-gtk.sh zlib1g-dev
Scripts/shared-build.sh debug build
swift build --package-path Tests/AppleStandIns -Xswiftc -warnings-as-errors
modules=$(Scripts/shared-build.sh debug build --show-bin-path)/Modules
stand_ins=$(swift build --package-path Tests/AppleStandIns --show-bin-path)/Modules
triple=$(swift -print-target-info | sed -n 's/.*"triple": "\(.*\)".*/\1/p')
work=.build/docs
rm -rf "$work" .build/Roster.doccarchive
mkdir -p "$work"

# The pages link to each other's files, which GitHub follows. DocC wants <doc:Page#Heading>.
cp -R Sources/Roster/Roster.docc "$work"
perl -0pi -e '
  s{^- \[[^\]]+\]\((\w+)\.md\)$}{- <doc:$1>}gm;
  s{\]\((\w+)\.md#([\w-]+)\)}{](<doc:$1#\u$2>)}g;
  s{\]\((\w+)\.md\)}{](<doc:$1>)}g' "$work"/Roster.docc/*.md

# Usage: document <module> <folder of modules> [argument of symbolgraph-extract…]
document() {
  mkdir -p "$work/$1" "$work/$1.docc"
  swift symbolgraph-extract -module-name "$1" -target "$triple" -I "$2" \
    $(find Sources -name module.modulemap -printf '-I %h ') -skip-synthesized-members \
    -emit-extension-block-symbols -skip-inherited-docs -output-dir "$work/$1" "${@:3}"
  docc convert "$work/$1.docc" --additional-symbol-graph-dir "$work/$1" \
    --fallback-display-name "$1" --fallback-bundle-identifier "$1" \
    --output-path "$work/$1.doccarchive" --warnings-as-errors
}

# `import Roster` gives these three too, so they are documented as a part of it.
document Roster "$modules" -experimental-allowed-reexported-modules=RosterStore,RosterList,RosterFlow
for module in RosterSync RosterTesting RosterCoreDataImport; do document $module "$modules"; done
document RosterGTK "$modules" $(pkg-config --cflags-only-I libadwaita-1 webkitgtk-6.0 | sed 's/-I/-Xcc -I/g')
# Here, Apple's adapters have symbols only as they are built against the stand-ins.
for module in UIKit AppKit SwiftUI WebKit CloudKit; do document Roster$module "$stand_ins"; done
docc merge "$work"/*.doccarchive --synthesized-landing-page-name Roster \
  --output-path .build/Roster.doccarchive
