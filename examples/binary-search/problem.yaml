# yaml-language-server: $schema=../../problems/problem.schema.json
name: Binary search
reference: reference.py
input:
  - n: { type: int, min: 1, max: 2e4 }
  - a: { type: list, length: n, min: -10^9, max: 10^9, sorted: true }
  - key: { type: int, min: -10^9, max: 10^9 }
