#!/usr/bin/env bash
# Packs the build folder $1, and builds and runs a copy of the examples against each package, away from its own prefix.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cmake=${CMAKE:-cmake}
[[ ${FC:-} == *NOTFOUND ]] && unset FC
cp -r "$(dirname "$0")/../examples" "$work/program"
pack() { "${CPACK:-cpack}" --config "$1/CPackConfig.cmake" -G "$2" -B "$work/packed" > /dev/null; }

pack "$1" TGZ
prefix=$work/prefix
mkdir "$prefix"
tar -xf "$work"/packed/*.tar.gz -C "$prefix" --strip-components=1
"$cmake" -S "$work/program" -B "$work/build" -DCMAKE_PREFIX_PATH="$prefix"
"$cmake" --build "$work/build"
for program in "$work"/build/example_* "$prefix/bin/outcrop info"; do
    $program
done

refuse() { if grep "${@:2}"; then echo "$1" >&2 && exit 1; fi; }
refuse "The libraries above should not be needed." -Ev '^(ld-linux|lib(c|m|dl|pthread|outcrop|rocblas)\.so)' \
    < <(readelf -d "$prefix"/lib/*.so | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p')
refuse "The files above should not be installed." -Ev '^(cmake|pkgconfig|lib.*\.(a|so.*))$' < <(ls "$prefix/lib")
ls "$prefix"/lib/{libamdhip64.so.7,librocblas.so.5,libhipblas.so.3,libhipsparse.so.4}
readelf --dyn-syms -W "$prefix/lib/libamdhip64.so.7" | grep 'hipGetDevicePropertiesR0600@@hip_6.0'

if command -v dpkg-deb > /dev/null; then
    pack "$1" DEB
    dpkg-deb --extract "$work"/packed/*.deb "$work/root"
    prefix=$work/root/opt/outcrop
else
    echo "Skipping the .deb: there is no dpkg-deb."
fi
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
cd "$work"
"${CC:-cc}" program/headline.c $(pkg-config --cflags --libs hipblas rocblas hipsparse) -lm -o plain_c
./plain_c
if [[ -e $PKG_CONFIG_PATH/hipfort.pc ]]; then
    "${FC:-gfortran}" program/headline.f90 $(pkg-config --cflags --libs hipfort) -o plain_fortran
    ./plain_fortran
fi
