# The gateway's tests start a real broker, and make it a certificate.
TEST_PACKAGES += mosquitto:/usr/sbin/mosquitto openssl:openssl

.PHONY: bench-gateway
bench-gateway: runtime-cpython | build ## Measure how fast the gateway stores (BENCH_DIR= picks the disk)
	@PYTHONPATH="$$PYTHONPATH:tests" $(PYTHON) -m gateway.benchmark "$(or $(BENCH_DIR),build)"
