name: Trim a search tree
reference: reference.py
input:
  - root: { type: binary_tree, length: 0..200, min: -1000, max: 1000, sorted: true, distinct: true }
  - low: { type: int, min: -1000, max: 1000 }
function: { name: trim, returns: binary tree }
tests: { public: 2, hidden: 24, search: 0 }
