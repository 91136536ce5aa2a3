#include <stdio.h>
#include <stdlib.h>

struct node {
    int value;
    struct node *next;
};

struct node *head;

int main(void) {
    int n, value;
    scanf("%d", &n);
    while (n-- > 0 && scanf("%d", &value) == 1) {
        struct node *node = malloc(sizeof *node);
        *node = (struct node){value, head};
        head = node;
    }
    for (struct node *node = head; node; node = node->next) printf("%d ", node->value);
    while (head) {
        struct node *next = head->next;
        free(head);
        head = next;
    }
}
