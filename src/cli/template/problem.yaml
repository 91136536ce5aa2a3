# yaml-language-server: $schema=../problem.schema.json
name: "$NAME"
reference: $REFERENCE
limits: { time: 1s, memory: 256MiB }

# An entry is a line. The types are int, float, string, list, permutation, grid, tree, graph and repeat.
input:
  - n: { type: int, min: 1, max: 10^4 }
  - a: { type: list, length: n, min: -10^9, max: 10^9 }

# Conditions that every input meets, such as `n % 2 == 0` or `sum(a) <= 10^6`.
require: []

groups:
  small: { points: 40, require: [n <= 10] }
  large: { points: 60 }
