name: Rotate a word
reference: reference.py
tests: { public: 2, hidden: 12 }
input:
  - steps: { type: int, min: 0, max: 100 }
  - word: { type: string, length: 1..20 }
arguments: [steps]
