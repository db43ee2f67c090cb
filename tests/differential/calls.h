/* Makes drawn calls through cuBLAS's names, on any library that has them. */
#ifndef CUBLASX_TESTS_CALLS_H
#define CUBLASX_TESTS_CALLS_H

#include "differential/draws.h"
#include "vendor/lt_functions.h"

typedef struct {
    cx_cublas_functions blas;
    cx_lt_functions lt;
    cublasHandle_t handle;
} library;

/* From what dlopen gave for the two libraries, or ours for NULL. */
void open_library(library *on, void *cublas, void *cublas_lt);

/* The address of each region's items, from the last to the first. */
typedef void *item_addresses[REGIONS][ITEMS];
void list_items(const drawn_call *drawn, char *slot_on_device, item_addresses addresses);

typedef struct {
    char *on_host, *on_device;
    item_addresses *addresses; /* on the device */
} call_memory;

typedef struct {
    cublasStatus_t status;
    int info; /* of a factorisation */
} outcome;

outcome call_library(const library *on, const drawn_call *drawn, call_memory memory);

#endif
