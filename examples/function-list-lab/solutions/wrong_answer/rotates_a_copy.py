def extremes(a):
    return min(a), max(a)


def rotate(a, k):
    k %= len(a)
    a = a[k:] + a[:k]


def reverse(head):
    before = None
    while head:
        before, head = ListNode(head.val, before), head.next
    return before
