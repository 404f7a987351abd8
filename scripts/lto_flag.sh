#!/bin/sh
# Prints the flag for link-time optimisation if $CC, $AR and the linker all take it.
set -eu

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
echo 'int main(void) { return 0; }' >"$work/main.c"
if {
    $CC -flto=auto -c -o "$work/main.o" "$work/main.c" &&
        $AR rcs "$work/main.a" "$work/main.o" &&
        $CC -flto=auto -o "$work/main" "$work/main.a"
} >/dev/null 2>&1; then
    echo -flto=auto
fi
