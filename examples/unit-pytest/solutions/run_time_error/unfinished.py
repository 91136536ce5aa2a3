def push(stack, item):
    stack.append(item)


def pop(stack):
    if not stack:
        raise IndexError("the stack is empty")
    return stack.pop()
