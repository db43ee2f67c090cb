/* Making rotations, for a kernel and the host alike. Every type is worked in double. */
#ifndef CUBLASX_GIVENS_H
#define CUBLASX_GIVENS_H

#include <float.h>
#include <math.h>

#include "kernels.h"

/* Far from overflow and underflow. */
CX_ON_BOTH bool cx_is_safe_square(double square) {
    return square > 0x1p-900 && square < 0x1p900;
}

/* hypot is slow, and few values need its care. */
CX_ON_BOTH double cx_length_of(double a, double b) {
    const double squares = a * a + b * b;
    return cx_is_safe_square(squares) ? sqrt(squares) : hypot(a, b);
}

typedef struct {
    double a[2], b[2], c, s[2];
} cx_givens;

CX_ON_BOTH void cx_make_real_givens(cx_givens *it) {
    const double a = it->a[0], b = it->b[0];
    const bool a_leads = fabs(a) > fabs(b);
    const double r = copysign(cx_length_of(a, b), a_leads ? a : b), c = b == 0 ? 1 : a / r, s = b == 0 ? 0 : b / r;
    it->a[0] = b == 0 ? a : r;
    it->b[0] = a_leads || b == 0 ? s : c != 0 ? r / a : 1;
    it->c = c;
    it->s[0] = s;
}

CX_ON_BOTH void cx_make_complex_givens(cx_givens *it) {
    double *a = it->a, *b = it->b, *s = it->s;
    const double size = cx_length_of(a[0], a[1]), norm = cx_length_of(size, cx_length_of(b[0], b[1]));
    if (size == 0) {
        it->c = norm == 0;
        s[0] = norm != 0;
        s[1] = 0;
        a[0] = b[0];
        a[1] = b[1];
        return;
    }
    const double re = a[0] / size, im = a[1] / size;
    it->c = size / norm;
    s[0] = re * (b[0] / norm) + im * (b[1] / norm);
    s[1] = im * (b[0] / norm) - re * (b[1] / norm);
    a[0] = re * norm;
    a[1] = im * norm;
}

/* A flag of 0 implies H's diagonal and one of 1 the rest; -1 implies nothing, and -2 is the identity. */
CX_ON_BOTH bool cx_rotm_stores(double flag, int element) {
    return flag != -2 && (flag < 0 || (flag == 0) == (element == 1 || element == 2));
}

/* Of H's elements, column by column, given the `stored` one. */
CX_ON_BOTH double cx_rotm_element(double flag, int element, double stored) {
    return cx_rotm_stores(flag, element) ? stored : element == 1 ? -1 : 1;
}

typedef struct {
    double d1, d2, x, y, flag, h[CX_ROTM_ELEMENTS];
} cx_modified_givens;

CX_ON_BOTH bool cx_is_tame_weight(double weight) {
    return fabs(weight) > 0x1p-24 && fabs(weight) < 0x1p24;
}

/* Tames a weight if that can be done, and returns the factor for its row of H. */
CX_ON_BOTH double cx_rescale_weight(double *weight) {
    double product = 1;
    while (!cx_is_tame_weight(*weight) && fabs(*weight) <= DBL_MAX && *weight != 0) {
        const double factor = fabs(*weight) > 1 ? 0x1p12 : 0x1p-12;
        *weight /= factor * factor;
        product *= factor;
    }
    return product;
}

/* Fills in all of H, unless the flag is -2. */
CX_ON_BOTH void cx_make_modified_givens(cx_modified_givens *it) {
    double *h = it->h;
    const double d1 = it->d1, d2 = it->d2, x = it->x, y = it->y, first = d1 * x, second = d2 * y;
    it->flag = -2;
    if (second == 0 && d1 >= 0)
        return;
    const bool x_leads = fabs(first * x) > fabs(second * y);
    h[0] = x_leads ? 1 : first / second;
    h[1] = x_leads ? -y / x : -1;
    h[2] = x_leads ? second / first : 1;
    h[3] = x_leads ? 1 : x / y;
    /* Their quotient is H's determinant, and need not wait for H's own divisions. */
    double top = first * x + second * y, bottom = x_leads ? first * x : second * y;
    if (!cx_is_safe_square(bottom))
        top = h[0] * h[3] - h[1] * h[2], bottom = 1;
    it->flag = -1;
    if (d1 < 0 || (x_leads ? top <= 0 : second * y < 0)) {
        h[0] = h[1] = h[2] = h[3] = it->d1 = it->d2 = it->x = 0;
        return;
    }
    it->d1 = (x_leads ? d1 : d2) * (bottom / top);
    it->d2 = (x_leads ? d2 : d1) * (bottom / top);
    it->x = (x_leads ? x : y) * (top / bottom);
    it->flag = !x_leads;
    if (cx_is_tame_weight(it->d1) && cx_is_tame_weight(it->d2))
        return;
    const double upper = cx_rescale_weight(&it->d1), lower = cx_rescale_weight(&it->d2);
    it->flag = upper == 1 && lower == 1 ? it->flag : -1;
    it->x *= upper, h[0] *= upper, h[2] *= upper, h[1] *= lower, h[3] *= lower;
}

/* Makes the rotation of a cx_rotation_params, by LOAD(address, index) and STORE(address, index, value) of reals. */
#define CX_MAKE_ROTATION(params, LOAD, STORE)                                                                          \
    do {                                                                                                               \
        void *const *at = (params).places;                                                                             \
        if ((params).is_modified) {                                                                                    \
            cx_modified_givens it = {LOAD(at[0], 0), LOAD(at[1], 0), LOAD(at[2], 0), LOAD(at[3], 0), 0, {}};           \
            cx_make_modified_givens(&it);                                                                              \
            STORE(at[0], 0, it.d1), STORE(at[1], 0, it.d2), STORE(at[2], 0, it.x), STORE(at[4], 0, it.flag);           \
            for (int e = 0; e < CX_ROTM_ELEMENTS; e++) {                                                               \
                if (cx_rotm_stores(it.flag, e))                                                                        \
                    STORE(at[4], 1 + e, it.h[e]);                                                                      \
            }                                                                                                          \
            break;                                                                                                     \
        }                                                                                                              \
        cx_givens it = {{LOAD(at[0], 0)}, {LOAD(at[1], 0)}, 0, {}};                                                    \
        if ((params).is_complex) {                                                                                     \
            it.a[1] = LOAD(at[0], 1), it.b[1] = LOAD(at[1], 1);                                                        \
            cx_make_complex_givens(&it);                                                                               \
            STORE(at[0], 1, it.a[1]), STORE(at[3], 1, it.s[1]);                                                        \
        } else {                                                                                                       \
            cx_make_real_givens(&it);                                                                                  \
            STORE(at[1], 0, it.b[0]);                                                                                  \
        }                                                                                                              \
        STORE(at[0], 0, it.a[0]), STORE(at[2], 0, it.c), STORE(at[3], 0, it.s[0]);                                     \
    } while (0)

#endif
