"""Unmodified CuPy against NumPy. Run on a GPU, under `cublasx run`. With --alone, cuBLAS must not be mapped."""

import cupy
import numpy
from cupyx.scipy.sparse.linalg import cg, eigsh
from memory_map import check_if_alone

random = numpy.random.default_rng(1)


def expect_close(got, expected, tolerance):
    numpy.testing.assert_allclose(cupy.asnumpy(got), expected, atol=tolerance * numpy.abs(expected).max(), rtol=0)


def check(dtype, n):
    tolerance = 2000 * numpy.finfo(dtype).eps
    root = random.standard_normal((n, n)).astype(dtype)
    if numpy.iscomplexobj(root):
        root += 1j * random.standard_normal(root.shape)
    A, b = root @ root.conj().T / n + numpy.eye(n, dtype=dtype), root[0]
    on_gpu = cupy.asarray(A)
    x, eigenvalues = numpy.linalg.solve(A, b), numpy.linalg.eigvalsh(A)

    solution, failure = cg(on_gpu, cupy.asarray(b), rtol=tolerance / 100)
    assert not failure
    expect_close(solution, x, tolerance)
    expect_close(cupy.sort(eigsh(on_gpu, k=4, return_eigenvectors=False)), eigenvalues[-4:], tolerance)
    expect_close(cupy.linalg.solve(on_gpu, cupy.asarray(b)), x, tolerance)
    expect_close(cupy.linalg.cholesky(on_gpu), numpy.linalg.cholesky(A), tolerance)
    expect_close(cupy.linalg.eigvalsh(on_gpu), eigenvalues, tolerance)
    Q, R = (factor.get() for factor in cupy.linalg.qr(cupy.asarray(root)))
    expect_close(Q @ numpy.triu(R), root, tolerance)
    expect_close(Q.conj().T @ Q, numpy.eye(n), tolerance)

    blocks = numpy.stack([A[i : i + 12, i : i + 12] for i in range(20)])
    expect_close(cupy.linalg.inv(cupy.asarray(blocks)), numpy.linalg.inv(blocks), tolerance)
    expect_close(
        cupy.linalg.solve(cupy.asarray(blocks), cupy.asarray(blocks[::-1])),
        numpy.linalg.solve(blocks, blocks[::-1]),
        tolerance,
    )


for dtype in (numpy.float32, numpy.float64, numpy.complex64, numpy.complex128):
    for n in (50, 700):
        check(dtype, n)

print("CuPy's results are right")
check_if_alone()
