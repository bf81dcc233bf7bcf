# Runs the README's tests on three systems. For a tag such as v1.2.3, it then attaches the command
# and the C library to that tag's release.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup update stable --no-self-update && rustup default stable
      - run: cargo test --locked --no-fail-fast

      - name: Package
        if: github.ref_type == 'tag'
        run: |
          cargo build --locked --profile dist -p lorepack-cli
          cargo build --locked --profile native -p lorepack-c
          name=lorepack-$GITHUB_REF_NAME-$(rustc --print host-tuple)
          mkdir -p "$name"/{bin,lib} packages
          cp -r README.md LICENSE-APACHE LICENSE-MIT bindings/c/include "$name"
          cp -r bindings/cpp/include/* "$name/include"
          if [[ $RUNNER_OS == Windows ]]; then
            cp target/dist/lorepack.exe "$name/bin"
            cp target/native/lorepack_c.{dll,dll.lib,lib} "$name/lib"
            7z a "packages/$name.zip" "$name"
          else
            shared=so
            [[ $RUNNER_OS == Linux ]] || shared=dylib
            cp target/dist/lorepack "$name/bin"
            cp target/native/liblorepack_c.{a,"$shared"} "$name/lib"
            tar czf "packages/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        if: github.ref_type == 'tag'
        with:
          name: ${{ matrix.os }}
          path: packages
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: packages
          merge-multiple: true
      - run: |
          gh release view "$GITHUB_REF_NAME" ||
            gh release create "$GITHUB_REF_NAME" --verify-tag --notes "See CHANGELOG.md."
          gh release upload "$GITHUB_REF_NAME" packages/* --clobber
