# yaml-language-server: $schema=../../problems/problem.schema.json
name: The first that is large enough
reference: reference.cpp
unit: googletest
submit: [search.cpp]
groups:
  all: { points: 100, scoring: each }
