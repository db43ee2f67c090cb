// Compiled, never run: the list's declarations after NVIDIA's, so that any that differs is an error.
#include "cublasx/signatures.h"
#include <cublasLt.h>
#include <cublas_v2.h>

extern "C" {
#include "prototypes.h"
}
