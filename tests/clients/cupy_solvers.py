"""Unmodified CuPy against NumPy. Run on a GPU, under `cublasx run`."""

import cupy
import numpy
from cupyx.scipy.sparse.linalg import cg, eigsh

random = numpy.random.default_rng(1)

for dtype in (numpy.float64, numpy.complex128):
    root = random.standard_normal((400, 400)).astype(dtype)
    if dtype == numpy.complex128:
        root += 1j * random.standard_normal(root.shape)
    A, b = root @ root.conj().T / 400 + numpy.eye(400), root[0]
    expected = numpy.linalg.solve(A, b)

    solution, failure = cg(cupy.asarray(A), cupy.asarray(b), rtol=1e-11)
    assert not failure
    numpy.testing.assert_allclose(solution.get(), expected, atol=1e-8)
    numpy.testing.assert_allclose(cupy.linalg.solve(cupy.asarray(A), cupy.asarray(b)).get(), expected, atol=1e-10)
    largest = eigsh(cupy.asarray(A), k=4, return_eigenvectors=False).get()
    numpy.testing.assert_allclose(numpy.sort(largest), numpy.linalg.eigvalsh(A)[-4:], rtol=1e-9)

print("CuPy's results are right")
