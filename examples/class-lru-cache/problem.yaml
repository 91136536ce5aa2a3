name: A cache of recent keys
reference: reference.py
class:
  name: LRUCache
  arguments: [{ capacity: { type: int, min: 1, max: 1000 } }]
  calls: 1..300
  methods:
    put:
      arguments:
        - key: { type: int, min: 0, max: 10^9 }
        - value: { type: int, min: 0, max: 10^5 }
    get:
      arguments: [{ key: { type: int, min: 0, max: 10^9 } }]
      returns: int
      throws: true
tests: { public: 2, hidden: 24, search: 0 }
