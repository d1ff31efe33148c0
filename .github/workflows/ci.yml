name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # The tests install etcd, kube-apiserver, Helm and actionlint with it.
      - uses: mamba-org/setup-micromamba@v2
      - run: npm run check

  versions:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        # Kubernetes 1.29 with Node 22, and 1.34 with Node 24: see tooling/control-plane/matrix.ts.
        leg: [oldest, newest]
    steps:
      - uses: actions/checkout@v4
      # This one builds. The script installs the Node that runs the tests.
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: mamba-org/setup-micromamba@v2
      - run: npm run test:versions -- ${{ matrix.leg }}

  release:
    if: github.event_name == 'push'
    needs: [check, versions]
    runs-on: ubuntu-latest
    concurrency: release
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm run setup
      # It opens a pull request that applies the changesets, and publishes once that is merged.
      - uses: changesets/action@v1
        with:
          version: npm run version-packages
          publish: npm run release
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
