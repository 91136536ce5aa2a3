class MinStack:
    def __init__(self):
        self.items, self.least = [], 1000

    def push(self, x):
        self.items.append(x)
        self.least = min(self.least, x)

    def pop(self):
        return self.items.pop()

    def minimum(self):
        return self.least
