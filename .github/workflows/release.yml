# A tag such as v0.1.0 builds a wheel and a binary for each system, tries both, and drafts a release with them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2022, target: x86_64-pc-windows-msvc }
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Build the binary
        run: |
          rustup toolchain install stable --profile minimal
          cargo +stable install --locked --path crates/psm-cli --root binary --target-dir "$RUNNER_TEMP/target"
          binary/bin/psm run examples/house.psm -o house.glb
          cp README.md LICENSE-APACHE LICENSE-MIT binary/bin
          format=$([ "$RUNNER_OS" = Windows ] && echo zip || echo gztar)
          python -c "import shutil; shutil.make_archive('dist/psm-$TARGET', '$format', 'binary/bin')"

      # On Linux it builds in a container with an old C library, so that the wheel runs on older systems too.
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: stable
          manylinux: "2_28"
          args: --release --strip --out dist

      - name: Try the wheel
        run: |
          python -m pip install dist/*.whl
          psm run examples/house.psm -o house.glb
          python -c "import psm; assert psm.run('examples/house.psm').meshes()"

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
