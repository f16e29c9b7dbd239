# Builds, tests and times pqmagic on real hardware of each kind. The emulated and security suites are in .ci/run.
name: Platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  prebuilds:
    name: Cross-build the prebuilds, and pack
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - name: Install Zig
        run: |
          source .ci/tools.sh
          install_python
          echo "$tools/bin" >>"$GITHUB_PATH"
      - run: npm run setup
      - run: npm run prebuilds
      - run: npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: |
            prebuilds/
            pqmagic-*.tgz
          if-no-files-found: error

  source:
    name: Build from source and test, on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
        include:
          # The other tests compile C programs with GCC's flags.
          - os: windows-2022
            tests: test/formats test/fixtures test/api/raw test/api/keys test/api/batches test/api/streams
    steps:
      - name: Keep line ends as committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: npm run setup
      - run: npm run build
      - run: npm test -- ${{ matrix.tests }}
      - name: Time the C core beside its peers
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq -y libclang-dev
          npm run --silent bench -- core | tee -a "$GITHUB_STEP_SUMMARY"

  packed:
    name: Check and time the prebuild, on ${{ matrix.os }}
    needs: prebuilds
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2022]
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: actions/download-artifact@v5
        with:
          name: package
      - run: npm install --prefix . --ignore-scripts ./pqmagic-*.tgz
      - name: Fail if it fell back to WebAssembly
        run: node --eval "require('node:assert').notEqual(require('pqmagic').backend().name, 'wasm')"
      - run: npx --no pqmagic check | tee -a "$GITHUB_STEP_SUMMARY"
      - run: npx --no pqmagic-bench | tee -a "$GITHUB_STEP_SUMMARY"
