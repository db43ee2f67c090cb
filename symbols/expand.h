/* Expands cublas.def. Define the row macros that you need, then include this file, which undefines them again.
 *
 *   CX_NATIVE(result, name, (parameters), call)     we serve it, by evaluating `call`
 *   CX_VERSIONED(result, name, (parameters), call)  the same, and `call` reads `major`, the version the caller expects
 *   CX_FOREIGN(result, name, (parameters))          only NVIDIA's library serves it
 *   CX_ALIAS(name, target)                          another name for `target`
 *
 * A CX_SIZED(name, (parameters), call) row arrives as two CX_NATIVE rows: `name`, where CX_INDEX is int, and name_64.
 * Left undefined, CX_VERSIONED acts as CX_NATIVE, that as CX_FOREIGN, and that and CX_ALIAS as CX_NAME(name). */

#ifndef CX_NAME
#define CX_NAME(name)
#endif
#ifndef CX_ALIAS
#define CX_ALIAS(name, target) CX_NAME(name)
#endif
#ifndef CX_FOREIGN
#define CX_FOREIGN(result, name, parameters) CX_NAME(name)
#endif
#ifndef CX_NATIVE
#define CX_NATIVE(result, name, parameters, call) CX_FOREIGN(result, name, parameters)
#endif
#ifndef CX_VERSIONED
#define CX_VERSIONED CX_NATIVE
#endif

#define CX_INDEX int
#define CX_SIZED(name, parameters, call) CX_NATIVE(cublasStatus_t, name, parameters, call)
#define CX_FIRST_PASS
#include "cublas.def"
#undef CX_FIRST_PASS
#undef CX_INDEX
#undef CX_SIZED

#define CX_INDEX int64_t
#define CX_SIZED(name, parameters, call) CX_NATIVE(cublasStatus_t, name##_64, parameters, call)
#include "cublas.def"
#undef CX_INDEX
#undef CX_SIZED

#undef CX_NAME
#undef CX_ALIAS
#undef CX_FOREIGN
#undef CX_NATIVE
#undef CX_VERSIONED
