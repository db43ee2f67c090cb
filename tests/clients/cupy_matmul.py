"""Unmodified CuPy's matmul in every float type against NumPy. Run on a GPU, under `cublasx run`."""

import cupy
import numpy

random = numpy.random.default_rng(1)
TOLERANCES = {"float16": 2e-3, "float32": 1e-5, "float64": 1e-13, "complex64": 1e-5, "complex128": 1e-13}
SHAPES = [((301, 257), (257, 199)), ((1024, 512), (512, 768)), ((50, 9, 7), (50, 7, 5)), ((3, 4, 65, 70), (4, 70, 33))]


def draw(shape, dtype):
    values = random.standard_normal(shape)
    return (values + 1j * random.standard_normal(shape) if dtype.startswith("complex") else values).astype(dtype)


for dtype, tolerance in TOLERANCES.items():
    for left, right in SHAPES:
        A, B = draw(left, dtype), draw(right, dtype)
        expected = A.astype(complex) @ B
        for order in "CF":
            got = cupy.matmul(cupy.asarray(A, order=order), cupy.asarray(B)).get()
            numpy.testing.assert_allclose(got, expected, rtol=0, atol=tolerance * abs(expected).max())

print("CuPy's products are right")
