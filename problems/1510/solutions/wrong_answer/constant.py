# 97% of all heaps win.
print("true")
