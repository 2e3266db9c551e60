# An example for .github/workflows/ in a fork of llvm-project.
name: What does this change break?
on: pull_request
permissions:
  contents: read
jobs:
  try:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/llboot@main # wherever your copy of llboot is
