/* The end of iamax and iamin, for the kernels and the host alike. */
#ifndef CUBLASX_IAMAX_H
#define CUBLASX_IAMAX_H

#include "kernels.h"

/* An element's size, negated in iamin, and its place from 1. Place 0 is no element. */
typedef struct {
    double key, place;
} cx_candidate_element;

CX_ON_BOTH bool cx_beats(cx_candidate_element one, cx_candidate_element other) {
    return one.place != 0 &&
           (other.place == 0 || one.key > other.key || (one.key == other.key && one.place < other.place));
}

/* If every element was NaN, the first stands. */
CX_ON_BOTH void cx_store_place(void *result, int type, cx_candidate_element best) {
    const int64_t place = best.place != 0 ? (int64_t)best.place : 1;
    if (type == CUDA_R_32I)
        *(int32_t *)result = (int32_t)place;
    else
        *(int64_t *)result = place;
}

#endif
