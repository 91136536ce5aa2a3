# A tag like v0.1.0 publishes the static Linux binary, which runs on any distribution.
# `judge init` and `judge export` copy the binary that they run as, so this is the one for CI and Gradescope.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  linux:
    runs-on: ubuntu-24.04
    env:
      TARGET: x86_64-unknown-linux-gnu
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Build
        env:
          RUSTFLAGS: -C target-feature=+crt-static
        run: |
          cargo build --release --locked --target "$TARGET"
          cp "target/$TARGET/release/judge" judge-x86_64-linux
      - name: Try it away from the checkout
        run: |
          test "$(./judge-x86_64-linux --version)" = "judge ${GITHUB_REF_NAME#v}"
          ./judge-x86_64-linux init "$RUNNER_TEMP/course"
          ./judge-x86_64-linux -C "$RUNNER_TEMP/course" grade
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum judge-x86_64-linux > judge-x86_64-linux.sha256
          gh release create "$GITHUB_REF_NAME" judge-x86_64-linux judge-x86_64-linux.sha256 --notes-file CHANGELOG.md
