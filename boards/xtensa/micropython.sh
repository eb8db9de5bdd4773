#!/bin/sh
# Copied into a build's folder as `micropython`, where it runs the image beside it.
exec qemu-xtensa -cpu dc233c "${0%/*}/firmware.elf" "$@"
