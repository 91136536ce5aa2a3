# yaml-language-server: $schema=../../problems/problem.schema.json
name: Fractions
reference: Fraction.java
unit: junit
submit: [Fraction.java]
groups:
  all: { points: 100, scoring: each }
