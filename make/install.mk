# docs/install.md describes these targets and variables.
.PHONY: install install-library install-program uninstall dist

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
PKGCONFIGDIR ?= $(LIBDIR)/pkgconfig
INSTALL ?= install

HEADERS := $(wildcard include/cimbal/*.h)
TARBALL := $(BUILD)/cimbal-$(VERSION).tar.gz

# Written with ${prefix}, a path follows the installation when pkg-config is told that it moved.
from_prefix = $(patsubst $(PREFIX)/%,$${prefix}/%,$(1))

install-library: library ## install the libraries, the headers and cimbal.pc alone
	$(INSTALL) -d '$(DESTDIR)$(INCLUDEDIR)/cimbal' '$(DESTDIR)$(LIBDIR)' '$(DESTDIR)$(PKGCONFIGDIR)'
	$(INSTALL) -m 644 $(HEADERS) '$(DESTDIR)$(INCLUDEDIR)/cimbal'
	$(INSTALL) -m 644 $(BUILD)/libcimbal.a $(BUILD)/libcimbal.so.$(VERSION) '$(DESTDIR)$(LIBDIR)'
	ln -sf libcimbal.so.$(VERSION) '$(DESTDIR)$(LIBDIR)/$(SONAME)'
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libcimbal.so'
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(call from_prefix,$(LIBDIR))|' \
	    -e 's|@INCLUDEDIR@|$(call from_prefix,$(INCLUDEDIR))|' -e 's|@VERSION@|$(VERSION)|' \
	    -e 's|@PACKAGES@|$(LIB_PACKAGES)|' -e 's|@LIBS@|$(STATIC_LIBS)|' \
	    pkgconfig/cimbal.pc.in > '$(DESTDIR)$(PKGCONFIGDIR)/cimbal.pc'
	chmod 644 '$(DESTDIR)$(PKGCONFIGDIR)/cimbal.pc'

install-program: all
	$(INSTALL) -d '$(DESTDIR)$(BINDIR)' '$(DESTDIR)$(MANDIR)/man1'
	$(INSTALL) $(BUILD)/cimbal $$(ls $(BUILD)/cimbal-mpi 2>/dev/null) '$(DESTDIR)$(BINDIR)'
	$(INSTALL) -m 644 docs/cimbal.1 '$(DESTDIR)$(MANDIR)/man1'

install: install-library install-program ## install everything under PREFIX

uninstall: ## remove what was installed under PREFIX
	rm -f $(foreach name,cimbal cimbal-mpi,'$(DESTDIR)$(BINDIR)/$(name)') \
	    $(foreach name,$(notdir $(HEADERS)),'$(DESTDIR)$(INCLUDEDIR)/cimbal/$(name)') \
	    $(foreach name,libcimbal.a libcimbal.so $(SONAME) libcimbal.so.$(VERSION),'$(DESTDIR)$(LIBDIR)/$(name)') \
	    '$(DESTDIR)$(PKGCONFIGDIR)/cimbal.pc' '$(DESTDIR)$(MANDIR)/man1/cimbal.1'
	! test -d '$(DESTDIR)$(INCLUDEDIR)/cimbal' || \
	    rmdir --ignore-fail-on-non-empty '$(DESTDIR)$(INCLUDEDIR)/cimbal'

dist: ## pack the last commit as a tarball in the build folder
	@mkdir -p $(BUILD)
	git archive --prefix=cimbal-$(VERSION)/ -o $(TARBALL) HEAD
