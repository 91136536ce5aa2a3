# yaml-language-server: $schema=../../problems/problem.schema.json
name: Two sum
reference: reference.py
input:
  - n: { type: int, min: 2, max: 2e4 }
    target: { type: int, min: -2 * 10^9, max: 2 * 10^9 }
  - a: { type: list, length: n, min: -10^9, max: 10^9, distinct: true }
