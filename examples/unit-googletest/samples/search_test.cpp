#include <gtest/gtest.h>

#include "search.h"

TEST(Search, FindsTheFirst) {
    EXPECT_EQ(first_at_least({1, 3, 5}, 1), 0);
}

TEST(Search, FindsTheMiddle) {
    EXPECT_EQ(first_at_least({1, 3, 5}, 3), 1);
}
