name: Check

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: check-${{ github.ref }}
  cancel-in-progress: true

jobs:
  quick:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: "17", cache: maven}
      - run: ./check --quick

  full:
    needs: quick
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: "17"}
      - uses: actions/setup-node@v4
        with: {node-version: "20"}
      - uses: mamba-org/setup-micromamba@v2
      # The local cluster needs root. Unlike k3s in Docker, it can run every test.
      - run: sudo env "PATH=$PATH" "JAVA_HOME=$JAVA_HOME" CI=true FIRN_CLUSTER=local ./check
