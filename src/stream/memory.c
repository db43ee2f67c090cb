#include "stream/memory.h"

#include "platform/system.h"
#include "stream/driver.h"

bool cx_is_device_only(const void *address) {
    /* Most scalars are locals, which saves the driver's 115 ns. */
    if (cx_is_on_stack(address) || cx_load_driver())
        return false;
    unsigned type = 0, managed = 0;
    CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
    cx_driver.PointerGetAttributes(2, attributes, (void *[]){&type, &managed}, (CUdeviceptr)address);
    return type == CU_MEMORYTYPE_DEVICE && !managed;
}

unsigned long long cx_allocation_id(const void *address) {
    unsigned long long id = 0;
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_BUFFER_ID;
    cx_driver.PointerGetAttributes(1, &attribute, (void *[]){&id}, (CUdeviceptr)address);
    return id;
}
