#include "support/operand.h"

#include <sanitizer/asan_interface.h>

#include "support/fences.h"

enum { GUARD_BYTES = 256, PACK_BYTES = 16 };

static operand *operands;

static size_t element_bytes(const operand *vector) {
    return format_of(vector->type)->bytes;
}

static int64_t value_count(const operand *vector) {
    return vector->rows * vector->columns * vector->items;
}

static unsigned char *element_in(const operand *vector, unsigned char *image, int64_t index) {
    const int64_t row = index % vector->rows, step = llabs(vector->increment);
    const int64_t column = index / vector->rows;
    const int64_t position = (vector->increment < 0 ? vector->rows - 1 - row : row) * step +
                             column % vector->columns * vector->ld + column / vector->columns * vector->stride;
    return image + vector->before + (size_t)position * element_bytes(vector);
}

static void set_guards(const operand *vector, bool readable) {
    ASAN_UNPOISON_MEMORY_REGION(vector->allocation, vector->bytes);
    if (readable)
        return;
    ASAN_POISON_MEMORY_REGION(vector->allocation, vector->before);
    ASAN_POISON_MEMORY_REGION(vector->allocation + vector->bytes - vector->after, vector->after);
}

static void transfer(const operand *vector, void *target, const void *source) {
    set_guards(vector, true);
    assert_cuda(cudaDeviceSynchronize());
    assert_cuda(cudaMemcpy(target, source, vector->bytes, cudaMemcpyDefault));
    assert_cuda(cudaDeviceSynchronize());
    set_guards(vector, false);
}

operand *upload(operand *vector) {
    for (int64_t i = 0; i < value_count(vector); i++)
        store_number(vector->type, element_in(vector, vector->image, i), vector->values[i]);
    /* With an increment of 0, every element is the last one stored. */
    for (int64_t i = 0; i < value_count(vector); i++)
        vector->values[i] = load_number(vector->type, element_in(vector, vector->image, i));
    transfer(vector, vector->allocation, vector->image);
    return vector;
}

static bool is_fenced() {
    return getenv("CUBLASX_TEST_FENCED");
}

/* Beside a fence an operand keeps its place within a pack, which is what chooses a kernel. */
static void allocate(operand *made, size_t extent) {
    static unsigned count;
    const bool ends_at_fence = is_fenced() && ++count % 5, starts_at_fence = is_fenced() && !ends_at_fence;
    made->before = starts_at_fence ? made->offset % PACK_BYTES : GUARD_BYTES + made->offset;
    made->after = ends_at_fence ? -(made->before + extent) % PACK_BYTES : GUARD_BYTES;
    made->bytes = made->before + extent + made->after;
    if (is_fenced())
        made->allocation = allocate_fenced(made->bytes, ends_at_fence);
    else
        assert_cuda(cudaMalloc((void **)&made->allocation, made->bytes));
    made->data = made->allocation + made->before;
}

operand *new_operand(operand shape) {
    operand *made = malloc(sizeof *made);
    assert_non_null(made);
    *made = shape;
    made->items += !shape.items;
    const int64_t extent = (shape.rows - 1) * llabs(shape.increment) + (shape.columns - 1) * shape.ld +
                           (made->items - 1) * shape.stride + 1;
    allocate(made, (size_t)extent * element_bytes(made));
    made->image = malloc(made->bytes);
    made->values = calloc((size_t)value_count(made), sizeof(number));
    assert_true(made->image && made->values);
    memset(made->image, shape.role == INPUT ? 0xff : 0x7f, made->bytes);
    made->next = operands;
    operands = made;
    return shape.role == OUTPUT ? fill_with(made, make_number(NAN, NAN))
                                : (transfer(made, made->allocation, made->image), made);
}

operand *new_vector(cudaDataType type, operand_role role, int64_t n, int64_t increment, size_t offset) {
    return new_operand(
        (operand){.type = type, .role = role, .rows = n, .columns = 1, .increment = increment, .offset = offset});
}

operand *new_matrix(cudaDataType type, int64_t m, int64_t n, int64_t ld, size_t offset) {
    return new_operand(
        (operand){.type = type, .role = INPUT, .rows = m, .columns = n, .increment = 1, .ld = ld, .offset = offset});
}

void *addresses_backwards(const operand *batch) {
    operand *array = new_vector(CUDA_R_64F, INPUT, batch->items, 1, 0);
    for (int64_t item = 0; item < batch->items; item++)
        memcpy(element_in(array, array->image, batch->items - 1 - item),
               &(char *){(char *)batch->data + (size_t)(item * batch->stride) * element_bytes(batch)}, sizeof(void *));
    transfer(array, array->allocation, array->image);
    return array->data;
}

const number *fetch(operand *vector) {
    unsigned char *now = malloc(vector->bytes);
    assert_non_null(now);
    transfer(vector, now, vector->allocation);
    for (int64_t i = 0; vector->role == OUTPUT && i < value_count(vector); i++) {
        memcpy(element_in(vector, vector->image, i), element_in(vector, now, i), element_bytes(vector));
        vector->values[i] = load_number(vector->type, element_in(vector, now, i));
    }
    const bool intact = memcmp(now, vector->image, vector->bytes) == 0;
    memcpy(vector->image, now, vector->bytes);
    free(now);
    if (!intact)
        fail_msg("%s",
                 vector->role == INPUT ? "an input was written" : "memory outside an output's elements was written");
    return vector->values;
}

void free_operands() {
    while (operands) {
        operand *vector = operands;
        fetch(vector);
        operands = vector->next;
        set_guards(vector, true);
        if (is_fenced())
            free_fenced(vector->allocation, vector->bytes);
        else
            assert_cuda(cudaFree(vector->allocation));
        free(vector->image);
        free(vector->values);
        free(vector);
    }
}

number random_number(cudaDataType type, fill_kind kind) {
    double parts[2] = {0, 0};
    for (int part = 0; part <= is_complex(type); part++)
        parts[part] = kind == SMALL_INTEGERS ? (double)random_integer(&draws, -2, 2)
                      : is_integer(type)     ? (double)random_integer(&draws, INT8_MIN, INT8_MAX)
                                             : random_between(&draws, -1, 1);
    return make_number(parts[0], parts[1]);
}

operand *fill_randomly(operand *vector, fill_kind kind) {
    for (int64_t i = 0; i < value_count(vector); i++)
        vector->values[i] = random_number(vector->type, kind);
    return upload(vector);
}

operand *fill_with(operand *vector, number value) {
    for (int64_t i = 0; i < value_count(vector); i++)
        vector->values[i] = value;
    return upload(vector);
}

operand *vector_from(cudaDataType type, const number *values, size_t n) {
    operand *vector = new_vector(type, OUTPUT, (int64_t)n, 1, 0);
    memcpy(vector->values, values, n * sizeof *values);
    return upload(vector);
}

static bool same_part(double a, double b) {
    return a == b || (isnan(a) && isnan(b));
}

bool same_number(number a, number b) {
    return same_part(creal(a), creal(b)) && same_part(cimag(a), cimag(b));
}

void check_elements(operand *vector, const number *expected, size_t n, const char *file, int line) {
    const number *got = fetch(vector);
    assert_int_equal(value_count(vector), n);
    for (size_t i = 0; i < n; i++) {
        if (same_number(got[i], round_number(vector->type, expected[i])))
            continue;
        print_error("type %s, element %zu: got (%.17g, %.17g), not (%.17g, %.17g)\n", format_of(vector->type)->code, i,
                    creal(got[i]), cimag(got[i]), creal(expected[i]), cimag(expected[i]));
        _fail(file, line);
    }
}

scalar new_scalar(cudaDataType type, number value) {
    cublasPointerMode_t mode = CUBLAS_POINTER_MODE_HOST;
    assert_ok(cublasx_get_pointer_mode(handle, &mode));
    scalar made = {.type = type, .on_device = mode == CUBLAS_POINTER_MODE_DEVICE ? VECTOR(type, value) : nullptr};
    memset(made.on_host, 0x7f, sizeof made.on_host);
    store_number(type, made.on_host, value);
    return made;
}

void *address_of(scalar *value) {
    return value->on_device ? value->on_device->data : value->on_host;
}

number value_of(scalar *value) {
    for (size_t i = format_of(value->type)->bytes; i < sizeof value->on_host; i++)
        assert_int_equal(value->on_host[i], 0x7f);
    return value->on_device ? fetch(value->on_device)[0] : load_number(value->type, value->on_host);
}
