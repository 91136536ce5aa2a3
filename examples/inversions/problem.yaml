# yaml-language-server: $schema=../../problems/problem.schema.json
name: Inversions
reference: reference.c
input:
  - n: { type: int, min: 1, max: 7e4 }
  - p: { type: permutation, length: n }
