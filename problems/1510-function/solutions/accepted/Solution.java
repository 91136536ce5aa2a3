class Solution {
    public boolean judgeWinnability(int n) {
        BitSet wins = new BitSet(n + 1);
        for (int heap = 0; heap < n; heap = wins.nextClearBit(heap + 1))
            for (int root = 1; heap + root * root <= n; root++)
                wins.set(heap + root * root);
        return wins.get(n);
    }
}
