# make toolchain [PRESET=core] [ARGS='--prefix ~/llvm']   install what is missing, then bootstrap
# make check                                               install what is missing, then test llboot
# make check SANITIZE=1                                    the same under AddressSanitizer and UBSan
# make bench [QUICK=1] [FULL=1] [ARGS=...]                 time llboot against plain CMake and Ninja
# make, make install, make lint, make clean                llboot itself
# make static, make dist, make deb                         llboot for other machines, in build/

VERSION = 0.1.0
BUILD = build
JOBS = $(shell nproc)

ifdef SANITIZE
BUILD = build/sanitized
EXTRA_FLAGS = -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -static-libasan -static-libubsan
EXTRA_SOURCES = tests/shim/sanitizers.c
endif

# These run straight after a clone, before the libraries that ./configure looks for are there.
ifneq ($(filter-out toolchain check bench lint dist clean distclean,$(or $(MAKECMDGOALS),all)),)
include build/config.mk
endif

SOURCES := $(sort $(wildcard src/*/*.c src/*/*/*.c)) $(EXTRA_SOURCES)
DATA := $(sort $(shell find stages offload patches share -type f))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/data_files.o
LIBRARY_OBJECTS := $(filter-out $(BUILD)/src/cli/main.o,$(OBJECTS))
UNIT_SOURCES := $(sort $(wildcard tests/unit/*.c))
UNIT_OBJECTS := $(UNIT_SOURCES:%.c=$(BUILD)/%.o)

WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wundef \
	-Wno-format-nonliteral -Wno-missing-field-initializers
PROJECT_FLAGS = -std=c11 -D_GNU_SOURCE -DLLBOOT_VERSION=\"$(VERSION)\" -Isrc $(LIBRARY_FLAGS)
COMPILE = $(CC) $(PROJECT_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(EXTRA_FLAGS) -MMD -MP
LINK = $(CC) -pthread $(CFLAGS) $(EXTRA_FLAGS) $(LDFLAGS)

.PHONY: all toolchain check bench lint install uninstall static dist deb clean distclean print-flags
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
	@$(if $(filter runtimes minimal ci,$(PRESET)),:,tools/packages.sh boost || echo 'The build goes on without BOLT, more slowly.')
	@$(MAKE) -s -j$(JOBS) all
	exec $(BUILD)/llboot build $(if $(PRESET),--preset $(PRESET)) $(ARGS)

check:
	@tools/packages.sh llboot toolchain runtimes check
	@$(MAKE) -s -j$(JOBS) all $(BUILD)/unit-tests build/modules
	@tests/run $(BUILD) $(TESTS)

# Debian does not install Environment Modules beside Lmod, and the tests use both.
build/modules:
	rm -rf $@.new && mkdir -p $@.new
	cd $@.new && apt-get download -qq environment-modules 2>&1 && dpkg -x ./*.deb .
	mv $@.new $@

# A glibc of 2018 to build on. Without it, one test is skipped.
build/old-root:
	micromamba create -q -y -p "$(CURDIR)/$@" -c conda-forge sysroot_linux-64=2.28 zlib zstd-static libffi

bench:
	@tools/packages.sh llboot toolchain runtimes
	@$(MAKE) -s -j$(JOBS) all
	ci/bench.py $(if $(QUICK),--quick) $(if $(FULL),--full) $(if $(SUITES),--suites) $(ARGS)

lint:
	@tools/packages.sh llboot check lint
	@ci/lint.sh

# Each is KIND:PATH, for `llboot generate KIND`.
GENERATED = man:share/man/man1/llboot.1 bash:share/bash-completion/completions/llboot \
	zsh:share/zsh/site-functions/_llboot schema:share/llboot/recipe.schema.json
MANUAL = README.md CHANGELOG.md LICENSE $(wildcard docs/*)
ROOT = $(DESTDIR)$(prefix)

install: all
	install -D -m 755 $(BUILD)/llboot "$(ROOT)/bin/llboot"
	for pair in $(GENERATED); do $(BUILD)/llboot generate "$${pair%%:*}" >$(BUILD)/generated && \
		install -D -m 644 $(BUILD)/generated "$(ROOT)/$${pair#*:}" || exit; done
	for file in $(MANUAL); do install -D -m 644 "$$file" "$(ROOT)/share/doc/llboot/$$file" || exit; done

uninstall:
	for pair in :bin/llboot $(GENERATED) $(MANUAL:%=:share/doc/llboot/%); do rm -f "$(ROOT)/$${pair#*:}"; done
	for folder in share/llboot share/doc/llboot/docs share/doc/llboot; do \
		rmdir "$(ROOT)/$$folder" 2>/dev/null || true; done

static: $(BUILD)/llboot-static

# libxml2 may bring ICU, which is C++. yajl's archive has a name of its own.
$(BUILD)/llboot-static: $(OBJECTS)
	@tools/packages.sh static
	$(LINK) -static -s -o $@ $^ $$($(PKG_CONFIG) --static --libs $(LIBRARIES) | sed s/-lyajl/-lyajl_s/) -lstdc++ -lm

dist:
	@mkdir -p build
	git archive --prefix=llboot-$(VERSION)/ -o build/llboot-$(VERSION).tar.gz HEAD

deb: all
	@tools/packages.sh deb
	@tools/deb.sh $(VERSION)

clean:
	rm -rf $(filter-out build/config.mk,$(wildcard build/*))

distclean:
	rm -rf build

print-flags:
	@echo $(PROJECT_FLAGS) $(WARNINGS)

-include $(OBJECTS:.o=.d) $(UNIT_OBJECTS:.o=.d)
