lookup: main.o lookup.o
	$(CC) -o $@ $^

main.o lookup.o: lookup.h
