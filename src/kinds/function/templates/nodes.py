"""Linked lists and binary trees. A tree is written level by level, with `null` for a missing child."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    # These may be the student's own, or whatever their function returned.
    Node = Any
    NodeClass = Callable[..., Node]
    Show = Callable[[object, int], str]


def new_node(kind: "NodeClass", word: str, links: list[str]) -> "Node":
    """The student's own class may take the value, the links as well, or nothing."""
    try:
        node = kind(int(word))
    except TypeError:
        try:
            node = kind(int(word), *[None for _ in links])
        except TypeError:
            node = kind()
    node.val = int(word)
    for link in links:
        setattr(node, link, None)
    return node


def linked_list(words: list[str], kind: "NodeClass") -> object:
    head = None
    for word in reversed(words):
        node = new_node(kind, word, ["next"])
        node.next = head
        head = node
    return head


def show_linked_list(node: "Node", show: "Show") -> str:
    words, seen = [], set()
    while node is not None:
        if not hasattr(node, "next"):
            return f"<{type(node).__name__}:{node!r}>"
        if id(node) in seen:
            words.append("<a cycle>")
            break
        seen.add(id(node))
        words.append(show(node.val, 0))
        node = node.next
    return " ".join(words)


def binary_tree(words: list[str], kind: "NodeClass") -> object:
    nodes: "list[Node]" = []
    for at, word in enumerate(words):
        if word != "null":
            nodes.append(new_node(kind, word, ["left", "right"]))
            if at:
                setattr(nodes[(at - 1) // 2], "left" if at % 2 else "right", nodes[-1])
    return nodes[0] if nodes else None


def show_binary_tree(root: "Node", show: "Show") -> str:
    queue = [root]
    for node in queue:
        if node is None:
            continue
        if not hasattr(node, "left"):
            return f"<{type(node).__name__}:{node!r}>"
        queue += node.left, node.right
        if len(queue) > 1 << 21:
            return "<a cycle>"
    while queue and queue[-1] is None:
        queue.pop()
    return " ".join(["null" if node is None else show(node.val, 0) for node in queue])
