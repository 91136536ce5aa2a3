/* Makes a node, whose links are yet to be set. The student's own may have any of the usual constructors, or none. */
#ifdef __cplusplus
template <class Node> Node *judge_new(int value) {
    if constexpr (std::is_constructible<Node, int>::value) return new Node(value);
    else if constexpr (std::is_constructible<Node, int, Node *>::value) return new Node(value, nullptr);
    else if constexpr (std::is_constructible<Node, int, Node *, Node *>::value) return new Node(value, nullptr, nullptr);
    else return new Node();
}
#define JUDGE_NEW(Node, value) judge_new<Node>(value)
#else
#define JUDGE_NEW(Node, value) (Node *)calloc(1, sizeof(Node))
#endif

