# Grades the class on the hidden tests. Only staff may read this repository or its runs.
# Set it up once: gh secret set JUDGE_SECRET < .judge/secret
name: Grade the class

on:
  workflow_dispatch:
    inputs:
      source:
        description: An LMS download or a folder of students, in this repository
        default: submissions
      problem:
        description: The problem, if the files are not named after it

permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Grade this share
        env:
          # judge.toml pins its fingerprint, so a missing or different secret stops the job.
          JUDGE_SECRET: ${{ secrets.JUDGE_SECRET }}
          SOURCE: ${{ inputs.source }}
          PROBLEM: ${{ inputs.problem }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          chmod +x tools/judge
          tools/judge grade "$SOURCE" ${PROBLEM:+--problem "$PROBLEM"} --shard "$SHARD" --deadline 50m --out shard
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: shard/results.json

  report:
    needs: grade
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      - name: Join the shares
        run: |
          chmod +x tools/judge
          tools/judge report shards/* --github
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: results
          path: results
