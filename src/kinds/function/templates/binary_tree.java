    /** Level by level, with `null` for a missing child. */
    static TreeNode binary_tree(int variable) throws ReflectiveOperationException {
        JudgeNodes<TreeNode> maker = new JudgeNodes<>(TreeNode.class);
        java.util.List<TreeNode> nodes = new java.util.ArrayList<>();
        for (int at = 0; at < columns[variable].size; at++) {
            if (word(variable, at).equals("null")) continue;
            TreeNode node = maker.make(word(variable, at));
            if (at % 2 == 1) nodes.get(at / 2).left = node;
            else if (at > 0) nodes.get(at / 2 - 1).right = node;
            nodes.add(node);
        }
        return nodes.isEmpty() ? null : nodes.get(0);
    }

    static void print_binary_tree(PrintWriter out, TreeNode root) {
        java.util.List<TreeNode> queue = new java.util.ArrayList<>();
        queue.add(root);
        int end = 0;
        for (int at = 0; at < queue.size(); at++) {
            if (queue.get(at) == null) continue;
            end = at + 1;
            queue.add(queue.get(at).left);
            queue.add(queue.get(at).right);
            if (queue.size() > 1 << 21) {
                out.print("<a cycle>");
                return;
            }
        }
        for (int at = 0; at < end; at++) {
            if (at > 0) out.print(" ");
            out.print(queue.get(at) == null ? "null" : String.valueOf(queue.get(at).val));
        }
    }

