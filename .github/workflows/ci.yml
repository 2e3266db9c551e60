name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make pipx
      - run: PIPX_BIN_DIR=/usr/local/bin pipx install ruff # Debian 12 has none
      - uses: actions/checkout@v4
      - run: .ci/run # ci/lint.sh, then the tests
