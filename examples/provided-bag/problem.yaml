name: Bag
reference: reference.c
languages: [c]
submit: [bag.c]
tests: { public: 2, hidden: 12 }
input:
  - size: { type: int, min: 1, max: 50 }
  - items: { type: list, length: size, min: 0, max: 999 }
