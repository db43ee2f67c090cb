#!/usr/bin/env bash
# run_tester.sh FOLDER ADAPTER PRECISION LEVEL: runs one of Netlib's testers on the adapter, and reads its verdicts.
set -euo pipefail
testers=$(realpath "$1") adapter=$(realpath "$2") precision=$3 level=$4
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Error exits call Fortran's XERBLA, which has no counterpart in cuBLAS.
touch input
[[ $level == 1 ]] || sed '/TO TEST ERROR EXITS/s/^T/F/' "$testers/${precision}blat$level.in" >input
sanitizer=$(ldd "$adapter" | awk '/libasan/ { print $3 }')
LD_PRELOAD="$sanitizer $adapter" ASAN_OPTIONS=detect_leaks=0 "$testers/xblat$level$precision" <input >output
cat ./*.out >>output 2>/dev/null || [[ $level == 1 ]]
cat output

if [[ $level == 1 ]]; then
    tested=$(grep -c 'Test of subprogram' output)
    passed=$(grep -c -- '- PASS -' output)
else
    tested=$(grep -c 'PUT F FOR NO TEST' input)
    passed=$(grep -c 'PASSED THE COMPUTATIONAL TESTS' output)
fi
echo "$passed of $tested routines passed"
[[ $passed == "$tested" ]]
