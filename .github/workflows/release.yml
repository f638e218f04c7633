name: Release

# Builds the release of a tag, and attaches it to the run. It publishes to no registry.
on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  release:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: "17"}
      - uses: azure/setup-helm@v4
      - run: ./check --quick
      - run: tools/release/build
      - uses: actions/upload-artifact@v4
        with:
          name: firn-${{ github.ref_name }}
          path: tools/release/target
          if-no-files-found: error
