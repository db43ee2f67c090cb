#include "abi/lt/attributes.h"

#include <stdlib.h>
#include <string.h>

#include "report/report.h"

/* Programs copy descriptors as the largest of NVIDIA's opaque structs. */
enum { CREATED_BYTES = 256 };

bool cx_lt_is_a(const cx_descriptor_kind *kind, const char *function, const char *name, const void *descriptor) {
    if (descriptor && memcmp(descriptor, &kind->tag, sizeof kind->tag) == 0)
        return true;
    cx_fail(CUBLAS_STATUS_INVALID_VALUE, descriptor ? "%s: %s is not a %s that cublasx made" : "%s: %s, a %s, is NULL",
            function, name, kind->name);
    return false;
}

cublasStatus_t cx_lt_initialize(const cx_descriptor_kind *kind, const void *first_values, void *descriptor,
                                size_t room) {
    if (!descriptor)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: the place for it is NULL", kind->name);
    if (room < kind->bytes)
        return cx_fail(CUBLAS_STATUS_ALLOC_FAILED, "%s: it needs %zu bytes, and has %zu", kind->name, kind->bytes,
                       room);
    memcpy(descriptor, first_values, kind->bytes);
    memcpy(descriptor, &kind->tag, sizeof kind->tag);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cx_lt_create(const cx_descriptor_kind *kind, const void *first_values, void *created) {
    if (!created)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: the output pointer is NULL", kind->name);
    void *memory = calloc(1, CREATED_BYTES);
    memcpy(created, &memory, sizeof memory);
    return memory ? cx_lt_initialize(kind, first_values, memory, CREATED_BYTES)
                  : cx_fail(CUBLAS_STATUS_ALLOC_FAILED, "out of host memory");
}

cublasStatus_t cx_lt_destroy(void *descriptor) {
    free(descriptor);
    return CUBLAS_STATUS_SUCCESS;
}

static const cx_attribute *find(const cx_descriptor_kind *kind, const char *function, const void *descriptor,
                                unsigned number) {
    if (!cx_lt_is_a(kind, function, "the descriptor", descriptor))
        return nullptr;
    if (number < kind->attribute_count && kind->attributes[number].given_bytes)
        return &kind->attributes[number];
    cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: there is no attribute %u", kind->name, number);
    return nullptr;
}

static cublasStatus_t check_value(const cx_descriptor_kind *kind, unsigned number, const void *value, size_t bytes) {
    const unsigned wanted = kind->attributes[number].given_bytes;
    if (bytes != wanted)
        return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: attribute %u has %u bytes, but the size given is %zu",
                       kind->name, number, wanted, bytes);
    return value ? CUBLAS_STATUS_SUCCESS
                 : cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: the buffer for attribute %u is NULL", kind->name, number);
}

cublasStatus_t cx_lt_set(const cx_descriptor_kind *kind, void *descriptor, unsigned number, const void *value,
                         size_t bytes) {
    const cx_attribute *attribute = find(kind, "SetAttribute", descriptor, number);
    const cublasStatus_t status = attribute ? check_value(kind, number, value, bytes) : CUBLAS_STATUS_INVALID_VALUE;
    if (!attribute || status)
        return status;
    int16_t narrowed = 0;
    if (attribute->kept_bytes < bytes) {
        int32_t given = 0;
        memcpy(&given, value, sizeof given);
        narrowed = (int16_t)given;
        if (narrowed != given)
            return cx_fail(CUBLAS_STATUS_INVALID_VALUE, "%s: %d is no value of attribute %u", kind->name, given,
                           number);
        value = &narrowed;
    }
    memcpy((char *)descriptor + attribute->offset, value, attribute->kept_bytes);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cx_lt_get(const cx_descriptor_kind *kind, const void *descriptor, unsigned number, void *value,
                         size_t bytes, size_t *written) {
    const cx_attribute *attribute = find(kind, "GetAttribute", descriptor, number);
    if (!attribute)
        return CUBLAS_STATUS_INVALID_VALUE;
    const bool asks_size = bytes == 0 && written;
    const cublasStatus_t status = asks_size ? CUBLAS_STATUS_SUCCESS : check_value(kind, number, value, bytes);
    if (!status && written)
        *written = attribute->given_bytes;
    if (status || asks_size)
        return status;
    const char *kept = (const char *)descriptor + attribute->offset;
    int16_t narrowed = 0;
    if (attribute->kept_bytes < bytes)
        memcpy(&narrowed, kept, sizeof narrowed);
    memcpy(value, attribute->kept_bytes < bytes ? (const void *)&(int32_t){narrowed} : kept, bytes);
    return CUBLAS_STATUS_SUCCESS;
}
