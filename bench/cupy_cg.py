"""Times CuPy's conjugate gradients on dense systems. Run under `cublasx run` with each backend."""

import statistics
import time

import cupy  # type: ignore[import-not-found]
from cupyx.scipy.sparse.linalg import cg  # type: ignore[import-not-found]

STEPS = 200
RUNS = 7


def microseconds_per_step(n: int) -> float:
    # The eigenvalues spread over six decades, so the solver uses all its steps.
    A, b = cupy.diag(cupy.logspace(0, 6, n)) + cupy.full((n, n), 1 / n), cupy.ones(n)
    times: list[float] = []
    for _ in range(RUNS):
        start = time.perf_counter()
        _, steps = cg(A, b, rtol=0, maxiter=STEPS)
        cupy.cuda.Device().synchronize()
        times.append((time.perf_counter() - start) / steps)
    return 1e6 * statistics.median(times)


for order in (1024, 4096):
    print(f"n = {order}: {microseconds_per_step(order):.1f} us a step")
