#!/usr/bin/env bash
# usage: plant_faults.sh EMULATED_BUILD
# Plants one fault at a time in a copy of the kernels, and fails if the emulated tests do not notice. Each trial compiles
# one file, and links it with the rest of the build.
set -euo pipefail
source=$(realpath "$(dirname "$0")/..")
cd "$1"
trials=$(mktemp -d)
trap 'rm -rf "$trials"' EXIT

command_for() { ninja -t commands -s "$1"; }

# build_library FOLDER UNIT: our library in FOLDER, with UNIT compiled from FOLDER/kernels.
build_library() {
    local object=kernels/CMakeFiles/cublasx_kernels.dir/$2.o compile link
    compile=$(command_for "$object")
    compile=${compile//"$object"/$1/planted.o}
    sh -c "${compile//"$source/kernels"/$1/kernels} -w"
    link=$(command_for lib/libcublasx.so)
    link=${link/" $object"/}
    # It comes first, since the linker keeps the first copy of a template.
    sh -c "${link/-o lib\/libcublasx.so/-o $1/libcublasx.so $1/planted.o}"
}

# try OUTCOME WHAT TEST UNIT FILE OLD NEW: fails unless TEST has that outcome once NEW stands for OLD in FILE.
try() {
    local folder text outcome=passes
    folder=$(mktemp -d -p "$trials")
    cp -r "$source/kernels" "$folder"
    ln -s "$source"/{include,tests} "$folder"
    text=$(<"$folder/kernels/$5")
    [[ $text == *"$6"* ]] || {
        echo "kernels/$5 no longer contains: $6" >&2
        return 1
    }
    echo "${text/"$6"/"$7"}" >"$folder/kernels/$5"
    build_library "$folder" "$4"
    { LD_LIBRARY_PATH=$folder CUBLASX_BACKEND=native CMOCKA_TEST_ABORT=1 "bin/test_$3"; } &>/dev/null || outcome=fails
    echo "test_$3 $outcome when $2"
    [[ $outcome == "$1" ]] || {
        echo "WRONG: it should not." >&2
        return 1
    }
}

started=()
start() {
    while (($(jobs -r | wc -l) >= $(nproc))); do sleep 0.2; done
    try "$@" &
    started+=($!)
}
plant() { start fails "$@"; }

for test in level1 gemv edges geam_trsm; do
    start passes "nothing is planted" $test level3/ones.cu level3/ones.cu "" ""
done
plant "the last element is dropped" level1 level1/scal.cu level1/sweep.cuh "offset < vectors.tail" "offset < vectors.tail - 1"
plant "an element past the end is written" level1 level1/scal.cu level1/sweep.cuh "offset < vectors.tail" "offset <= vectors.tail"
plant "a barrier is missing" level1 level1/dot.cu device/team.cuh "sync_block();" ""
plant "partial sums are left for the next call" level1 level1/dot.cu device/exchange.cuh "clear && w" "!clear && w"
plant "the previous kernel is not waited for" edges level1/scal.cu level1/update.cuh "wait_for_predecessor();" ""
plant "y is read although beta is 0" edges level2/gemv_n.cu level2/gemv.cuh "is_zero(beta)" "false"
plant "fp8 saturates" edges level1/scal.cu device/elements.cuh "> 464.0F" "> 4640.0F"
plant "a neighbouring column's NaN leaks in" gemv level2/gemv_t.cu level2/gemv_t.cuh ".masked(keep)" ""
plant "a pack reaches past the matrix" gemv level2/gemv_n.cu level2/gemv_n.cuh "add_overhangs(sums);" ";"
plant "a cluster's sums are read too soon" gemv level2/gemv_n.cu device/cluster.cuh "sync_cluster();" ""
plant "a transposed tile is read too soon" geam_trsm level3/geam.cu level3/geam_tile.cuh "sync_block();" ""
plant "alpha is left out of a solve" geam_trsm level3/trsm.cu level3/trsm.cu "value = alpha * value;" "(void)value;"

status=0
for trial in "${started[@]}"; do wait "$trial" || status=1; done
exit $status
