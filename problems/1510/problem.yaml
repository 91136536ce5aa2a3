# yaml-language-server: $schema=../problem.schema.json
name: Stone Game IV
reference: reference.rs
limits: { time: 1s, memory: 256MiB }
compare: ignore_case
input:
  - n: { type: int, min: 1, max: 100000 }
groups:
  small: { points: 30, require: [n <= 100] }
  large: { points: 70 }
