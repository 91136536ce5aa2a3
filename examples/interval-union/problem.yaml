# yaml-language-server: $schema=../../problems/problem.schema.json
name: Union of intervals
reference: reference.py
compare: { tolerance: 1e-6 }
input:
  - n: { type: int, min: 1, max: 5000 }
  - intervals:
      type: repeat
      count: n
      lines:
        - left: { type: float, min: -1000, max: 1000, decimals: 4 }
          right: { type: float, min: left, max: 1000, decimals: 4 }
