#include <stdio.h>

int main(void) {
    int secret, tries, guess = 0;
    puts("Think of a number");
    scanf("%d", &secret);
    printf("How many tries? ");
    scanf("%d", &tries);
    for (int try = 1; try <= tries && guess != secret; try++) {
        printf("Try %d of %d ", try, tries);
        scanf("%d", &guess);
        puts(guess < secret ? "too low" : guess > secret ? "too high" : "right");
    }
}
