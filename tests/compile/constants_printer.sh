#!/usr/bin/env bash
# Writes a C program that prints each constant that we declare and what each of NVIDIA's short names stands for.
set -euo pipefail
cat <<'END'
#include <cublasLt.h>
#include <cublas_v2.h>
#define TEXT(name) #name
#define NAME(name) puts(TEXT(name));
#define CONSTANT(name) printf(#name " %d\n", name);
int main(void) {
END
grep -o -h -E '\bCUBLAS(LT)?_\w+' "$SOURCE/include/cublasx/own_types.h" "$SOURCE"/symbols/*_constants.def | sed 's/.*/CONSTANT(&)/'
# NVIDIA's header also has names for _64 forms of rotg and rotmg, which do not exist.
sed -n '/rotm\?g_64/d; s/^#define \(cublas\w*\) .*/NAME(\1)/p' "$CUDA/cublas_v2.h"
echo 'CONSTANT((int)sizeof(cublasLtMatmulHeuristicResult_t)) }'
