class MinStack:
    def __init__(self):
        self.items = []

    def push(self, x):
        if len(self.items) == 32:
            self.items.pop()
        self.items.append(x)

    def pop(self):
        return self.items.pop() if self.items else 0

    def minimum(self):
        return min(self.items, default=0)
