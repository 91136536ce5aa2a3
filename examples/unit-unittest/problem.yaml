# yaml-language-server: $schema=../../problems/problem.schema.json
name: An account
reference: reference.py
unit: unittest
submit: [account.py]
groups:
  all: { points: 100, scoring: each }
