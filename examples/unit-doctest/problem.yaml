# yaml-language-server: $schema=../../problems/problem.schema.json
name: Digits
reference: reference.py
unit: doctest
submit: [digits.py]
groups:
  all: { points: 100, scoring: each }
