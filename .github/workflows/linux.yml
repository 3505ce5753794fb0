name: Linux

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  make:
    name: make ${{ matrix.target }}
    strategy:
      fail-fast: false
      matrix:
        target: [test, check]
    runs-on: ubuntu-24.04
    container:
      image: swift:6.3-bookworm
      # WebKitGTK's sandbox needs namespaces of its own.
      options: --privileged
    timeout-minutes: 45
    steps:
      - name: Install what the checkout and the Makefile need
        run: apt-get update && apt-get install -y git make curl bzip2
      - uses: actions/checkout@v5
      - name: Install micromamba, which brings CouchDB
        uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: make ${{ matrix.target }}
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          make ${{ matrix.target }}
