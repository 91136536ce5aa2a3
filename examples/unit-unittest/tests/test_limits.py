import unittest

from account import Account


class LimitsTest(unittest.TestCase):
    def setUp(self):
        self.account = Account()
        self.account.deposit(10)

    def test_withdraw_everything(self):
        self.account.withdraw(10)
        self.assertEqual(self.account.balance, 0)

    def test_overdraft(self):
        self.assertRaises(ValueError, self.account.withdraw, 11)

    def test_bad_deposits(self):
        for amount in (0, -1):
            with self.subTest(amount=amount), self.assertRaises(ValueError):
                self.account.deposit(amount)
