/* Making rotations, for a kernel and the host alike. Every type is worked in double, in an array of `values`. */
#ifndef CUBLASX_GIVENS_H
#define CUBLASX_GIVENS_H

#include <float.h>
#include <math.h>

#include "kernels.h"

/* hypot is slow, and few values need its care. */
CX_ON_BOTH double cx_length_of(double a, double b) {
    const double squares = a * a + b * b;
    return squares > 0x1p-900 && squares < 0x1p900 ? sqrt(squares) : hypot(a, b);
}

CX_ON_BOTH void cx_real_givens(double *values) {
    const double a = values[CX_ROTG_A], b = values[CX_ROTG_B];
    const bool a_leads = fabs(a) > fabs(b);
    const double r = copysign(cx_length_of(a, b), a_leads ? a : b), c = b == 0 ? 1 : a / r, s = b == 0 ? 0 : b / r;
    values[CX_ROTG_A] = b == 0 ? a : r;
    values[CX_ROTG_B] = a_leads || b == 0 ? s : c != 0 ? 1 / c : 1;
    values[CX_ROTG_C] = c;
    values[CX_ROTG_S] = s;
}

CX_ON_BOTH void cx_complex_givens(double *values) {
    double *a = values + CX_ROTG_A, *b = values + CX_ROTG_B, *s = values + CX_ROTG_S;
    const double size = cx_length_of(a[0], a[1]), norm = cx_length_of(size, cx_length_of(b[0], b[1]));
    if (size == 0) {
        values[CX_ROTG_C] = norm == 0;
        s[0] = norm != 0;
        s[1] = 0;
        a[0] = b[0];
        a[1] = b[1];
        return;
    }
    const double re = a[0] / size, im = a[1] / size;
    values[CX_ROTG_C] = size / norm;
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

/* Brings a weight between 2^-24 and 2^24, and scales its row of H, and x if that is given, to match. */
CX_ON_BOTH void cx_rescale_weight(double *weight, double *flag, double *row, double *x) {
    const double step = 4096;
    while (fabs(*weight) <= DBL_MAX && *weight != 0 &&
           (fabs(*weight) <= 1 / (step * step) || fabs(*weight) >= step * step)) {
        const double factor = fabs(*weight) > 1 ? step : 1 / step;
        *flag = -1;
        *weight /= factor * factor;
        row[0] *= factor;
        row[2] *= factor;
        if (x)
            *x *= factor;
    }
}

/* Fills in all of H, whatever the flag. */
CX_ON_BOTH void cx_modified_givens(double *values) {
    double *d1 = values + CX_ROTMG_D1, *d2 = values + CX_ROTMG_D2, *x = values + CX_ROTMG_X,
           *flag = values + CX_ROTMG_FLAG, *h = flag + 1;
    const double y = values[CX_ROTMG_Y], first = *d1 * *x, second = *d2 * y;
    *flag = -2;
    if (*d1 >= 0 && second == 0)
        return;
    const bool x_leads = fabs(first * *x) > fabs(second * y);
    h[0] = x_leads ? 1 : first / second;
    h[1] = x_leads ? -y / *x : -1;
    h[2] = x_leads ? second / first : 1;
    h[3] = x_leads ? 1 : *x / y;
    const double determinant = h[0] * h[3] - h[1] * h[2], weights[] = {*d1, *d2};
    if (*d1 < 0 || (x_leads ? determinant <= 0 : second * y < 0)) {
        *flag = -1;
        h[0] = h[1] = h[2] = h[3] = *d1 = *d2 = *x = 0;
        return;
    }
    *flag = !x_leads;
    *d1 = weights[!x_leads] / determinant;
    *d2 = weights[x_leads] / determinant;
    *x = (x_leads ? *x : y) * determinant;
    cx_rescale_weight(d1, flag, h, x);
    cx_rescale_weight(d2, flag, h + 1, NULL);
}

/* Reads the inputs into `values`, makes the rotation, and writes the outputs, by LOAD(address) and STORE(address,
 * value). */
#define CX_MAKE_ROTATION(params, LOAD, STORE)                                                                          \
    do {                                                                                                               \
        double values[CX_ROTATION_VALUES] = {0};                                                                       \
        for (int i = 0; i < CX_ROTATION_INPUTS; i++)                                                                   \
            values[i] = (params).places[i] ? LOAD((params).places[i]) : 0;                                             \
        (params).is_modified  ? cx_modified_givens(values)                                                             \
        : (params).is_complex ? cx_complex_givens(values)                                                              \
                              : cx_real_givens(values);                                                                \
        for (int i = 0; i < CX_ROTATION_VALUES; i++) {                                                                 \
            if ((params).places[i] && cx_rotation_writes(&(params), values, i))                                        \
                STORE((params).places[i], values[i]);                                                                  \
        }                                                                                                              \
    } while (0)

CX_ON_BOTH bool cx_rotation_writes(const cx_rotation_params *params, const double *values, int place) {
    if (!params->is_modified)
        return !params->is_complex || place < CX_ROTG_B || place >= CX_ROTG_C;
    return place != CX_ROTMG_Y &&
           (place <= CX_ROTMG_FLAG || cx_rotm_stores(values[CX_ROTMG_FLAG], place - CX_ROTMG_FLAG - 1));
}

#endif
