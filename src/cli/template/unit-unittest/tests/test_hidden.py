import unittest

from lab import largest


class HiddenTest(unittest.TestCase):
    def test_negative_numbers(self):
        self.assertEqual(largest([-5, -2]), -2)
