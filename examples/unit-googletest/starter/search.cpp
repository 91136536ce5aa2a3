#include "search.h"

int first_at_least(const std::vector<int>& sorted, int wanted) {
    return 0;
}
