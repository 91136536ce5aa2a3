# yaml-language-server: $schema=../../problems/problem.schema.json
name: Maze
reference: reference.c
input:
  - rows: { type: int, min: 1, max: 200 }
    columns: { type: int, min: 1, max: 200 }
  - maze: { type: grid, rows: rows, columns: columns, alphabet: ".#SE" }
require:
  - count(maze, 'S') == 1
  - count(maze, 'E') == 1
