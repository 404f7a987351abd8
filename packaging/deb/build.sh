#!/bin/sh
# build.sh VERSION WORK OUTPUT: make a Debian package in the folder OUTPUT of what `make deb`
# installed under WORK/debian/cprofconv, which is where dpkg's tools look for it.
set -eu
umask 022

version=$1 output=$(realpath "$3") control=$(realpath "$(dirname "$0")/control")
cd "$2"
root=debian/cprofconv
program=$root/usr/bin/cprofconv

cp "$control" debian/control
cat >debian/changelog <<END
cprofconv ($version) unstable; urgency=medium

  * Release $version.

 -- $(sed -n 's/^Maintainer: //p' debian/control)  $(date -u -R -d "@$SOURCE_DATE_EPOCH")
END

if "$program" --version | grep -q 'with live mode'; then
    section=non-free/devel
    live="Live mode is built in. It needs NVIDIA's driver, and ncu for the counters."
else
    section=devel
    live="This build has no live mode and holds nothing of CUDA."
fi

strip --strip-unneeded --remove-section=.comment --remove-section=.note "$program"
gzip -9n "$root/usr/share/man/man1/cprofconv.1"
gzip -9n <debian/changelog >"$root/usr/share/doc/cprofconv/changelog.gz"

mkdir "$root/DEBIAN"
(cd "$root" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums)
dpkg-shlibdeps "$program"
dpkg-gencontrol -P"$root" -DSection="$section" -Vlive:Description="$live"

chmod -R u=rwX,go=rX,a-s "$root"
find "$root" -exec touch -h -d "@$SOURCE_DATE_EPOCH" {} +
package=$output/cprofconv_${version}_$(dpkg --print-architecture).deb
dpkg-deb --root-owner-group -Zxz --build "$root" "$package" >/dev/null
echo "wrote $package"
