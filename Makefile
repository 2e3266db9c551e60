# make toolchain [PRESET=core] [ARGS='--prefix ~/llvm']   install what is missing, then bootstrap
# make check                                               install what is missing, then test llboot
# make check SANITIZE=1                                    the same under AddressSanitizer and UBSan
# make, make install, make lint, make clean                llboot itself

VERSION = 0.1.0
BUILD = build
JOBS = $(shell nproc)

ifdef SANITIZE
BUILD = build/sanitized
EXTRA_FLAGS = -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -static-libasan -static-libubsan
EXTRA_SOURCES = tests/shim/sanitizers.c
endif

# These run straight after a clone, before the libraries that ./configure looks for are there.
ifneq ($(filter-out toolchain check lint clean distclean,$(or $(MAKECMDGOALS),all)),)
include build/config.mk
endif

SOURCES := $(sort $(wildcard src/*/*.c)) $(EXTRA_SOURCES)
DATA := $(sort $(shell find stages offload patches -type f))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/data_files.o
LIBRARY_OBJECTS := $(filter-out $(BUILD)/src/cli/main.o,$(OBJECTS))
UNIT_SOURCES := $(sort $(wildcard tests/unit/*.c))
UNIT_OBJECTS := $(UNIT_SOURCES:%.c=$(BUILD)/%.o)

WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef \
	-Wno-format-nonliteral -Wno-missing-field-initializers
PROJECT_FLAGS = -std=c11 -D_GNU_SOURCE -DLLBOOT_VERSION=\"$(VERSION)\" -Isrc $(LIBRARY_FLAGS)
COMPILE = $(CC) $(PROJECT_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(EXTRA_FLAGS) -MMD -MP
LINK = $(CC) -pthread $(CFLAGS) $(EXTRA_FLAGS) $(LDFLAGS)

.PHONY: all toolchain check lint install uninstall clean distclean print-flags
.DELETE_ON_ERROR:

all: $(BUILD)/llboot

build/config.mk:
	./configure

$(BUILD)/llboot: $(OBJECTS)
	$(LINK) -o $@ $^ $(LIBRARY_LINKS)

$(BUILD)/unit-tests: $(UNIT_OBJECTS) $(LIBRARY_OBJECTS)
	$(LINK) -o $@ $^ $(LIBRARY_LINKS) $$($(PKG_CONFIG) --libs cmocka)

$(BUILD)/fuzz-readers: $(BUILD)/tests/fuzz/fuzz_readers.o $(LIBRARY_OBJECTS)
	$(LINK) -o $@ $^ $(LIBRARY_LINKS)

$(BUILD)/%.o: %.c build/config.mk Makefile
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

# The folders are listed so that a file which was removed is noticed too.
$(BUILD)/data_files.c: tools/embed.sh $(DATA) $(sort $(dir $(DATA)))
	@mkdir -p $(@D)
	@tools/embed.sh $(DATA) >$@

$(BUILD)/data_files.o: $(BUILD)/data_files.c
	$(COMPILE) -c $< -o $@

toolchain:
	@tools/packages.sh llboot toolchain $(filter runtimes,$(PRESET))
	@$(MAKE) -s -j$(JOBS) all
	exec $(BUILD)/llboot build $(if $(PRESET),--preset $(PRESET)) $(ARGS)

check:
	@tools/packages.sh llboot toolchain runtimes check
	@$(MAKE) -s -j$(JOBS) all $(BUILD)/unit-tests
	@tests/run $(BUILD) $(TESTS)

lint:
	@tools/packages.sh llboot check lint
	@ci/lint.sh

install: all
	install -D -m 755 $(BUILD)/llboot "$(DESTDIR)$(prefix)/bin/llboot"

uninstall:
	rm -f "$(DESTDIR)$(prefix)/bin/llboot"

clean:
	rm -rf $(filter-out build/config.mk,$(wildcard build/*))

distclean:
	rm -rf build

print-flags:
	@echo $(PROJECT_FLAGS) $(WARNINGS)

-include $(OBJECTS:.o=.d) $(UNIT_OBJECTS:.o=.d)
