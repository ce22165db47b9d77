name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        target: [test, lint]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      # The make targets take the linters from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
        if: matrix.target == 'lint'
      - name: Let the browser have its sandbox
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      # The tests of the extension load it unpacked, which Chromium allows.
      - run: make ${{ matrix.target }}
        env:
          DECKHAND_BROWSER: chromium

  systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci --ignore-scripts --no-audit --no-fund
      - name: Unit tests
        run: scripts/unit-packages | xargs go test -timeout 20m
      - name: End to end, with the system's own browser
        run: go test -timeout 20m -tags slow ./test/systems
