#include "lab.h"

int largest(const std::vector<int>& numbers) {
    return 0;
}
