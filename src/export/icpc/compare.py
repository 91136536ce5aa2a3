#!/usr/bin/env python3
"""An output validator. It takes the default validator's flags, and differs from it only on numbers:

one may stand inside a token, a zero may have a sign, and two integers must be equal whatever the tolerance.
With `forgive_file_end`, it also accepts the answer ended by one line feed.
With `forgive_line_ends`, white space at the end of a line or of the output does not count.
"""

import math
import re
import sys
from typing import List, Optional

FLAGS = sys.argv[4:]
SPACES_COUNT = "space_change_sensitive" in FLAGS
DECIMAL = re.compile(rb"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
INTEGER = re.compile(rb"([+-]?)(\d+)\.?")
ZERO = re.compile(rb"[+\-.0]*([eE].*)?")
# A sign or a point starts a number only after punctuation, and an integer in a name has no exponent.
IN_TEXT = re.compile(rb"((?<![A-Za-z0-9.])[+-]?\.?\d+(?:\.\d+)*(?:[eE][+-]?\d+)?|\d+(?:(?:\.\d+)+(?:[eE][+-]?\d+)?)?)")


def tolerance(flag: str) -> Optional[float]:
    return float(FLAGS[FLAGS.index(flag) + 1]) if flag in FLAGS else None


ABSOLUTE = tolerance("float_absolute_tolerance")
RELATIVE = tolerance("float_relative_tolerance")


def are_close(expected: bytes, got: bytes) -> bool:
    if not DECIMAL.fullmatch(expected) or not DECIMAL.fullmatch(got):
        return False
    error = abs(float(expected) - float(got))
    if not math.isfinite(error):
        return False
    if ABSOLUTE is not None and error <= ABSOLUTE:
        return True
    return RELATIVE is not None and error <= RELATIVE * abs(float(expected))


def integer(token: bytes) -> Optional[bytes]:
    found = INTEGER.fullmatch(token)
    if not found:
        return None
    digits = found[2].lstrip(b"0")
    return b"-" + digits if digits and found[1] == b"-" else digits


def same_number(expected: bytes, got: bytes) -> bool:
    is_zero = ZERO.fullmatch(expected) is not None
    if expected == got or is_zero and expected == b"-" + got:
        return True
    if INTEGER.fullmatch(expected) and INTEGER.fullmatch(got):
        return False
    return is_zero and got == b"-" + expected or are_close(expected, got)


def are_alike_in_text(expected: bytes, got: bytes) -> bool:
    ours, theirs = IN_TEXT.split(expected), IN_TEXT.split(got)
    return ours[::2] == theirs[::2] and all(map(same_number, ours[1::2], theirs[1::2]))


def matches(expected: bytes, got: bytes) -> bool:
    if expected == got:
        return True
    if ABSOLUTE is None and RELATIVE is None:
        return not SPACES_COUNT and are_alike_in_text(expected, got)
    if integer(expected) is not None and integer(got) is not None:
        return integer(expected) == integer(got)
    return are_close(expected, got) or are_alike_in_text(expected, got)


def tokens(text: bytes) -> List[bytes]:
    if "case_sensitive" not in FLAGS:
        text = text.lower()
    if "forgive_line_ends" in FLAGS:
        text = b"\n".join(line.rstrip() for line in text.split(b"\n")).rstrip()
    return re.findall(rb"\s+|\S+", text) if SPACES_COUNT else text.split()


def main() -> None:
    with open(sys.argv[2], "rb") as answer:
        typed = answer.read()
    answers = [typed, typed.rstrip() + b"\n"] if "forgive_file_end" in FLAGS else [typed]
    got = tokens(sys.stdin.buffer.read())
    is_right = any(len(it) == len(got) and all(map(matches, it, got)) for it in map(tokens, answers))
    sys.exit(42 if is_right else 43)


main()
