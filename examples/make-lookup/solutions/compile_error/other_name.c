int lookup(const char *path, const char *word) { return 0; }
