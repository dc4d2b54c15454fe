#!/usr/bin/env bash
# Usage: run.sh ADAPTER FOLDER [LEVELS [PRECISIONS]]
# Runs Netlib's BLAS testers, which FOLDER holds with their inputs, on rocBLAS. Their tests of XERBLA are switched off,
# since rocBLAS has statuses instead.
set -euo pipefail
adapter=$(realpath "$1") folder=$(realpath "$2")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

for level in ${3:-1 2 3}; do
    for precision in ${4:-s d c z}; do
        tester=$folder/xblat$level$precision input=$folder/${precision}blat$level.in
        ((level > 1)) || input=/dev/null
        sed '/ERROR EXITS/s/^T/F/' "$input" | LD_PRELOAD=$adapter "$tester" > log.out
        echo "xblat$level$precision: $(cat ./*.out | grep -c 'PASSED\|- PASS -') routines pass; $(grep ' calls went' log.out)"
        if grep -E 'FAIL|FATAL|SUSPECT|ABANDONED|^0 calls' ./*.out; then exit 1; fi

        # What the adapter lacks would go to the reference BLAS. rocBLAS has no dsdot.
        if comm -23 <(nm -Dju "$tester" | grep '^[a-z0-9]*_$' | sort) <(nm -Dj "$adapter" | sort) | grep -v 'dsdot\|lsame'; then
            echo "The adapter lacks the routines above." >&2
            exit 1
        fi
        rm ./*.out
    done
done
