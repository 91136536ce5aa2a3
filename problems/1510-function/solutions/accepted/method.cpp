class Solution {
public:
    bool judgeWinnability(int n) {
        vector<bool> wins(n + 1);
        for (int heap = 0; heap < n; heap++)
            for (int root = 1; !wins[heap] && root <= sqrt(n - heap); root++)
                wins[heap + root * root] = true;
        return wins[n];
    }
};
