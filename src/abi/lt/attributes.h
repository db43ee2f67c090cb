/* Getting and setting the members of a descriptor by their numbers. */
#ifndef CUBLASX_LT_ATTRIBUTES_H
#define CUBLASX_LT_ATTRIBUTES_H

#include "cublasx.h"

/* A member may be narrower than the caller's value, so that a descriptor fits in the room that every release gives. */
typedef struct {
    uint8_t offset, kept_bytes, given_bytes;
} cx_attribute;

#define CX_ATTRIBUTE(descriptor, member, given)                                                                        \
    {offsetof(descriptor, member), sizeof(((descriptor *)0)->member), sizeof(given)}

/* Each descriptor begins with its kind's tag. `attributes` is indexed by number, with zeros in the gaps. */
typedef struct {
    const char *name;
    uint16_t tag;
    size_t bytes, attribute_count;
    const cx_attribute *attributes;
} cx_descriptor_kind;

#define CX_DESCRIPTOR_KIND(name, tag, descriptor, attributes)                                                          \
    {name, tag, sizeof(descriptor), sizeof(attributes) / sizeof *(attributes), attributes}

/* False, after recording INVALID_VALUE, unless `descriptor` was made as one of this kind. */
bool cx_lt_is_a(const cx_descriptor_kind *kind, const char *function, const char *name, const void *descriptor);

/* Copies `first_values` into the caller's `room` bytes. */
cublasStatus_t cx_lt_initialize(const cx_descriptor_kind *kind, const void *first_values, void *descriptor,
                                size_t room);

/* The same into new memory, whose address goes to `*created`. */
cublasStatus_t cx_lt_create(const cx_descriptor_kind *kind, const void *first_values, void *created);
cublasStatus_t cx_lt_destroy(void *descriptor);

cublasStatus_t cx_lt_set(const cx_descriptor_kind *kind, void *descriptor, unsigned number, const void *value,
                         size_t bytes);
cublasStatus_t cx_lt_get(const cx_descriptor_kind *kind, const void *descriptor, unsigned number, void *value,
                         size_t bytes, size_t *written);

#endif
