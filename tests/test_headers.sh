#!/usr/bin/env bash
# Usage: test_headers.sh BUILD. Each public header has to compile alone and without warnings, as C99 and as C++17.
set -euo pipefail
folders=("$(dirname "$0")/../include" "$1/generated/include")
flags=("${folders[@]/#/-I}" -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -fsyntax-only)

for header in $(find "${folders[@]}" -name '*.h' ! -name hip_templates.h -printf '%P\n'); do
    program="#include <$header>"$'\nint main(void) { return 0; }'
    "${CC:-cc}" -std=c99 "${flags[@]}" -xc - <<< "$program"
    "${CXX:-c++}" -std=c++17 "${flags[@]}" -xc++ - <<< "$program"
done
