# yaml-language-server: $schema=../problem.schema.json
extends: "877"
name: Stone Game, as a function
sanitize: true
function:
  name: stone_game
  drivers: { c: driver.c }
  starters: { c: starter.c }
  clauses:
    result: { line: 1, says: "the return value is 1 if Alice wins, and 0 if she does not" }
    table: { line: 2, says: "each cell dp[i][j] with i <= j holds the lead of piles i to j" }
    piles: { says: "the piles are unchanged" }
    rows: { says: "the row pointers in dp are unchanged" }
