class LRUCache:
    def __init__(self, capacity):
        self.capacity, self.pairs = capacity, []

    def put(self, key, value):
        others = [pair for pair in self.pairs if pair[0] != key]
        self.pairs = (others + [(key, value)])[-self.capacity :]

    def get(self, key):
        for known, value in self.pairs:
            if known == key:
                self.put(key, value)
                return value
        raise KeyError(key)
