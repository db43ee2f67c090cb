"""A dot product through the X API, from Python with ctypes. Prints 32.0.

The folders of libcublasx.so and of CUDA's libcudart.so must be on LD_LIBRARY_PATH.
"""

from ctypes import CDLL, byref, c_char_p, c_double, c_int64, c_size_t, c_void_p, sizeof

CUDA_R_64F = 1
CUDA_MEMCPY_DEFAULT = 4

cuda = CDLL("libcudart.so")
cublasx = CDLL("libcublasx.so")
cublasx.cublasx_last_error.restype = c_char_p


def check(status: int) -> None:
    if status != 0:
        raise SystemExit(cublasx.cublasx_last_error().decode())


def to_device(values: list[float]) -> c_void_p:
    host, device = (c_double * len(values))(*values), c_void_p()
    size = c_size_t(sizeof(host))
    if cuda.cudaMalloc(byref(device), size) or cuda.cudaMemcpy(device, host, size, CUDA_MEMCPY_DEFAULT):
        raise SystemExit("could not copy to the GPU")
    return device


handle, result, step = c_void_p(), c_double(), c_int64(1)
check(cublasx.cublasx_get_handle(byref(handle)))
x, y = to_device([1, 2, 3]), to_device([4, 5, 6])
check(cublasx.cublasx_dot(handle, c_int64(3), x, step, y, step, byref(result), CUDA_R_64F, CUDA_R_64F))
print(result.value)
