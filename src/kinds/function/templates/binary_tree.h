
/* Binary trees in C and C++, level by level with `null` for a missing child. */
static inline struct TreeNode *judge_int_binary_tree(int variable) {
    struct TreeNode *root = NULL;
    struct TreeNode ***places = (struct TreeNode ***)malloc((2 * (size_t)judge_size(variable) + 1) * sizeof *places);
    int count = 1;
    places[0] = &root;
    for (int at = 0; at < judge_size(variable); at++) {
        char *word = judge_columns[variable].words[at];
        if (!strcmp(word, "null")) continue;
        struct TreeNode *node = *places[at] = JUDGE_NEW(struct TreeNode, judge_int(word));
        node->val = judge_int(word);
        node->left = node->right = NULL;
        places[count++] = &node->left;
        places[count++] = &node->right;
    }
    free(places);
    return root;
}

static inline void judge_print_int_binary_tree(FILE *file, const struct TreeNode *root, const char *between) {
    const struct TreeNode **queue = (const struct TreeNode **)malloc(sizeof *queue);
    int count = 1, end = 0;
    queue[0] = root;
    for (int at = 0; at < count && count <= 1 << 21; at++) {
        if (!queue[at]) continue;
        end = at + 1;
        for (int side = 0; side < 2; side++) {
            queue = (const struct TreeNode **)judge_grow(queue, count, sizeof *queue);
            queue[count++] = side ? queue[at]->right : queue[at]->left;
        }
    }
    if (count > 1 << 21) fputs("<a cycle>", file);
    else for (int at = 0; at < end; at++) {
        if (at) fputs(between, file);
        if (queue[at]) judge_print_int(file, queue[at]->val);
        else fputs("null", file);
    }
    free(queue);
}
