
/* Linked lists in C and C++. */
static inline struct ListNode *judge_int_linked_list(int variable) {
    struct ListNode *head = NULL;
    for (int at = judge_size(variable); at-- > 0;) {
        int value = judge_int(judge_columns[variable].words[at]);
        struct ListNode *node = JUDGE_NEW(struct ListNode, value);
        node->val = value;
        node->next = head;
        head = node;
    }
    return head;
}

/* A second pointer follows at half the speed, and is met again only on a cycle. */
static inline void judge_print_int_linked_list(FILE *file, const struct ListNode *node, const char *between) {
    const struct ListNode *slow = node;
    for (long at = 0; node; at++) {
        if (at) fputs(between, file);
        judge_print_int(file, node->val);
        node = node->next;
        if (at % 2) slow = slow->next;
        if (node == slow) {
            fputs(" <a cycle>", file);
            return;
        }
    }
}
