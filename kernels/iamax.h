/* The end of iamax and iamin, for the kernels and the host alike. */
#ifndef CUBLASX_IAMAX_H
#define CUBLASX_IAMAX_H

#include "kernels.h"

/* The better element has the greater key, or with an equal one the greater earliness, which is CX_PLACES less its place
 * from 1. All zeros is no element. Whole numbers compare sooner than doubles do. */
constexpr uint64_t CX_PLACES = UINT64_C(1) << 62;
typedef struct {
    uint64_t key, earliness;
} cx_candidate_element;

CX_ON_BOTH bool cx_beats(cx_candidate_element one, cx_candidate_element other) {
    return one.key > other.key || (one.key == other.key && one.earliness > other.earliness);
}

/* If every element was NaN, the first stands. */
CX_ON_BOTH void cx_store_place(void *result, unsigned type, cx_candidate_element best) {
    const int64_t place = best.earliness ? (int64_t)(CX_PLACES - best.earliness) : 1;
    if (type == CUDA_R_32I)
        *(int32_t *)result = (int32_t)place;
    else
        *(int64_t *)result = place;
}

#endif
