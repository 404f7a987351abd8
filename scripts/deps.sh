#!/bin/sh
# deps.sh check: name the packages that the build lacks. deps.sh install [PACKAGE...]: install
# what the build and the tests lack, and any further packages named.
set -eu

# Each entry is HEADER:PACKAGE.
libraries="stdio.h:libc6-dev csv.h:libcsv-dev libxml/parser.h:libxml2-dev sqlite3.h:libsqlite3-dev
archive.h:libarchive-dev jansson.h:libjansson-dev zlib.h:zlib1g-dev
libiberty/demangle.h:libiberty-dev"
for_tests="libcmocka-dev python3"

check() {
    missing=""
    command -v pkg-config >/dev/null || missing=" pkg-config"
    if command -v "${CC%% *}" >/dev/null; then
        flags=$(pkg-config --cflags libxml-2.0 2>/dev/null || true)
        for library in $libraries; do
            # shellcheck disable=SC2086 # both hold several words
            echo "#include <${library%:*}>" | $CC $flags -E - >/dev/null 2>&1 ||
                missing="$missing ${library#*:}"
        done
    else
        missing="$missing gcc"
    fi
    [ -z "$missing" ] && return
    echo "missing packages:$missing; run 'make deps' on Debian or Ubuntu, or install them" >&2
    exit 1
}

install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "'make deps' needs apt-get; install your system's equivalents of: $*" >&2
        exit 1
    fi
    missing=""
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -z "$missing" ] && return
    as_root=""
    [ "$(id -u)" -eq 0 ] || as_root=sudo
    echo "installing:$missing"
    $as_root apt-get update -qq
    # shellcheck disable=SC2086 # a list of packages
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
}

CC=${CC:-cc}
case ${1:-} in
check) check ;;
install)
    shift
    for library in $libraries; do set -- "$@" "${library#*:}"; done
    # shellcheck disable=SC2086 # a list of packages
    install_missing gcc pkg-config $for_tests "$@"
    ;;
*)
    echo "usage: $0 check | install [PACKAGE...]" >&2
    exit 2
    ;;
esac
