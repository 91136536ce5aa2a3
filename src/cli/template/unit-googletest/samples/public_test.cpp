#include <gtest/gtest.h>

#include "lab.h"

TEST(Largest, ThreeNumbers) {
    EXPECT_EQ(largest({3, 9, 4}), 9);
}
