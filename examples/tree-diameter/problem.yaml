# yaml-language-server: $schema=../../problems/problem.schema.json
name: Tree diameter
reference: reference.c
input:
  - n: { type: int, min: 1, max: 10^4 }
  - tree: { type: tree, nodes: n, weights: { min: 0, max: 10^6 } }
