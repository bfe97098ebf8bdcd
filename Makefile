SETTINGS := BIRTHDAY DATA TABLE TARGET FEATURES EXCLUDE TASK QUICK DEMO SCHEDULER AUTHOR TITLE \
	ONLY STORED
PYTHON ?= python3

GIVEN := $(foreach name,$(.VARIABLES),$(if $(findstring command line,$(origin $(name))),$(name)))
UNKNOWN := $(filter-out $(SETTINGS) PYTHON,$(GIVEN))
ifneq ($(UNKNOWN),)
$(error Unknown setting $(UNKNOWN). The settings are $(SETTINGS))
endif
# Settings travel as flags do, and exactly as typed: neither make nor a shell expands them.
$(foreach name,$(filter $(SETTINGS),$(GIVEN)),$(eval unexport $(name)) \
	$(eval export STUMPS_TO_NETS_$(name) := $$(value $(name))))

.PHONY: help setup report test lab notebooks bench clean

help:
	@echo "make report     run the notebooks; write reports/index.html and reports/report.pdf"
	@echo "                QUICK=1 is a short run, ONLY='01 02' some notebooks, STORED=1 no run"
	@echo "make lab        open JupyterLab"
	@echo "make test       ruff, mypy, pytest and nbval"
	@echo "make notebooks  refresh the outputs stored in notebooks/"
	@echo "make bench      time each algorithm beside the libraries"
	@echo "make setup      create .venv (the other targets do this when needed)"
	@echo "make clean      remove the cache and the built report"
	@echo "Settings, as in 'make report QUICK=1': $(SETTINGS)"

report test lab notebooks bench clean: setup
	@.venv/bin/stumps-to-nets $@

setup: .venv/installed

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet uv
	.venv/bin/python -m uv pip install --quiet --compile-bytecode --python .venv/bin/python \
		-r requirements.lock -e .
	@touch $@
