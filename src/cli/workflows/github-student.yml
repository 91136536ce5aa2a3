# Runs the public tests on every push. The score is a guide: staff grade the same files on more tests.
name: Public tests

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  judge:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Judge
        run: |
          chmod +x tools/judge
          tools/judge run "$(ls problems)" . --github
