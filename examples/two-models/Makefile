XLAC ?= xlac
MODELS = shrink digits

program: main.c $(MODELS:=.h) $(MODELS:=.o)
	$(CC) $(CFLAGS) main.c $(MODELS:=.o) -lm -o $@

# One run of xlac writes the object, the header and the list of files that it
# read, which for a SavedModel has those of its variables.
%.o %.h: %.pbtxt
	$(XLAC) $< -o $*.o --depfile $*.d

digits.o digits.h &: ../digits/model.pb
	$(XLAC) $< -o digits.o --depfile digits.d

-include $(MODELS:=.d)

.PHONY: clean
clean:
	rm -f program $(MODELS:=.o) $(MODELS:=.h) $(MODELS:=.d)
