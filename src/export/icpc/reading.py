#!/usr/bin/env python3
"""An input validator. It reads an input, and exits with 42 if that is legal. Its argument names a group."""

import math
import re
import sys
from typing import Any, Callable, Dict, Iterable, List, Optional, Set, Tuple

# The variables of the whole input, or of one repetition. Numbers are held times a power of ten.
Block = Dict[Any, Any]
Term = Callable[[], int]
UNDEFINED = (ArithmeticError, IndexError, ValueError)
NUMBER = re.compile(rb"(-?[0-9]+)(?:\.([0-9]*))?")
PADDED = re.compile(rb"-?0[0-9]")


def need(holds: object, what: str) -> None:
    if not holds:
        print("invalid input: expected", what)
        sys.exit(43)


class Reader:
    def __init__(self, strict: bool) -> None:
        data = sys.stdin.buffer.read()
        need(not strict or data[-1:] in b"\n", "a line feed at the end")
        self.strict = strict
        self.lines = data.split(b"\n")[::-1]
        self.words: List[bytes] = []
        self.line_length = 0
        self.blank_lines = data[len(data.rstrip()) :].count(b"\n") + (not data.strip())
        self.spare_lines = 0 if strict else 100

    def line(self, spaces_are_text: bool = False) -> None:
        need(not self.words, "a shorter line")
        self.spare_lines -= len(self.lines) <= 1
        need(self.spare_lines >= 0, "more lines")
        line = self.lines.pop() if self.lines else b""
        self.words = (line.split(b" ") if spaces_are_text and line else line.split())[::-1]
        self.line_length = len(self.words)
        need(not self.strict or spaces_are_text or b" ".join(self.words[::-1]) == line.rstrip(b" "), "single spaces")

    def has_line(self, closing: Optional[bytes]) -> bool:
        """Whether a line follows that is not the closing one."""
        return len(self.lines) > self.blank_lines and b" ".join(self.lines[-1].split()) != closing

    def has_word(self, closing: Optional[bytes]) -> bool:
        return bool(self.words) and self.words[-1] != closing

    def literal(self, text: bytes) -> None:
        for word in text.split():
            need(self.words and self.words.pop() == word, text.decode())

    def choice(self, name: str, words: Dict[bytes, int]) -> List[int]:
        need(self.words and self.words[-1] in words, f"{name} to be one of its words")
        return [words[self.words.pop()]]

    def rest(self) -> bytes:
        """Of the line. The spaces after an earlier word are not part of it."""
        text = b" ".join(self.words[::-1])
        return text.lstrip(b" ") if len(self.words) < self.line_length else text

    def finish(self) -> None:
        rest = b"\n".join(self.lines)
        need(not self.words and not (rest if self.strict else rest.strip()), "the end of the input")

    def numbers(self, name: str, count: int, least: int, most: int, decimals: int = 0) -> List[int]:
        need(0 <= count <= len(self.words), f"more of {name}")
        items = [self.number(name, self.words.pop(), decimals) for _ in range(count)]
        need(all(least <= item <= most for item in items), f"{name} to be within its bounds")
        return items

    def number(self, name: str, word: bytes, decimals: int) -> int:
        match = NUMBER.fullmatch(word)
        need(match and (decimals or b"." not in word), f"{name} to be a number")
        whole, fraction = match.groups(b"") if match else (b"", b"")
        need(len(fraction) <= decimals and not (self.strict and PADDED.match(word)), f"fewer digits in {name}")
        return int(whole + fraction.ljust(decimals, b"0"))

    def text(self, name: str, count: int, alphabet: bytes) -> List[int]:
        if b" " in alphabet:
            self.words = [self.rest()] if self.rest() else []
        word = self.words.pop() if self.words and count else b""
        need(len(word) == count and set(word) <= set(alphabet), f"{name} to have its length and alphabet")
        return list(word)

    def sort_nodes(self, name: str, closing: bytes) -> None:
        """Puts the nodes of the next binary tree in their order from left to right, without its nulls."""
        words = self.words[::-1]
        end = words.index(closing) if closing else len(words)
        nodes = [at for at in range(end) if words[at] != b"null"]
        need(end <= 2 * len(nodes) + 1 and all(at <= 2 * k for k, at in enumerate(nodes)), f"{name} to be a tree")
        left = {at: 2 * k + 1 for k, at in enumerate(nodes)}
        at = 0
        above: List[int] = []
        values = []
        while at in left or above:
            if at in left:
                above.append(at)
                at = left[at]
            else:
                values.append(words[above[-1]])
                at = left[above.pop()] + 1
        self.words = (values + words[end:])[::-1]

    def length(self, name: str, least: int, most: int, alphabet: bytes, closing: bytes) -> int:
        """Of the next list or string, where the input does not state it."""
        word = self.rest() if b" " in alphabet else b"".join(self.words[-1:])
        length = self.words[::-1].index(closing) if closing else len(word if alphabet else self.words)
        need(least <= length <= most, f"the length of {name} to be within its bounds")
        return length


def values_of(block: Block, path: List[int], name: str) -> List[Any]:
    """The values of a variable in the blocks that `path` leads to."""
    if not path:
        return [block[name]]
    return [value for inner in block[path[0]] for value in values_of(inner, path[1:], name)]


def check_distinct(name: str, items: List[Any]) -> None:
    need(len(set(map(repr, items))) == len(items), f"{name} to have nothing twice")


def check_sorted(name: str, items: List[Any], descending: bool) -> None:
    need(items == sorted(items, reverse=descending), f"{name} to be sorted")


def check_pattern(name: str, text: List[int], moves: List[List[Tuple[int, int, int]]], accepting: List[int]) -> None:
    """For each state, `moves` has ranges of characters with the states that they lead to."""
    state = 0
    for code in text:
        reached = [to for first, last, to in moves[state] if first <= code <= last]
        need(reached, f"{name} to match its pattern")
        state = reached[0]
    need(state in accepting, f"{name} to match its pattern")


def check_graph(name: str, nodes: int, edges: List[Tuple[int, int]], traits: List[str]) -> None:
    above = list(range(nodes))

    def root(node: int) -> int:
        while above[node] != node:
            above[node] = above[above[node]]
            node = above[node]
        return node

    joins = 0
    for start, end in edges:
        joins += root(start) != root(end)
        above[root(start)] = root(end)
    directed = "directed" in traits
    need("lower_first" not in traits or all(start <= end for start, end in edges), f"{name} to have lower nodes first")
    need("connected" not in traits or joins + 1 >= nodes, f"{name} to be connected")
    if "tree" in traits or "acyclic" in traits and not directed:
        need(joins == len(edges), f"{name} to have no cycle")
    if "tree" in traits and directed:
        need(sorted(end for _, end in edges) == list(range(1, nodes)), f"{name} to lead away from its first node")
    if "simple" in traits:
        keys = {edge if directed else (min(edge), max(edge)) for edge in edges if edge[0] != edge[1]}
        need(len(keys) == len(edges), f"{name} to have no loop and no edge twice")
    if "acyclic" in traits and directed:
        entering = [0] * nodes
        leaving: List[List[int]] = [[] for _ in range(nodes)]
        for start, end in edges:
            entering[end] += 1
            leaving[start].append(end)
        free = [node for node in range(nodes) if not entering[node]]
        for node in free:
            for end in leaving[node]:
                entering[end] -= 1
                free.extend([] if entering[end] else [end])
        need(len(free) == nodes, f"{name} to have no cycle")


def reached(block: Block, graph: int, start: int) -> Set[int]:
    if block.get(f"#start {graph}") != start:
        edges, first, directed = block[f"#graph {graph}"]
        leaving: Dict[int, List[int]] = {}
        for one, other in edges if directed else edges + [edge[::-1] for edge in edges]:
            leaving.setdefault(one + first, []).append(other + first)
        found, pending = {start}, [start]
        while pending:
            new = set(leaving.get(pending.pop(), [])) - found
            found |= new
            pending += new
        block.update({f"#start {graph}": start, f"#reached {graph}": found})
    nodes: Set[int] = block[f"#reached {graph}"]
    return nodes


def is_prime(n: int) -> bool:
    """With these witnesses, the Miller-Rabin test is exact for every 64-bit number."""
    witnesses = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37]
    if n < 2 or any(n % witness == 0 for witness in witnesses):
        return n in witnesses
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    odd = (n - 1) >> twos
    return all(pow(a, odd, n) == 1 or any(pow(a, odd << k, n) == n - 1 for k in range(twos)) for a in witnesses)


def fold(block: Block, key: str, join: Callable[[Iterable[int]], int], terms: Callable[[], Iterable[int]]) -> int:
    if key not in block:
        block[key] = join(terms())
    return int(block[key])


def sum_before(outer: Block, key: str, run: List[Block], current: Block, term: Callable[[Block], int]) -> int:
    sums = outer.setdefault(key, [0])
    while len(sums) < current["#index"]:
        sums.append(sums[-1] + term(run[len(sums) - 1]))
    return int(sums[current["#index"] - 1])


def previous(run: List[Block], current: Block, term: Callable[[Block], int]) -> int:
    return term(run[current["#index"] - 2]) if current["#index"] > 1 else 0


def either(decisive: bool, first: Term, second: Term) -> int:
    """`or` if true is decisive, else `and`. One side may be undefined if the other decides."""
    try:
        return int(decisive if bool(first()) == decisive else bool(second()))
    except UNDEFINED:
        if bool(second()) == decisive:
            return int(decisive)
        raise


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ValueError("a negative exponent")
    return int(base ** min(exponent, 128 + exponent % 2))


def root_of(square: int) -> int:
    return math.isqrt(square)


def main(validate: Callable[[str], None]) -> None:
    try:
        validate("".join(sys.argv[1:2]))
    except UNDEFINED as error:
        need(False, f"every bound and condition to be defined ({error})")
    sys.exit(42)
