struct TreeNode *trim(struct TreeNode *root, int low) {
    for (struct TreeNode **place = &root; *place;) {
        if ((*place)->val < low) *place = (*place)->right;
        else place = &(*place)->left;
    }
    return root;
}
