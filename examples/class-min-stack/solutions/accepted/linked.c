struct Item {
    int value, least;
    struct Item *below;
};

typedef struct {
    struct Item *top;
} MinStack;

MinStack *minStackCreate() { return calloc(1, sizeof(MinStack)); }

void minStackPush(MinStack *obj, int x) {
    struct Item *item = malloc(sizeof *item);
    *item = (struct Item){x, obj->top && obj->top->least < x ? obj->top->least : x, obj->top};
    obj->top = item;
}

int minStackPop(MinStack *obj) {
    struct Item item = *obj->top;
    free(obj->top);
    obj->top = item.below;
    return item.value;
}

int minStackMinimum(MinStack *obj) { return obj->top->least; }

void minStackFree(MinStack *obj) {
    while (obj->top) minStackPop(obj);
    free(obj);
}
