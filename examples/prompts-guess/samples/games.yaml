found at last: { input: [7, 3, 2, 9, 7], answer: [too low, too high, right] }
