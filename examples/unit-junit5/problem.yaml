# yaml-language-server: $schema=../../problems/problem.schema.json
name: Leap years
reference: Calendar.java
unit: junit
submit: [dates/Calendar.java]
groups:
  years: { points: 50, tests: ["*Year*"], scoring: each }
  months: { points: 50 }
