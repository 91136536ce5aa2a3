# yaml-language-server: $schema=../../problems/problem.schema.json
name: Merge sort
reference: reference.py
input:
  - n: { type: int, min: 1, max: 1000 }
  - a: { type: list, length: n, min: -10^6, max: 10^6 }
rules: { forbid: [sorted, sort, heapq] }
groups:
  correct: { points: 70 }
  recursive: { points: 30, rules: { require: [recursion] } }
