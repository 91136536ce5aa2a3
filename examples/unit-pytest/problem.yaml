# yaml-language-server: $schema=../../problems/problem.schema.json
name: A stack
reference: reference.py
unit: pytest
submit: [stack.py]
groups:
  basics: { points: 40, tests: ["test_push*", "test_pop*"], scoring: each }
  brackets: { points: 60, scoring: each }
