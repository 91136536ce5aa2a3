class LRUCache:
    def __init__(self, capacity):
        self.capacity, self.values = capacity, {}

    def put(self, key, value):
        self.values.pop(key, None)
        self.values[key] = value
        if len(self.values) > self.capacity + 1:
            del self.values[next(iter(self.values))]

    def get(self, key):
        self.values[key] = self.values.pop(key)
        return self.values[key]
