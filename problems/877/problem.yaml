# yaml-language-server: $schema=../problem.schema.json
name: Stone Game
reference: reference.rs
limits: { time: 1s, memory: 256MiB }
input:
  - n: { type: int, min: 2, max: 500 }
  - piles: { type: list, length: n, min: 1, max: 500 }
require:
  - n % 2 == 0
  - sum(piles) % 2 == 1
groups:
  small: { points: 40, require: [n <= 10] }
  large: { points: 60 }
