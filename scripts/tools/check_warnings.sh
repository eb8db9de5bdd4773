#!/bin/sh
# Compiles all of native/ with warnings as errors, after the unix port has been built.
# Usage: check_warnings.sh PYTHON MICROPY_DIR COMPILER [FLAG]...
set -eu
python=$1 micropython=$2
shift 2

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Some warnings come only from the optimiser, so this is more than a syntax check.
compiler="$* -O2 -Wall -Wextra -Werror -isystem $micropython -c -o $scratch/discarded.o"
compile() {
    flags=$1
    shift
    for source in "$@"; do $compiler $flags "$source"; done
}

compile "-std=c99 -Wpedantic" native/ascon/core/*.c native/ascon/backend/*.c

bindings=$(ls native/ascon/binding/*.c native/baselines/*.c)
compile "-std=gnu99 -isystem $micropython/ports/unix -isystem build/unix -I boards/unix" \
    $(echo "$bindings" | grep -v natmod.c) boards/unix/*.c

$python "$micropython/tools/mpy_ld.py" --preprocess -o "$scratch/qstrs.h" \
    $bindings native/ascon/binding/*.h
compile "-std=c99 -DASCON_NATMOD -DMICROPY_ENABLE_DYNRUNTIME -DNO_QSTR -I $scratch
    -DMP_CONFIGFILE=<qstrs.h>" $(echo "$bindings" | grep -v builtin.c)

# CPython has only the full profile.
case $* in *minimal*) exit 0 ;; esac
compile "-isystem $($python -c 'import sysconfig; print(sysconfig.get_path("include"))')" \
    native/cpython/*.c
