found at once: { input: [7, 2, 7, 1] }
