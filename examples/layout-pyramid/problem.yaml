name: Pyramid
reference: reference.py
compare: lines
tests: { public: 1, hidden: 8 }
input:
  - height: { type: int, min: 1, max: 12 }
