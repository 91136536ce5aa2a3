import unittest

from lab import largest


class PublicTest(unittest.TestCase):
    def test_three_numbers(self):
        self.assertEqual(largest([3, 9, 4]), 9)
