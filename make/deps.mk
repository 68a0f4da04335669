# System packages, for Debian and Ubuntu.
.PHONY: deps deps-library deps-ci

LIBRARY_DEPS := gcc libc6-dev binutils pkg-config libopenblas-dev liblapacke-dev libsvm-dev \
                libxxhash-dev zlib1g-dev
PROGRAM_DEPS := libjson-c-dev libsqlite3-dev
CHECK_DEPS := check g++ gfortran cmake python3 locales
CI_DEPS := git clang libclang-rt-dev clang-format clang-tidy abigail-tools \
           libopenmpi-dev openmpi-bin iproute2 chromium

AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive

# A machine that has every package needs neither the network nor a password.
define install_packages
@missing=$$(for name in $(1); do \
    dpkg-query -W -f '$${db:Status-Abbrev}' $$name 2>/dev/null | grep -q '^.i' || echo $$name; \
done); \
if [ -n "$$missing" ]; then \
    echo Installing $$missing; \
    $(AS_ROOT) apt-get update -qq && \
    $(AS_ROOT) apt-get install -y -qq --no-install-recommends $$missing; \
fi
endef

deps: ## install what the library, the program and `make check` need (Debian, Ubuntu)
	$(call install_packages,$(LIBRARY_DEPS) $(PROGRAM_DEPS) $(CHECK_DEPS))

deps-library: ## install what the library alone needs
	$(call install_packages,$(LIBRARY_DEPS))

deps-ci: ## install all that .ci/run needs
	$(call install_packages,$(LIBRARY_DEPS) $(PROGRAM_DEPS) $(CHECK_DEPS) $(CI_DEPS))
