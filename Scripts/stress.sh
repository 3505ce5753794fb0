#!/bin/bash
# Runs the trials of Tests/Stress: Scripts/stress.sh [quick|long|tsan] [--except] [trial…]
#   quick  small counts, in a debug build
#   long   the counts that the manual reports, in a release build
#   tsan   the trials with many threads, under the thread sanitizer
# STRESS_SEED sets the seed.
set -euo pipefail
cd "$(dirname "$0")/.."
reason="the trials read /proc." . Scripts/linux-only.sh
Scripts/install.sh libsqlite3-dev sqlite3 libssl-dev
form=${1:-quick}
trials=("${@:2}")
case $form in
  quick) run=(Scripts/shared-build.sh debug run) ;;
  long) run=(Scripts/shared-build.sh release run) ;;
  tsan)
    form=quick
    run=(swift run -Xswiftc -warnings-as-errors --sanitize thread --scratch-path Tests/Stress/.build/tsan)
    [ ${#trials[@]} -gt 0 ] || trials=(concurrency suspension processes)
    ;;
  *)
    echo "Usage: $0 [quick|long|tsan] [--except] [trial…]" >&2
    exit 2
    ;;
esac
exec Scripts/couchdb.sh "${run[@]}" --package-path Tests/Stress Stress "$form" "${trials[@]}"
