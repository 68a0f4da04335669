# The programs, the demo and the generated pages. They see only the library's public headers.
.PHONY: program demo docs check-docs

PROGRAM_PACKAGES := json-c sqlite3
MPI_PACKAGE ?= mpi-c
HAVE_MPI := $(shell $(PKG_CONFIG) --exists $(MPI_PACKAGE) && echo $(MPI_PACKAGE))
PROGRAM_FLAGS = -Isrc $(patsubst -I%,-isystem %,$(shell \
                $(PKG_CONFIG) --cflags $(PROGRAM_PACKAGES) openblas $(HAVE_MPI)))
PROGRAM_LIBS = $(shell $(PKG_CONFIG) --libs $(PROGRAM_PACKAGES)) $(LIB_LIBS) $(LDLIBS)

objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(sort $(wildcard $(1))))
COMMAND_OBJECTS := $(call objects_of,$(foreach part,cli commands io report search summary,src/$(part)/*.c)) \
                   $(BUILD)/obj/src/report/style.o

$(BUILD)/obj/src/%.o: PART_FLAGS = $(PROGRAM_FLAGS)

$(BUILD)/obj/src/report/style.o: src/report/style.css
	@mkdir -p $(@D)
	@{ echo 'const unsigned char report_style[] = {'; od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; \
	   echo '0};'; } | $(CC) $(CFLAGS) -x c -c - -o $@

$(BUILD)/cimbal: $(BUILD)/obj/src/main.o $(COMMAND_OBJECTS) $(BUILD)/libcimbal.a
	$(LINK) $^ $(PROGRAM_LIBS) -o $@

$(BUILD)/cimbal-mpi: $(call objects_of,src/mpi/*.c) $(COMMAND_OBJECTS) $(BUILD)/libcimbal.a
	$(LINK) $^ $(PROGRAM_LIBS) $(shell $(PKG_CONFIG) --libs $(MPI_PACKAGE)) -o $@

program: $(BUILD)/cimbal $(if $(HAVE_MPI),$(BUILD)/cimbal-mpi) ## cimbal, and cimbal-mpi where MPI is installed
all: program

# ---- The demo ----

$(BUILD)/demo/demo_data: $(BUILD)/obj/examples/demo_data.o
	@mkdir -p $(@D)
	$(LINK) $^ -lm -o $@

$(BUILD)/demo/transactions.csv: $(BUILD)/demo/demo_data
	$< > $@

$(BUILD)/demo/next_month.csv: $(BUILD)/demo/demo_data
	$< 20000 2 > $@

demo: $(BUILD)/cimbal $(BUILD)/demo/transactions.csv $(BUILD)/demo/next_month.csv ## search a generated table of payments, and test the model on new rows
	$(BUILD)/cimbal search $(BUILD)/demo/transactions.csv --target fraud \
	    --model $(BUILD)/demo/fraud.cim --report $(BUILD)/demo/report.html
	$(BUILD)/cimbal score $(BUILD)/demo/fraud.cim $(BUILD)/demo/next_month.csv
	@echo; echo 'Open $(BUILD)/demo/report.html in a browser to see the search.'

# ---- Generated pages ----

PROGRAM_PAGES := cimbal.1 options.md components.md
GENERATED_PAGES := $(PROGRAM_PAGES) api.md

$(BUILD)/manual/generate: $(call objects_of,src/manual/*.c) $(COMMAND_OBJECTS) $(BUILD)/libcimbal.a
	@mkdir -p $(@D)
	$(LINK) $^ $(PROGRAM_LIBS) -o $@

$(PROGRAM_PAGES:%=$(BUILD)/manual/%): $(BUILD)/manual/generate
	$< $(@F) > $@

$(BUILD)/manual/api.md: src/manual/api_reference.py include/cimbal/cimbal.h
	@mkdir -p $(@D)
	python3 $< < include/cimbal/cimbal.h > $@

docs: $(GENERATED_PAGES:%=$(BUILD)/manual/%) ## regenerate the man page and the reference pages
	cp $^ docs/

check-docs: $(GENERATED_PAGES:%=$(BUILD)/manual/%) ## fail if a generated page is stale
	@for page in $(GENERATED_PAGES); do \
	    diff -u docs/$$page $(BUILD)/manual/$$page || { echo "docs/$$page is stale: run make docs"; exit 1; }; \
	done

# ---- Tests that drive the programs ----

.PHONY: check-mpi check-report mpi-speed simulate-cluster report-picture
PROGRAM_SUITES := program program_rows study

$(call objects_of,$(PROGRAM_SUITES:%=tests/test_%.c) tests/program/*.c): TEST_FLAGS += $(PROGRAM_FLAGS)
$(PROGRAM_SUITES:%=$(BUILD)/tests/test_%): TEST_LIBS += $(shell $(PKG_CONFIG) --libs $(PROGRAM_PACKAGES))
$(PROGRAM_SUITES:%=check-%): | $(BUILD)/cimbal $(BUILD)/demo/demo_data $(BUILD)/tests/probes.so

$(BUILD)/tests/probes.so: tests/program/probes.c $(wildcard include/cimbal/*.h)
	@mkdir -p $(@D)
	$(LINK) $(BASE_FLAGS) -shared -fPIC $< -o $@

check-mpi: $(BUILD)/cimbal $(BUILD)/cimbal-mpi $(BUILD)/demo/demo_data ## test cimbal-mpi on loopback; needs Open MPI
	tests/program/mpi.sh $(BUILD)

mpi-speed: $(BUILD)/cimbal-mpi $(BUILD)/demo/demo_data ## time two MPI evaluators against one
	tests/program/mpi.sh $(BUILD) speed

check-report: $(BUILD)/cimbal $(BUILD)/demo/demo_data ## test the report in Chromium
	python3 tests/program/report.py $(BUILD)

report-picture: demo ## redraw docs/report.png from the demo's report
	python3 tests/program/report.py $(BUILD) docs/report.png

$(BUILD)/tests/simulate: $(call objects_of,tests/program/simulate.c src/mpi/scheduler.c) \
                         $(COMMAND_OBJECTS) $(BUILD)/libcimbal.a
	@mkdir -p $(@D)
	$(LINK) $^ $(PROGRAM_LIBS) -o $@

$(BUILD)/demo/trials.jsonl: $(BUILD)/cimbal $(BUILD)/demo/transactions.csv
	$< search $(word 2,$^) --trials 500 --window 128 --threads 1 --quiet --log $@ > /dev/null

TRIAL_LOG ?= $(BUILD)/demo/trials.jsonl
RANK0_MS ?= 1
simulate-cluster: $(BUILD)/tests/simulate $(TRIAL_LOG) ## replay the trial times of TRIAL_LOG through the MPI scheduler
	$^ $(RANK0_MS)
