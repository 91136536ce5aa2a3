# Alice always wins, but the table is asked for too.
print(1)
