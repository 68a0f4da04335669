LIB_PACKAGES := lapacke openblas zlib
LIB_INCLUDES := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIB_PACKAGES)))
LIB_FLAGS := -Ilib -fPIC -fvisibility=hidden $(LIB_INCLUDES)
LIB_LIBS = -lsvm $(shell $(PKG_CONFIG) --libs $(LIB_PACKAGES)) -ldl -lm -pthread
# A static libsvm needs the C++ runtime.
STATIC_LIBS := -lsvm -lstdc++ -ldl -lm -pthread

LIB_SOURCES := $(sort $(wildcard lib/*/*.c lib/*/*/*.c))
LIB_OBJECTS := $(LIB_SOURCES:%.c=$(BUILD)/obj/%.o)

# Vector kernels are compiled again for each wider instruction set; see lib/base/cpu.h.
ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
SIMD_SOURCES := $(filter %.simd.c,$(LIB_SOURCES))
LIB_OBJECTS += $(foreach set,avx2 avx512,$(SIMD_SOURCES:%.c=$(BUILD)/obj/%.$(set).o))
endif
AVX2_FLAGS := -mavx2 -mbmi -mbmi2 -mpopcnt

$(BUILD)/obj/lib/%.o: PART_FLAGS = $(LIB_FLAGS)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE)

$(BUILD)/obj/%.avx2.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -DSIMD_AVX2 $(AVX2_FLAGS)

$(BUILD)/obj/%.avx512.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -DSIMD_AVX512 $(AVX2_FLAGS) -mavx512f -mavx512vl -mavx512bw -mavx512dq

# One object with its inner names made local, so that they cannot clash with a host's.
$(BUILD)/libcimbal.a: $(LIB_OBJECTS)
	$(LD) -r $^ -o $(BUILD)/obj/cimbal.o
	$(OBJCOPY) --localize-hidden $(BUILD)/obj/cimbal.o
	$(AR) rcsD $@ $(BUILD)/obj/cimbal.o

$(BUILD)/libcimbal.so.$(VERSION): $(LIB_OBJECTS) lib/cimbal.map
	$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,--version-script=lib/cimbal.map \
	    $(LIB_OBJECTS) $(LIB_LIBS) $(LDLIBS) -o $@

$(BUILD)/libcimbal.so: $(BUILD)/libcimbal.so.$(VERSION)
	ln -sf $(<F) $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

library: $(BUILD)/libcimbal.a $(BUILD)/libcimbal.so ## the static and shared libraries alone
