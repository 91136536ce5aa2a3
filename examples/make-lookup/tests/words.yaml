last word: { arguments: [colours.txt, blue] }
start of a word: { arguments: [colours.txt, gree] }
another file: { arguments: [pets.txt, dog], files: { pets.txt: [cat, dog] } }
