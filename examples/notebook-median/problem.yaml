# yaml-language-server: $schema=../../problems/problem.schema.json
name: Median
reference: reference.ipynb
input:
  - n: { type: int, min: 1, max: 200 }
  - values: { type: list, length: n, min: -1000, max: 1000 }
function: { name: median, arguments: [values], returns: float }
compare: { tolerance: 1e-6 }
