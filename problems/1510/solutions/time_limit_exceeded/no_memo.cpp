// Plays out every game.
#include <cstdio>

static bool wins(int heap) {
    int root = 0;
    while ((root + 1) * (root + 1) <= heap) root++;
    for (; root > 0; root--)
        if (!wins(heap - root * root)) return true;
    return false;
}

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 1;
    std::puts(wins(n) ? "true" : "false");
}
