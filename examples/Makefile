# Builds the examples against an installed cimbal. `make STATIC=1` links every library statically.

CFLAGS ?= -O2 -Wall -Wextra
CIMBAL_FLAGS := $(shell pkg-config --cflags cimbal)
CIMBAL_LIBS := $(if $(STATIC),-static) $(shell pkg-config $(if $(STATIC),--static) --libs cimbal)

PROGRAMS := $(basename $(wildcard *.c))
PLUGINS := $(patsubst %.c,%.so,$(wildcard plugins/*.c))

.PHONY: all clean
all: $(PROGRAMS) $(PLUGINS)

%: %.c
	$(CC) $(CFLAGS) $(CIMBAL_FLAGS) $(LDFLAGS) $< $(CIMBAL_LIBS) -lm -pthread -o $@

%.so: %.c
	$(CC) -shared -fPIC $(CFLAGS) $(CIMBAL_FLAGS) $(LDFLAGS) $< -lm -o $@

clean:
	rm -f $(PROGRAMS) $(PLUGINS)
