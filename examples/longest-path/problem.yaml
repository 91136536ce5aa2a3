# yaml-language-server: $schema=../../problems/problem.schema.json
name: Longest path
reference: reference.c
input:
  - n: { type: int, min: 1, max: 10^4 }
    m: { type: int, min: 0, max: 2e4 }
  - edges: { type: graph, nodes: n, edges: m, directed: true, acyclic: true }
