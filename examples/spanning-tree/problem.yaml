# yaml-language-server: $schema=../../problems/problem.schema.json
name: Minimum spanning tree
reference: reference.py
input:
  - n: { type: int, min: 1, max: 2000 }
    m: { type: int, min: 0, max: 5000 }
  - edges: { type: graph, nodes: n, edges: m, connected: true, weights: { min: -1000, max: 1000 } }
