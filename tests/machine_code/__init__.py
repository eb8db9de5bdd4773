"""Checks on the Arm and Xtensa machine code that known answers cannot make."""
