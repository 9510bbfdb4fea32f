name: Release

on:
  push:
    tags: ["v*"]
  # A trial, which publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          # A binary needs the glibc that it was built with. This image has 2.28, of 2018.
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu, image: quay.io/pypa/manylinux_2_28_x86_64 }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.image }}
    env:
      TARGET: ${{ matrix.target }}
      # Players do not all have the Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
      - name: Install Rust in the image
        if: matrix.image
        run: |
          curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal --no-modify-path
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - run: rustup target add "$TARGET"
      - if: runner.os != 'macOS'
        run: cargo test --locked --no-fail-fast --target "$TARGET" -- --include-ignored
      - run: cargo build --release --locked --target "$TARGET"
      - name: Try the binary on the example mod
        if: matrix.target != 'x86_64-apple-darwin'
        run: |
          "target/$TARGET/release/lscriptc" check examples/harbour
          "target/$TARGET/release/lscriptc" run examples/harbour
          "target/$TARGET/release/lscriptc" migrate examples/harbour --diff
      - name: Pack the binary
        run: |
          mkdir dist
          if [ "$RUNNER_OS" = Windows ]; then
            cp "target/$TARGET/release/lscriptc.exe" dist
          else
            # A bare download loses its permission to run. An archive keeps it.
            tar -czf "dist/lscriptc-$TARGET.tar.gz" -C "target/$TARGET/release" lscriptc
          fi
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  extension-and-notices:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - name: Pack the VS Code extension
        working-directory: editors/vscode
        run: |
          npm ci --ignore-scripts --no-audit --no-fund
          npm run package
          npm prune --omit=dev --ignore-scripts --no-audit --no-fund
      - name: Gather the licences of what the binaries and the extension embed
        run: |
          mkdir dist
          cp editors/vscode/lscriptc.vsix examples/build-test.lua dist
          cargo vendor --locked --quiet
          find vendor editors/vscode/node_modules \( -iname '*licen[cs]e*' -o -name Hack-Regular.txt \) -type f \
            -exec tail -v -n +1 {} + >dist/lscriptc-notices.txt
      - uses: actions/upload-artifact@v6
        with:
          name: extension-and-notices
          path: dist
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: [build, extension-and-notices]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
