# Gives whatever $(KEPT) needs of the interpreter a body of no size, so that it links alone. The
# module's own symbols and libgcc's get none. Link-time optimisation hides calls to the C library.
$(BUILD)/stubs.o: $(KEPT)
	{ $(CC)-nm --undefined-only $^ | awk '$$1 == "U" && $$2 !~ /^_|ascon/ { print $$2 }'; \
		printf "%s\n" memcmp memcpy memmove memset strlen strncmp; } | \
		sort -u | sed 's/.*/.weak &; .thumb_func; &:/' | \
		$(CC) $(filter -m%,$(CFLAGS)) -x assembler -c -o $@ -
