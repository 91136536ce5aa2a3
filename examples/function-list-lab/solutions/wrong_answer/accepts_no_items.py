def extremes(a):
    return min(a, default=0), max(a, default=0)


def rotate(a, k):
    k %= len(a)
    a[:] = a[k:] + a[:k]


def reverse(head):
    before = None
    while head:
        before, head = ListNode(head.val, before), head.next
    return before
