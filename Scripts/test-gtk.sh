#!/bin/bash
# Runs `swift test` with the GTK trait on a private display. Arguments go to `swift test`.
# With none it runs every suite, so one build serves them all; `--filter RosterGTKTests` narrows it.
set -euo pipefail
cd "$(dirname "$0")/.."
if [ "$(uname)" != Linux ]; then
  echo "Skipped the GTK tests and the example app: they are for Linux. The other tests follow."
  exec Scripts/shared-build.sh debug test "$@"
fi
Scripts/install-gtk.sh sqlite3 zlib1g-dev xvfb xauth xdotool dbus-x11 at-spi2-core libatspi2.0-dev
swift="Scripts/shared-build.sh debug"

example="--package-path Examples/ReadingList"
$swift build $example --product reading-list
ROSTER_TEST_APP=$($swift build $example --show-bin-path)/reading-list
export ROSTER_TEST_APP

# The tests and what they start keep out of the user's own folders, desktop and proxy.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_DATA_HOME="$scratch" XDG_RUNTIME_DIR="$scratch" GIO_USE_PROXY_RESOLVER=dummy
export GDK_BACKEND=x11 GSK_RENDERER=cairo GSETTINGS_BACKEND=memory GTK_A11Y=none GIO_USE_VFS=local
export G_DEBUG=fatal-criticals ROSTER_TEST_DISPLAY=1
# With all of the tests under way at once, hundreds of open stores slow each other down.
export SWT_EXPERIMENTAL_MAXIMUM_PARALLELIZATION_WIDTH=$((3 * $(nproc)))
if ! Scripts/couchdb.sh xvfb-run -a -s "-screen 0 1024x768x24" dbus-run-session -- $swift test "$@" 2>&1 |
  tee "$scratch/log"; then
  # A failure would otherwise be lost among thousands of lines.
  echo "What failed:"
  grep -E ': error: |✘' "$scratch/log" | head -20
  exit 1
fi
