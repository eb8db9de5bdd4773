#!/bin/bash
# usage: toolchain.sh DIRECTORY
#
# Makes DIRECTORY/bin/xtensa-elf-{gcc,objdump,...}, which build code that runs on the ESP32, the
# S2, the S3 and `qemu-xtensa -cpu dc233c`. It writes nothing outside DIRECTORY and needs no root.
#
# They call Espressif's compiler if it is on PATH and XTENSA_COMPILER is not "debian". Otherwise
# they call Debian 13's ESP8266 compiler, retargeted by the core description in core.c.
set -euo pipefail

SUITE=trixie
KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg
# Debian drops a package when it rebuilds it, so these pin the upstream version, and apt checks
# the files against the archive's signature.
COMPILER=('gcc-xtensa-lx106=13.3.0-*' 'binutils-xtensa-lx106=2.44-*'
    'picolibc-xtensa-lx106-elf=1.8.10-*')
LIBRARIES=(libc6 libgcc-s1 libgmp10 libisl23 libmpc3 libmpfr6 libstdc++6 libzstd1 zlib1g)
CORE_SHA256='fbf8991fce20c6842d22d9db2240db4a6028df650910782c99dbc920c071225f  core-isa.h
c258f098905b38d11e7bf8362901ea8336087ec6216002297d904efa235c882f  xtensa-modules.c.inc'
TOOLS=(ar as ld nm objcopy objdump ranlib readelf size strip)

here=$(dirname "$(realpath "$0")")
top=$(realpath -m "${1:?usage: toolchain.sh DIRECTORY}")
root=$top/root
work=$top/download

fail() {
    echo "error: $*" >&2
    exit 1
}

# write_script FILE COMMAND...
write_script() {
    local file=$1
    shift
    printf '#!/bin/sh\nexec %s "$@"\n' "${*@Q}" >"$file"
    chmod +x "$file"
}

# wrap NAME COMMAND...
wrap() {
    write_script "$top/bin/xtensa-elf-$1" "${@:2}"
}

use_espressif() {
    local prefix=${1%gcc} tool
    for tool in "${TOOLS[@]}"; do
        wrap "$tool" "$prefix$tool"
    done
    # The S2 has no zero-overhead loops.
    wrap gcc "${prefix}gcc" -fno-branch-count-reg
}

debian_mirror() {
    # shellcheck disable=SC2016 # apt expands it
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Identifier: Packages' | sed -n 1p
}

# apt with lists and sources of its own, so that the system's stay as they are.
private_apt() {
    apt-get -qq -o "Dir::State=$work" -o "Dir::State::status=$work/status" -o "Dir::Cache=$work" \
        -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::Etc::Preferences=/dev/null -o Dir::Etc::PreferencesParts=/dev/null \
        -o APT::Default-Release= -o Acquire::Languages=none -o "APT::Sandbox::User=$(id -un)" "$@"
}

download() {
    local mirror
    command -v apt-get >/dev/null ||
        fail "put Espressif's xtensa-esp32-elf-gcc on PATH, or use Debian 12 or 13"
    mirror=$(debian_mirror)
    [ -n "$mirror" ] || fail "apt knows no Debian mirror: run apt-get update, or put" \
        "Espressif's xtensa-esp32-elf-gcc on PATH"
    mkdir -p lists/partial archives/partial
    touch status
    printf "%s [signed-by=$KEYRING target=Packages,Sources] %s $SUITE main\n" \
        deb "$mirror" deb-src "$mirror" >sources.list
    private_apt update --error-on=any
    private_apt download "${COMPILER[@]}" "${LIBRARIES[@]}"
    private_apt source --download-only --tar-only qemu >/dev/null
}

unpack() {
    local package
    mkdir -p "$root"
    for package in "$work"/*.deb; do
        dpkg-deb --fsys-tarfile "$package" | tar -xC "$root" --exclude={share,gconv,release} \
            --exclude={cc1plus,d21,'*-lto-dump','*-[cg]++','*-gdc'}
    done
}

# Starts each program through the loader and libraries unpacked beside it, since Debian 12's libc
# is too old. patchelf would do, but Debian 13's breaks cc1.
use_unpacked_libraries() {
    local loader programs program
    loader=$(find "$root" -type f -name 'ld-linux*' -print -quit)
    programs=$(find "$root" -type f -executable -not -name '*.so*')
    while read -r program; do
        mv "$program" "$program.elf"
        write_script "$program" "$loader" --library-path "${loader%/*}" --argv0 "$program" \
            "$program.elf"
    done <<<"$programs"
}

build_core_description() {
    local headers=$work/core
    mkdir -p "$headers/qemu"
    tar -xf "$work"/qemu_*.orig.tar.* -C "$headers" --transform 's,.*/,,' --wildcards \
        '*/target/xtensa/core-dc233c/*' '*/target/xtensa/xtensa-isa-internal.h' \
        '*/include/hw/xtensa/xtensa-isa.h'
    (cd "$headers" && sha256sum --check --quiet <<<"$CORE_SHA256")
    touch "$headers/qemu/osdep.h" # included by qemu's tables; core.c has what they need
    cp "$root"/usr/lib/gcc/xtensa-lx106-elf/*/plugin/include/xtensa-dynconfig.h "$headers"
    cc -shared -fPIC -I"$headers" -o "$top/core.so" "$here/core.c"
}

use_debian() {
    local prefix=$root/usr/bin/xtensa-lx106-elf- target=$root/usr/lib/xtensa-lx106-elf tool
    local with_core=(env "XTENSA_GNU_CONFIG=$top/core.so")
    mkdir -p "$work"
    (
        cd "$work"
        download
    )
    unpack
    use_unpacked_libraries
    build_core_description
    for tool in "${TOOLS[@]}"; do
        wrap "$tool" "${with_core[@]}" "$prefix$tool"
    done
    # Only picolibc's headers are of use. Link with -nostdlib: the libraries have the other ABI.
    wrap gcc "${with_core[@]}" "${prefix}gcc" -B "$target/bin/" -idirafter "$target/include"
    rm -rf "$work"
}

rm -rf "$root" "$work" "${top:?}/bin"
mkdir -p "$top/bin"
if [ "${XTENSA_COMPILER-}" != debian ] && espressif=$(command -v xtensa-esp32-elf-gcc); then
    use_espressif "$espressif"
else
    use_debian
fi
"$top/bin/xtensa-elf-gcc" -x c -c -o "$top/empty.o" /dev/null
rm "$top/empty.o"
echo "Xtensa compiler: $("$top/bin/xtensa-elf-gcc" --version | sed -n 1p)"
