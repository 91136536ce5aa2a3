name: A stack that knows its minimum
reference: reference.py
class:
  name: MinStack
  calls: 1..200
  methods:
    push: { arguments: [{ x: { type: int, min: -1000, max: 1000 } }] }
    pop: { returns: int }
    minimum: { returns: int }
tests: { public: 2, hidden: 16, search: 0 }
