def trim(root, low):
    if root is None:
        return None
    if root.val < low:
        return root.right
    root.left = trim(root.left, low)
    return root
