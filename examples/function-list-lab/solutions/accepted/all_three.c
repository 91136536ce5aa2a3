void extremes(int *a, int a_size, int *return_1, int *return_2) {
    assert(a_size > 0);
    *return_1 = *return_2 = a[0];
    for (int at = 1; at < a_size; at++) {
        if (a[at] < *return_1) *return_1 = a[at];
        if (a[at] > *return_2) *return_2 = a[at];
    }
}

void rotate(int *a, int a_size, int k) {
    while (k--) {
        int first = a[0];
        memmove(a, a + 1, (a_size - 1) * sizeof *a);
        a[a_size - 1] = first;
    }
}

struct ListNode *reverse(struct ListNode *head) {
    struct ListNode *before = NULL;
    while (head) {
        struct ListNode *next = head->next;
        head->next = before;
        before = head;
        head = next;
    }
    return before;
}
