first word: { arguments: [colours.txt, red], answer: listed }
