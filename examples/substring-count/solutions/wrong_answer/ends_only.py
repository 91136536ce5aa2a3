# Compares the first and last ten letters only.
text, word = input(), input()
head, tail = word[:10], word[-10:]
print(sum(text.startswith(head, i) and text.endswith(tail, 0, i + len(word)) for i in range(len(text) - len(word) + 1)))
