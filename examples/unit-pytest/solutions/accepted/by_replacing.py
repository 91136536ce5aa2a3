def push(stack, item):
    stack.append(item)


def pop(stack):
    if not stack:
        raise IndexError("the stack is empty")
    return stack.pop()


def balanced(text):
    text = "".join(letter for letter in text if letter in "()[]")
    while "()" in text or "[]" in text:
        text = text.replace("()", "").replace("[]", "")
    return text == ""
