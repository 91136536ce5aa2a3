// Keeps distances in a byte.
#include <stdio.h>

static char maze[200][201];
static unsigned char steps[200][200];
static int queue[40000], head, tail;

int main(void) {
    int rows, columns;
    scanf("%d %d", &rows, &columns);
    for (int r = 0; r < rows; r++) {
        scanf("%s", maze[r]);
        for (int c = 0; c < columns; c++)
            if (maze[r][c] == 'S') queue[tail++] = r * 200 + c;
    }
    const int down[] = {1, 0, -1, 0}, right[] = {0, 1, 0, -1};
    while (head < tail) {
        int cell = queue[head++];
        for (int way = 0; way < 4; way++) {
            int r = cell / 200 + down[way], c = cell % 200 + right[way];
            if (r < 0 || c < 0 || r >= rows || c >= columns) continue;
            int here = steps[cell / 200][cell % 200];
            if (maze[r][c] == 'E') return printf("%d\n", here + 1), 0;
            if (maze[r][c] == '.' && tail < 40000) maze[r][c] = '#', steps[r][c] = here + 1, queue[tail++] = r * 200 + c;
        }
    }
    puts("-1");
}
