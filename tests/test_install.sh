#!/usr/bin/env bash
# Installs the build folder $1, moves the prefix, and builds and runs a copy of the examples against it.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cmake=${CMAKE:-cmake}
[[ ${FC:-} == *NOTFOUND ]] && unset FC

"$cmake" --install "$1" --prefix "$work/first" > /dev/null
mv "$work/first" "$work/prefix"
cp -r "$(dirname "$0")/../examples" "$work/program"
"$cmake" -S "$work/program" -B "$work/build" -DCMAKE_PREFIX_PATH="$work/prefix"
"$cmake" --build "$work/build"
for program in "$work"/build/example_* "$work/prefix/bin/outcrop info"; do
    $program
done

# Nothing but the C library and Outcrop itself is needed at run time.
needed=$(readelf -d "$work"/prefix/lib/*.so | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p' | sort -u)
if grep -Ev '^(ld-linux|lib(c|m|dl|pthread|outcrop|rocblas)\.so)' <<< "$needed"; then
    echo "The libraries above should not be needed." >&2
    exit 1
fi
ls "$work"/prefix/lib/{libamdhip64.so.7,librocblas.so.5,libhipblas.so.3,libhipsparse.so.4}
readelf --dyn-syms -W "$work/prefix/lib/libamdhip64.so.7" | grep 'hipGetDevicePropertiesR0600@@hip_6.0'
