name: Release files
on:
  workflow_dispatch:
permissions:
  contents: read
jobs:
  # It publishes nothing: each platform's files are kept with the run.
  package:
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, so that the program runs on an older C library.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2025]
    env:
      FOXPAW_EXTENSION: ${{ github.workspace }}/target/extension/foxlend.xpi
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: rustup toolchain install 1.95 --profile default --no-self-update && rustup default 1.95
      - run: cargo xtask package
      - id: archive
        uses: taiki-e/upload-rust-binary-action@v1
        with:
          bin: foxpaw
          package: foxpaw-mcp
          include: LICENSE,foxpaw-mcp/SKILL.md
          checksum: sha256
          locked: true
          dry-run: true
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: |
            dist/program/
            ${{ steps.archive.outputs.archive }}.*
