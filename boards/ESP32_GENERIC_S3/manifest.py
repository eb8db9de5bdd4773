# What the stock board freezes, and the sensor link. MicroPython's build defines these functions.
# ruff: noqa: F821
include("$(PORT_DIR)/boards/manifest.py")
package("ascon_link", base_path="../../modules")
