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
    name: Every test and lint
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: rustup default 1.96.0 && rustup component add clippy rustfmt
      - name: Install actionlint
        run: |
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.7
          echo "$HOME/go/bin" >>"$GITHUB_PATH"
      # Ubuntu denies programs that it didn't package the namespaces that Chromium's sandbox uses.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: scripts/test
      - run: scripts/test-clients
      - run: scripts/lint

  # A release publishes what this job built and tested, and builds nothing itself.
  package:
    name: Package for ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest glibc on offer, since a binary needs the one that it was built with.
          - name: linux-x64
            runner: ubuntu-22.04
          - name: linux-arm64
            runner: ubuntu-22.04-arm
          - name: darwin-x64
            runner: macos-15-intel
          - name: darwin-arm64
            runner: macos-15
          - name: win32-x64
            runner: windows-2025
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: rustup default 1.96.0 && rustup target add wasm32-unknown-unknown
      - name: Install a browser for the main job
        run: |
          npm ci --ignore-scripts
          npx playwright-core install --with-deps chromium
          echo "CHROMIUM=$(node --print 'require("playwright-core").chromium.executablePath()')" >>"$GITHUB_ENV"
      - run: cargo test --release --locked --workspace
      - run: scripts/dist
      - run: scripts/test-dist
      - uses: actions/upload-artifact@v5
        with:
          name: dist-${{ matrix.name }}
          path: dist
          if-no-files-found: error
