#!/usr/bin/env bash
# Runs the suite $1, and fails if a function listed in symbols/ is not exported, or an exported one is never called.
set -euo pipefail
trace=$(mktemp)
trap 'rm "$trace"' EXIT
OUTCROP_TEST_TRACE=9 "$1" 9> "$trace"

report() { if grep .; then echo "The functions above are $1." >&2 && exit 1; fi; }
for library in rocblas hipblas hipsparse; do
    exported=$(nm -Dj --defined-only "$(dirname "$1")/../lib/lib$library.so" | grep "^$library" | sort)
    report "not exported" < <(sort "$(dirname "$0")/symbols/$library.txt" | comm -23 - <(echo "$exported"))
    report "never called" < <(nm -Dju "$1" | sort -u - "$trace" | comm -13 - <(echo "$exported"))
done
