#include <gtest/gtest.h>

#include "search.h"

TEST(Edges, Empty) {
    EXPECT_EQ(first_at_least({}, 4), 0);
}

class Repeats : public testing::TestWithParam<int> {};

TEST_P(Repeats, GivesTheFirstOfTwo) {
    EXPECT_EQ(first_at_least({0, 0, 1, 1, 2, 2}, GetParam()), 2 * GetParam());
}

INSTANTIATE_TEST_SUITE_P(Each, Repeats, testing::Values(1, 2, 3));
