import os
import sys

if not os.path.exists(sys.argv[1]):
    sys.exit(1)
with open(sys.argv[1], "rb") as source:
    data = source.read()
with open(sys.argv[2], "wb") as target:
    target.write(data[:1] + bytes(255 - pixel for pixel in data[1:]))
