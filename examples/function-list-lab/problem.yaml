name: A lab on lists
reference: reference.py
functions:
  extremes:
    arguments: [{ a: { type: list, length: 0..50, min: -99, max: 99 } }]
    returns: [int, int]
    throws: { python: ValueError }
  rotate:
    arguments:
      - a: { type: list, length: 1..50, min: -99, max: 99 }
      - k: { type: int, min: 0, max: 200 }
    changes: [a]
  reverse:
    arguments: [{ head as linked list: { type: list, length: 0..50, min: -99, max: 99 } }]
    returns: linked list
groups:
  extremes: { points: 20 }
  rotate: { points: 30 }
  reverse: { points: 50 }
tests: { public: 3, hidden: 24, search: 0 }
