#include "search.h"

int first_at_least(const std::vector<int>& sorted, int wanted) {
    int low = 0;
    int high = sorted.size();
    while (low < high) {
        int middle = (low + high) / 2;
        if (sorted[middle] < wanted) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
