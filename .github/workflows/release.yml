name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
          - { os: macos-latest, target: aarch64-apple-darwin, suffix: "" }
          - { os: macos-latest, target: x86_64-apple-darwin, suffix: "" }
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu, suffix: "" }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
      # Players do not all have the Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add "$TARGET"
      - run: cargo build --release --locked --target "$TARGET"
      - name: Try the binary on the example mod
        if: matrix.target != 'x86_64-apple-darwin'
        run: |
          "target/$TARGET/release/lscriptc" check examples/harbour
          "target/$TARGET/release/lscriptc" run examples/harbour
          "target/$TARGET/release/lscriptc" migrate examples/harbour --diff
      - run: cp "target/$TARGET/release/lscriptc$SUFFIX" "lscriptc-$TARGET$SUFFIX"
      - uses: actions/upload-artifact@v4
        with:
          name: lscriptc-${{ matrix.target }}
          path: lscriptc-${{ matrix.target }}${{ matrix.suffix }}

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - name: Gather the licences of what the binaries embed
        run: |
          cargo vendor --locked --quiet
          find vendor \( -iname '*licen[cs]e*' -o -name Hack-Regular.txt \) -type f -exec tail -v -n +1 {} + >lscriptc-notices.txt
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" lscriptc-* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
