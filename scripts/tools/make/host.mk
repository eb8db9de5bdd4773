# The host package, installed in .venv so that it runs from this checkout.

HOST_PACKAGE := modules/ascon.abi3.so
HOST_SOURCES := pyproject.toml setup.py \
	$(wildcard $(addsuffix /*.[ch],native/cpython native/ascon/core native/ascon/backend))
PYTHON_HEADER = $$($(PYTHON) -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h

FAST_TEST_BUILDS += $(HOST_PACKAGE)
TEST_PACKAGES += git:git

.PHONY: host runtime-cpython
host: $(HOST_PACKAGE) ## Put `import ascon` and the ascon command into .venv
runtime-cpython: $(HOST_PACKAGE)

$(HOST_PACKAGE): $(HOST_SOURCES) $(VENV)
	@$(call require,$(HOST_PACKAGES) python3-dev:$(PYTHON_HEADER))
	@echo "Building the CPython module and installing the ascon command into .venv"
	@flock build/venv.lock $(PYTHON) -m pip install --quiet --disable-pip-version-check \
		--no-build-isolation --no-deps --editable .
	@touch $@
