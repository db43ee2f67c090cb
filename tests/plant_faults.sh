#!/usr/bin/env bash
# Plants one fault at a time in a copy of the kernels, and fails if the emulated tests do not notice.
set -euo pipefail
cd "$(dirname "$0")/.."
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
git ls-files --cached --others --exclude-standard | xargs cp --parents -t "$copy"
cd "$copy"
flags="-O1 -fsanitize=address"
cmake -G Ninja -B build -DCUBLASX_DEVICE=emulator -DCUBLASX_TESTS=ON -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_FLAGS="$flags" -DCMAKE_CXX_FLAGS="$flags" >/dev/null

tests_pass() {
    cmake --build build --target "test_$1" >build.log || {
        cat build.log >&2
        exit 2
    }
    CUBLASX_BACKEND=native "build/bin/test_$1" >/dev/null 2>&1
}

missed=0

# plant WHAT TEST FILE OLD NEW
plant() {
    local original
    original=$(<"kernels/$3")
    [[ $original == *"$4"* ]] || {
        echo "kernels/$3 no longer contains: $4" >&2
        exit 2
    }
    echo "${original/"$4"/"$5"}" >"kernels/$3"
    if tests_pass "$2"; then
        echo "MISSED: $1"
        missed=1
    else
        echo "caught: $1"
    fi
    echo "$original" >"kernels/$3"
}

for test in level1 gemv edges geam_trsm; do
    tests_pass $test
done
plant "the last element is dropped" level1 level1/sweep.cuh "offset < vectors.tail" "offset < vectors.tail - 1"
plant "an element past the end is written" level1 level1/sweep.cuh "offset < vectors.tail" "offset <= vectors.tail"
plant "a barrier is missing" level1 device/team.cuh "sync_block();" ""
plant "partial sums are left for the next call" level1 device/exchange.cuh "clear && w" "!clear && w"
plant "the previous kernel is not waited for" edges level1/update.cuh "wait_for_predecessor();" ""
plant "y is read although beta is 0" edges level2/gemv.cuh "is_zero(beta)" "false"
plant "fp8 saturates" edges device/elements.cuh "> 464.0F" "> 4640.0F"
plant "a neighbouring column's NaN leaks in" gemv level2/gemv_t.cuh ".masked(keep)" ""
plant "a pack reaches past the matrix" gemv level2/gemv_n.cuh "add_overhangs(sums);" ";"
plant "a cluster's sums are read too soon" gemv device/cluster.cuh "sync_cluster();" ""
plant "a transposed tile is read too soon" geam_trsm level3/geam_tile.cuh "sync_block();" ""
plant "alpha is left out of a solve" geam_trsm level3/trsm.cu "value = alpha * value;" "(void)value;"
exit $missed
