name: Build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  RUSTUP_TOOLCHAIN: "1.95"
  CARGO_TERM_COLOR: always

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            ~/.cache/bicho-hunt/lint
            target
          key: ${{ matrix.os }}-${{ env.RUSTUP_TOOLCHAIN }}-${{ hashFiles('**/Cargo.lock') }}
          restore-keys: ${{ matrix.os }}-${{ env.RUSTUP_TOOLCHAIN }}-

      - name: Run every check, and package
        if: runner.os == 'Linux'
        run: |
          tools/test
          tools/package

      - name: Build, and run the Lua tests
        if: runner.os != 'Linux'
        run: |
          cargo build --locked --release --bin bicho --bin bicho-editor
          for mod in . mods/* templates/mod; do
            target/release/bicho test "$mod"
          done

      - uses: actions/upload-artifact@v4
        if: runner.os == 'Linux'
        with:
          name: linux-packages
          path: dist/
          if-no-files-found: error
