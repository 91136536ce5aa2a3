name: Digital root
reference: reference.rs
languages: { rust: { compile: cargo build --release } }
submit: [src/lib.rs]
tests: { public: 1, hidden: 10 }
input:
  - n: { type: int, min: 0, max: 10^18 }
