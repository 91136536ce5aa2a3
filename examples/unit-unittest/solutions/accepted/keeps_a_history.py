class Account:
    def __init__(self):
        self.history = []

    @property
    def balance(self):
        return sum(self.history)

    def deposit(self, amount):
        if amount <= 0:
            raise ValueError("an amount must be positive")
        self.history.append(amount)

    def withdraw(self, amount):
        if amount > self.balance:
            raise ValueError("the balance is too low")
        self.history.append(-amount)
