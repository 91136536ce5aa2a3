#include <gtest/gtest.h>

#include "lab.h"

TEST(Largest, NegativeNumbers) {
    EXPECT_EQ(largest({-5, -2}), -2);
}
