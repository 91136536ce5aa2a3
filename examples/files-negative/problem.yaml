name: Negative
reference: reference.py
tests: { public: 1, hidden: 12 }
input:
  - width: { type: int, min: 1, max: 255 }
  - pixels: { type: list, length: width, min: 0, max: 255 }
files: { in.raw: [width as u8, pixels as u8] }
arguments: [in.raw, out.raw]
writes: [out.raw]
