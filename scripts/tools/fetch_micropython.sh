#!/bin/sh
# Puts the pinned MicroPython source, verified, in the folder given: from this machine's Debian
# mirror, or else from the upstream tag. Both are the same tree, without its git submodules.
set -eu

version=1.25.0
archive=pool/main/m/micropython/micropython_$version+ds.orig.tar.xz
archive_sha256=7b25be99a502f070b2de81dafc08da7051d992325d6e67daa9045a918fffdbea
upstream=https://github.com/micropython/micropython.git
tag_commit=f498a16c7db6d4b2de200b3e0856528dfe0613c3

destination=$1
require=$(dirname "$0")/require.sh
[ ! -e "$destination/py/mkenv.mk" ] || exit 0

# The tree appears at its destination only when it is whole.
scratch=$(mktemp -d "$destination.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

from_debian() {
    mirrors=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 2>/dev/null |
        grep -E '/debian/?$' | sort -u)
    for mirror in $mirrors; do
        # apt's own downloader knows the machine's proxies and transports.
        /usr/lib/apt/apt-helper -qq -o APT::Sandbox::User="$(id -un)" download-file \
            "${mirror%/}/$archive" "$scratch/source.tar.xz" >/dev/null || continue
        if echo "$archive_sha256  $scratch/source.tar.xz" | sha256sum --check --status; then
            "$require" xz-utils:xz && mkdir "$scratch/tree" &&
                tar -xf "$scratch/source.tar.xz" -C "$scratch/tree" --strip-components=1 --no-same-owner
            return
        fi
        echo "The archive from $mirror has the wrong SHA-256; not using it." >&2
        rm "$scratch/source.tar.xz"
    done
    return 1
}

from_upstream() {
    echo "No Debian mirror gave it; trying $upstream"
    rm -rf "$scratch/tree"
    "$require" git:git ca-certificates &&
        git -c advice.detachedHead=false clone --quiet --depth 1 --branch "v$version" \
            "$upstream" "$scratch/tree" || return 1
    [ "$(git -C "$scratch/tree" rev-parse HEAD)" != $tag_commit ] || return 0
    echo "The upstream tag v$version is not commit $tag_commit; not using it." >&2
    return 1
}

echo "Fetching MicroPython $version into $destination"
if ! from_debian && ! from_upstream; then
    echo "Could not get MicroPython $version. Set MICROPY_DIR to a source tree of your own." >&2
    exit 1
fi
rm -rf "$destination"
mv "$scratch/tree" "$destination"
