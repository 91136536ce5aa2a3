# yaml-language-server: $schema=../../problems/problem.schema.json
name: Substring count
reference: reference.c
input:
  - text: { type: string, length: 1..10^5, alphabet: a-z }
  - word: { type: string, length: 1..len(text), alphabet: a-z }
