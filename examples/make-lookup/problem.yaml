name: Look up a word
reference: reference.c
languages: { c: { compile: make lookup, run: ./lookup } }
submit: [lookup.c]
groups:
  all: { points: 100, scoring: each }
