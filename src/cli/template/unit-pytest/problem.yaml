# yaml-language-server: $schema=../problem.schema.json
name: "$NAME"
reference: reference.py
unit: pytest
submit: [lab.py]  # the name that the tests use; the reference takes it too
groups:
  all: { points: 100, scoring: each }  # the tests in samples/ are public, and those in tests/ are hidden
