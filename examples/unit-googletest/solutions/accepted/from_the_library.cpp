#include <algorithm>

#include "search.h"

int first_at_least(const std::vector<int>& sorted, int wanted) {
    return std::lower_bound(sorted.begin(), sorted.end(), wanted) - sorted.begin();
}
