class MinStack:
    def __init__(self):
        self.items, self.minima = [], [1000]

    def push(self, x):
        self.items.append(x)
        if x < self.minima[-1]:
            self.minima.append(x)

    def pop(self):
        if self.items[-1] == self.minima[-1] and len(self.minima) > 1:
            self.minima.pop()
        return self.items.pop()

    def minimum(self):
        return self.minima[-1]
