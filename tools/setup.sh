#!/usr/bin/env bash
# Usage: tools/setup.sh FOLDER (build | test) -- COMMAND...
# Runs a command with all that building, or testing, needs. On Debian and its relatives, missing packages are unpacked
# into FOLDER, which needs no root and changes nothing outside it. The C compiler and CMake have to be installed.
set -euo pipefail
mkdir -p "$1"
folder=$(cd "$1" && pwd) purpose=$2
shift 3
root=$folder/root

use_unpacked_packages() {
    local triplet libraries
    triplet=$(uname -m)-linux-gnu
    libraries=$root/usr/lib/$triplet:$root/lib/$triplet:$root/usr/lib/$triplet/blas:$root/usr/lib/$triplet/lapack
    export PATH=$root/usr/bin:$PATH CMAKE_PREFIX_PATH=$root/usr${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
    export LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    if [[ -x $root/usr/bin/gfortran && -z ${FC:-} && -x /usr/bin/gcc ]]; then # the rest of GCC is Debian's
        local gcc_folder
        gcc_folder=$(dirname "$(/usr/bin/gcc -print-libgcc-file-name)")
        export COMPILER_PATH=$gcc_folder LIBRARY_PATH=$gcc_folder:$libraries${LIBRARY_PATH:+:$LIBRARY_PATH}
    fi
}

has() { command -v "$1" > /dev/null; }
has_header() { echo "#include <$1>" | ${CC:-cc} -I"$root/usr/include" -E - &> /dev/null; }
has_library() { compgen -G "$root/usr/lib/*/$1/lib$1.so" > /dev/null || [[ $(${CC:-cc} -print-file-name="lib$1.so") == /* ]]; }
has_testers() { compgen -G "$root/usr/lib/*/blas/xblat1s" > /dev/null || compgen -G "/usr/lib/*/blas/xblat1s" > /dev/null; }

missing_packages() {
    has ninja || echo ninja-build
    python3 -c 'import tomllib' &> /dev/null || echo python3
    if [[ $purpose == test ]]; then
        has pkg-config || echo pkgconf
        has_header cmocka.h || echo libcmocka-dev
        has_header suitesparse/cs.h || has_header cs.h || echo libsuitesparse-dev
        has_library blas || echo libblas-dev
        has_library lapack || echo liblapack-dev
        has_testers || ! has apt-get || echo libblas-test
    fi
}

# apt works out the dependencies that are not installed, with lists and a cache of its own.
unpack() {
    echo "Unpacking $* into $root" >&2
    mkdir -p "$folder"/{lists,archives}/partial "$root"
    local apt=(apt-get -qq -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder" -o Debug::NoLocking=1
        -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update && "${apt[@]}" install --download-only --no-install-recommends --yes "$@" || return
    for package in "$folder"/archives/*.deb; do
        dpkg-deb --extract "$package" "$root" && rm "$package" || return
    done
    # A link to a library that was installed already has to point outside the folder.
    find "$root/usr/lib" -name '*.so' -xtype l | while read -r link; do
        local target
        target=$(realpath -m "$link")
        if [[ -e ${target#"$root"} ]]; then ln -sf "${target#"$root"}" "$link"; fi
    done
    use_unpacked_packages
}

if ! has "${CC:-cc}" || ! has_header stdio.h || ! has cmake; then
    echo "Install GCC 16 (or Clang 22), the C library's headers and CMake 4.4." >&2
    exit 1
fi

[[ ! -d $root ]] || use_unpacked_packages
mapfile -t missing < <(missing_packages)
if ((${#missing[@]})); then
    has apt-get || { echo "Install your system's equivalents of these Debian packages: ${missing[*]}" >&2; exit 1; }
    unpack "${missing[@]}"
fi
if ! has "${FC:-gfortran}" && has apt-get && [[ ! -e $folder/no-gfortran ]]; then
    unpack gfortran || { echo "Going on without gfortran" >&2; touch "$folder/no-gfortran"; }
fi
exec "$@"
