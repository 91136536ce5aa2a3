# yaml-language-server: $schema=../../problems/problem.schema.json
name: Reverse with a linked list
reference: reference.py
languages: [c, cpp]
sanitize: { leaks: all }
input:
  - n: { type: int, min: 1, max: 1000 }
  - a: { type: list, length: n, min: 0, max: 99 }
tests: { public: 2, hidden: 12 }
