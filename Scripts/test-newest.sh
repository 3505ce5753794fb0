#!/bin/bash
# Builds and runs the root package's tests against conda-forge's newest SQLite, GTK and libadwaita.
# WebKitGTK stays the system's, as conda-forge has none for GTK 4. Arguments go to `swift test`.
set -euo pipefail
cd "$(dirname "$0")/.."
reason="GTK is offered only on Linux." . Scripts/linux-only.sh
command -v micromamba >/dev/null || { echo "Install micromamba first."; exit 2; }
prefix=$PWD/.build/newest/prefix
# The last three are there for their headers and pkg-config files, which GTK's name.
rm -rf "$prefix"
micromamba create -q -y -p "$prefix" --override-channels -c conda-forge sqlite gtk4 libadwaita \
  glib zlib expat
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig:$prefix/share/pkgconfig
for name in sqlite3 gtk4 libadwaita-1; do echo "$name $(pkg-config --modversion $name)"; done

# The file chooser needs the settings of its own release of GTK.
export GSETTINGS_SCHEMA_DIR=$prefix/share/glib-2.0/schemas
"$prefix/bin/glib-compile-schemas" "$GSETTINGS_SCHEMA_DIR"

# The old kind of search path serves the libraries' own dependencies too, and is not passed on to
# the compiler or to WebKit's processes, as LD_LIBRARY_PATH would be.
export ROSTER_BUILD_FOLDER=$PWD/.build/newest
export ROSTER_BUILD_FLAGS="-Xcc -I$prefix/include -Xlinker -L$prefix/lib -Xlinker -rpath=$prefix/lib -Xlinker --disable-new-dtags"
Scripts/test-gtk.sh "$@"
for name in sqlite3 gtk-4 adwaita-1; do
  ldd "$ROSTER_BUILD_FOLDER/debug/RosterPackageTests.xctest" | grep "lib$name.* => $prefix"
done
