/* There is one algorithm, which chooses its kernel at each call. All that can be set in it is whether k may be split.
 */
#include <stdatomic.h>

#include "abi/lt/lt.h"
#include "report/report.h"

enum { ALGORITHM_ID = 0 };

/* Every flag that cuBLASLt defines for an operation, an accumulator or an input; we may use any. */
#define IMPLEMENTATIONS UINT64_C(0xff0f0f)

typedef struct {
    uint16_t tag, inner_shape, cluster_shape;
    int32_t id, splits;
    uint32_t reduction_scheme, tile, swizzling, custom_option, stages;
} algorithm_settings;

#define SETTING(name, member, given) [CUBLASLT_ALGO_CONFIG_##name] = CX_ATTRIBUTE(algorithm_settings, member, given)
static const cx_attribute settings[] = {
    SETTING(ID, id, int32_t),
    SETTING(TILE_ID, tile, int32_t),
    SETTING(SPLITK_NUM, splits, int32_t),
    SETTING(REDUCTION_SCHEME, reduction_scheme, int32_t),
    SETTING(CTA_SWIZZLING, swizzling, int32_t),
    SETTING(CUSTOM_OPTION, custom_option, int32_t),
    SETTING(STAGES_ID, stages, int32_t),
    SETTING(INNER_SHAPE_ID, inner_shape, int16_t),
    SETTING(CLUSTER_SHAPE_ID, cluster_shape, int16_t),
};
const cx_descriptor_kind cx_lt_algorithms =
    CX_DESCRIPTOR_KIND("matmul algorithm", 0xc741, algorithm_settings, settings);

typedef struct {
    uint16_t tag;
    uint32_t no, yes, schemes, pointer_modes, epilogues, alignment;
    uint64_t implementations;
} capabilities;

#define CAPABILITY(name, member, given) [CUBLASLT_ALGO_CAP_##name] = CX_ATTRIBUTE(capabilities, member, given)
static const cx_attribute capability_attributes[] = {
    CAPABILITY(SPLITK_SUPPORT, no, int32_t),
    CAPABILITY(REDUCTION_SCHEME_MASK, schemes, int32_t),
    CAPABILITY(CTA_SWIZZLING_SUPPORT, no, int32_t),
    CAPABILITY(STRIDED_BATCH_SUPPORT, yes, int32_t),
    CAPABILITY(OUT_OF_PLACE_RESULT_SUPPORT, yes, int32_t),
    CAPABILITY(UPLO_SUPPORT, no, int32_t),
    CAPABILITY(CUSTOM_OPTION_MAX, no, int32_t),
    CAPABILITY(CUSTOM_MEMORY_ORDER, no, int32_t),
    CAPABILITY(POINTER_MODE_MASK, pointer_modes, int32_t),
    CAPABILITY(EPILOGUE_MASK, epilogues, int32_t),
    CAPABILITY(LD_NEGATIVE, no, int32_t),
    CAPABILITY(NUMERICAL_IMPL_FLAGS, implementations, int64_t),
    CAPABILITY(MIN_ALIGNMENT_A_BYTES, alignment, int32_t),
    CAPABILITY(MIN_ALIGNMENT_B_BYTES, alignment, int32_t),
    CAPABILITY(MIN_ALIGNMENT_C_BYTES, alignment, int32_t),
    CAPABILITY(MIN_ALIGNMENT_D_BYTES, alignment, int32_t),
    CAPABILITY(POINTER_ARRAY_BATCH_SUPPORT, yes, int32_t),
    CAPABILITY(FLOATING_POINT_EMULATION_SUPPORT, no, int32_t),
};

cublasStatus_t cx_lt_get_capability(const cublasLtMatmulAlgo_t *algorithm, unsigned number, void *value, size_t bytes,
                                    size_t *written) {
    static const cx_descriptor_kind kind =
        CX_DESCRIPTOR_KIND("matmul algorithm's capabilities", 0, capabilities, capability_attributes);
    static const capabilities ours = {.yes = 1,
                                      .schemes = CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE,
                                      .pointer_modes =
                                          CUBLASLT_POINTER_MODE_MASK_HOST | CUBLASLT_POINTER_MODE_MASK_DEVICE,
                                      .epilogues = 2 * CUBLASLT_EPILOGUE_BGRADB - 1,
                                      .alignment = 1,
                                      .implementations = IMPLEMENTATIONS};
    if (!cx_lt_is_a(&cx_lt_algorithms, "cublasLtMatmulAlgoCapGetAttribute", "the algorithm", algorithm))
        return CUBLAS_STATUS_INVALID_VALUE;
    if (number != CUBLASLT_ALGO_CAP_TILE_IDS && number != CUBLASLT_ALGO_CAP_STAGES_IDS)
        return cx_lt_get(&kind, &ours, number, value, bytes, written);
    if (written)
        *written = 0; /* both lists are empty */
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t make_algorithm(bool may_split, cublasLtMatmulAlgo_t *algorithm) {
    const algorithm_settings first = {.id = ALGORITHM_ID,
                                      .splits = 1,
                                      .reduction_scheme = may_split ? CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE
                                                                    : CUBLASLT_REDUCTION_SCHEME_NONE};
    return cx_lt_initialize(&cx_lt_algorithms, &first, algorithm, sizeof *algorithm);
}

cublasStatus_t cx_lt_read_algorithm(cx_call *call, const cublasLtMatmulAlgo_t *algorithm) {
    if (!algorithm)
        return CUBLAS_STATUS_SUCCESS;
    if (!cx_lt_is_a(&cx_lt_algorithms, call->routine, "the algorithm", algorithm))
        return CUBLAS_STATUS_INVALID_VALUE;
    algorithm_settings given;
    memcpy(&given, algorithm, sizeof given);
    call->keeps_k_whole = given.reduction_scheme == CUBLASLT_REDUCTION_SCHEME_NONE;
    if (given.id != ALGORITHM_ID || given.splits > 1 || given.tile || given.swizzling || given.custom_option ||
        given.stages || given.inner_shape || given.cluster_shape ||
        (!call->keeps_k_whole && given.reduction_scheme != CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE))
        return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED,
                       "%s: cublasx chooses its own tiles and splits; an algorithm can set only a reduction scheme of "
                       "NONE or COMPUTE_TYPE",
                       call->routine);
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t check_room(const char *function, int most, const void *results, int *count) {
    if (count)
        *count = 0;
    return most > 0 && results && count
               ? CUBLAS_STATUS_SUCCESS
               : cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: %s", function,
                         most > 0 ? "an output pointer is NULL" : "the count requested is not positive");
}

static void describe_run(cublasLtMatmulHeuristicResult_t *result) {
    result->workspaceSize = 0;
    result->state = CUBLAS_STATUS_SUCCESS;
    result->wavesCount = 1;
}

cublasStatus_t cx_lt_choose_algorithms(const cx_lt_descriptors *given, const void *preference, int most,
                                       cublasLtMatmulHeuristicResult_t *results, int *count) {
    cx_call call = {.routine = "cublasLtMatmulAlgoGetHeuristic"};
    cx_matmul_problem problem;
    cublasStatus_t status = check_room(call.routine, most, results, count);
    if (!status)
        status = cx_lt_read_matmul(given, &call, &problem);
    if (status)
        return status;
    if (!cx_lt_is_a(&cx_lt_preferences, call.routine, "the preference", preference))
        return CUBLAS_STATUS_INVALID_VALUE;
    const cx_lt_preference *wanted = preference;
    const char *lacking = (unsigned)wanted->search_mode > CUBLASLT_SEARCH_LIMITED_BY_ALGO_ID ? "SEARCH_MODE"
                          : ~wanted->implementations & IMPLEMENTATIONS                       ? "IMPL_MASK"
                          : wanted->most_waves > 0 && wanted->most_waves < 1                 ? "MAX_WAVES_COUNT"
                                                                                             : nullptr;
    if (lacking)
        return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED, "%s: cublasx has no algorithm for the preference's %s",
                       call.routine, lacking);
    for (int i = 0; i < most; i++)
        results[i] = (cublasLtMatmulHeuristicResult_t){.state = CUBLAS_STATUS_NOT_SUPPORTED};
    describe_run(results);
    *count = 1;
    return make_algorithm(wanted->reduction_schemes & CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE, &results->algo);
}

cublasStatus_t cx_lt_check_algorithm(const cx_lt_descriptors *given, const cublasLtMatmulAlgo_t *algorithm,
                                     cublasLtMatmulHeuristicResult_t *result) {
    cx_call call = {.routine = "cublasLtMatmulAlgoCheck"};
    cx_matmul_problem problem;
    if (!algorithm || !result)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: the %s is NULL", call.routine,
                       algorithm ? "result" : "algorithm");
    describe_run(result);
    const cublasStatus_t status = cx_lt_read_matmul(given, &call, &problem);
    return result->state = status ? status : cx_lt_read_algorithm(&call, algorithm);
}

static cublasStatus_t check_types(const char *function, cublasLtHandle_t handle, cx_lt_types types) {
    cx_matmul_problem problem = {.a.type = types.matrices[CX_LT_A],
                                 .b.type = types.matrices[CX_LT_B],
                                 .c.type = types.matrices[CX_LT_C],
                                 .d.type = types.matrices[CX_LT_D],
                                 .scalar_type = types.scale};
    const cublasStatus_t status = cx_lt_check_handle(function, handle);
    return status ? status : cx_check_matmul_types(&(cx_call){.routine = function}, &problem, (int)types.compute);
}

cublasStatus_t cx_lt_list_algorithms(cublasLtHandle_t handle, cx_lt_types types, int most, int *ids, int *count) {
    const char *function = "cublasLtMatmulAlgoGetIds";
    cublasStatus_t status = check_room(function, most, ids, count);
    if (!status)
        status = check_types(function, handle, types);
    if (!status)
        ids[(*count)++] = ALGORITHM_ID;
    return status;
}

cublasStatus_t cx_lt_initialize_algorithm(cublasLtHandle_t handle, cx_lt_types types, int id,
                                          cublasLtMatmulAlgo_t *algorithm) {
    const char *function = "cublasLtMatmulAlgoInit";
    const cublasStatus_t status = check_types(function, handle, types);
    if (!status && id != ALGORITHM_ID)
        return cx_fail(CUBLAS_STATUS_NOT_SUPPORTED, "%s: the id is %d, but cublasx has only algorithm %d", function, id,
                       ALGORITHM_ID);
    return status ? status : make_algorithm(false, algorithm);
}

/* Nothing is cached, since choosing costs next to nothing. The number is only kept. */
static atomic_size_t cache_capacity = 8192;

cublasStatus_t cx_lt_get_cache_capacity(size_t *capacity) {
    if (!capacity)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "cublasLtHeuristicsCacheGetCapacity: capacity is NULL");
    *capacity = cache_capacity;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cx_lt_set_cache_capacity(size_t capacity) {
    cache_capacity = capacity;
    return CUBLAS_STATUS_SUCCESS;
}
