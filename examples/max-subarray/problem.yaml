# yaml-language-server: $schema=../../problems/problem.schema.json
name: Maximum subarray
reference: reference.c
input:
  - t: { type: int, min: 1, max: 1000 }
  - cases:
      type: repeat
      count: t
      lines:
        - n: { type: int, min: 1, max: 2e4 }
        - a: { type: list, length: n, min: -10^9, max: 10^9 }
require:
  - sum(n) <= 2e4
