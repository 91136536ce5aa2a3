# yaml-language-server: $schema=../../problems/problem.schema.json
name: Run lengths
reference: reference.rs
unit: rust
submit: [runs.rs]
groups:
  all: { points: 100, scoring: each }
