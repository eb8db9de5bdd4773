#!/bin/sh
# Installs the Debian packages that are missing, and says so first.
# Usage: require.sh PACKAGE[:PROOF]...
# PROOF is a command or an absolute path. If it exists the package is not needed, wherever it
# came from. Without one, dpkg is asked.
set -eu

has() {
    command -v "$1" >/dev/null 2>&1
}

is_present() {
    case $1 in
    *:/*) test -e "${1#*:}" ;;
    *:*) (PATH=$PATH:/usr/sbin && has "${1#*:}") ;;
    # Without dpkg there is no way to tell, so the build gets its chance.
    *) ! has dpkg-query || dpkg-query -W -f '${Status}' "$1" 2>/dev/null | grep -q 'ok installed' ;;
    esac
}

find_missing() {
    missing=$(for need in "$@"; do is_present "$need" || echo "${need%%:*}"; done | sort -u | xargs)
    [ -n "$missing" ] || exit 0
}

stop() {
    echo "Missing system packages: $missing" >&2
    echo "$1" >&2
    exit 1
}

find_missing "$@"
has apt-get || stop "This system has no apt. Install its equivalents of these Debian packages."

# apt refuses to run twice at once, and a parallel job may be installing these very packages.
exec 9<"$0"
flock 9
find_missing "$@"

by_hand="As root, run: apt-get install --no-install-recommends $missing"
sudo=
if [ "$(id -u)" != 0 ]; then
    has sudo || stop "$by_hand"
    sudo=sudo
fi

echo "Installing system packages with ${sudo:+sudo }apt-get: $missing"
apt="$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600"
# One unreachable source fails the update, yet the packages may well be in the others.
$apt update || true
$apt install --yes --no-install-recommends $missing >/dev/null || stop "$by_hand"
