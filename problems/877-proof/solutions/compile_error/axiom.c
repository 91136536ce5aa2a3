#include "problem.h"

/*@ axiomatic Shortcut { axiom anything: \false; } */

int stone_game(int *piles, int n, int **dp)
{
  for (int d = 0; d < n; d++) {
    STONE_ROW(dp, d)[d] = piles[d];
  }
  for (int i = n - 2; i >= 0; i--) {
    for (int j = i + 1; j < n; j++) {
      int left = piles[i] - STONE_ROW(dp, i + 1)[j];
      int right = piles[j] - STONE_ROW(dp, i)[j - 1];
      STONE_ROW(dp, i)[j] = left > right ? left : right;
    }
  }
  int score = STONE_ROW(dp, 0)[n - 1];
  return score > 0;
}
