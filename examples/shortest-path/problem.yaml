# yaml-language-server: $schema=../../problems/problem.schema.json
name: Shortest path
reference: reference.py
input:
  - n: { type: int, min: 2, max: 2000 }
    m: { type: int, min: 0, max: 5000 }
  - roads: { type: graph, nodes: n, edges: m, simple: false, weights: { min: 1, max: 10^9 } }
