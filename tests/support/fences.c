#include "support/fences.h"

#include <cuda.h>

#define DRIVER(name, ...) assert_int_equal(((typeof(name) *)find_in_driver(#name, 12000))(__VA_ARGS__), CUDA_SUCCESS)

static const CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                               .location.type = CU_MEM_LOCATION_TYPE_DEVICE};

static size_t page_bytes() {
    size_t bytes = 1;
    DRIVER(cuMemGetAllocationGranularity, &bytes, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
    return bytes;
}

void *allocate_fenced(size_t bytes, bool ends_at_fence) {
    const size_t page = page_bytes(), mapped = (bytes + page - 1) / page * page;
    const CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUdeviceptr reserved = 0;
    CUmemGenericAllocationHandle pages = 0;
    DRIVER(cuMemAddressReserve, &reserved, page + mapped + page, page, 0, 0);
    DRIVER(cuMemCreate, &pages, mapped, &properties, 0);
    DRIVER(cuMemMap, reserved + page, mapped, 0, pages, 0);
    DRIVER(cuMemRelease, pages);
    DRIVER(cuMemSetAccess, reserved + page, mapped, &access, 1);
    return (char *)(uintptr_t)(reserved + page) + (ends_at_fence ? mapped - bytes : 0);
}

void free_fenced(void *memory, size_t bytes) {
    const size_t page = page_bytes(), mapped = (bytes + page - 1) / page * page;
    const CUdeviceptr start = (uintptr_t)memory / page * page;
    DRIVER(cuMemUnmap, start, mapped);
    DRIVER(cuMemAddressFree, start - page, page + mapped + page);
}
