import unittest

from account import Account


class AccountTest(unittest.TestCase):
    def test_starts_empty(self):
        self.assertEqual(Account().balance, 0)

    def test_deposit(self):
        account = Account()
        account.deposit(5)
        self.assertEqual(account.balance, 5)
