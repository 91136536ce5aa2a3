name: Guess the number
reference: reference.py
compare: { prompts: ignore }
tests: { public: 2, hidden: 12 }
input:
  - secret: { type: int, min: 1, max: 20 }
  - tries: { type: int, min: 1, max: 6 }
  - guesses:
      type: repeat
      count: tries
      lines:
        - guess: { type: int, min: 1, max: 20 }
