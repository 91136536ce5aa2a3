def push(stack, item):
    pass


def pop(stack):
    pass


def balanced(text):
    pass
