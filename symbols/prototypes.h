/* Declares the functions in the list's CX_SECTIONS whose signatures it has. */
#define CX_NATIVE(result, name, parameters, call) result name parameters;
#define CX_DECLARED(kind, name, parameters) CX_RESULT_##kind name parameters;
#include "expand.h"
