    static ListNode linked_list(int variable) throws ReflectiveOperationException {
        JudgeNodes<ListNode> maker = new JudgeNodes<>(ListNode.class);
        ListNode head = null;
        for (int at = columns[variable].size; at-- > 0;) {
            ListNode node = maker.make(word(variable, at));
            node.next = head;
            head = node;
        }
        return head;
    }

    /** A second pointer follows at half the speed, and is met again only on a cycle. */
    static void print_linked_list(PrintWriter out, ListNode node) {
        ListNode slow = node;
        for (long at = 0; node != null; at++) {
            if (at > 0) out.print(" ");
            out.print(node.val);
            node = node.next;
            if (at % 2 == 1) slow = slow.next;
            if (node == slow) {
                out.print(" <a cycle>");
                return;
            }
        }
    }

