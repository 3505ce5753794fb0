#!/bin/sh
# Installs what the GTK adapters and the example app need, and any other packages that are named.
exec "$(dirname "$0")/install.sh" libsqlite3-dev libssl-dev libgtk-4-dev libadwaita-1-dev \
  libwebkitgtk-6.0-dev adwaita-icon-theme librsvg2-common fonts-dejavu-core "$@"
