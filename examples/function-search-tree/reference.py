def trim(root, low):
    if root is None:
        return None
    if root.val < low:
        return trim(root.right, low)
    root.left = trim(root.left, low)
    return root
