def push(stack, item):
    stack.append(item)


def pop(stack):
    if not stack:
        raise IndexError("the stack is empty")
    return stack.pop()


def balanced(text):
    stack = []
    for letter in text:
        if letter in "([":
            push(stack, letter)
        elif letter in ")]" and (not stack or pop(stack) + letter not in ("()", "[]")):
            return False
    return not stack
