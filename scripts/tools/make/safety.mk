# The checks in tests/safety/.

FUZZ_PACKAGES := clang:clang libclang-rt-dev
TEST_PACKAGES += $(FUZZ_PACKAGES) $(UNIX_32_PACKAGES) llvm:llvm-cov valgrind:valgrind

.PHONY: fuzz
fuzz: export FUZZ_SECONDS ?= 60
fuzz: $(VENV) ## Fuzz the core for FUZZ_SECONDS=60, and the parsers with many more examples
	@$(call require,$(FUZZ_PACKAGES))
	@$(MAKE) $(FAST_TEST_BUILDS)
	$(PYTEST) -m fuzz --hypothesis-profile=long --timeout=0 -rP $(PYTEST_ARGS)
