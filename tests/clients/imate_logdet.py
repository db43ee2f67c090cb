"""imate's wheel against its own CPU estimate and the exact value. Run on a GPU, under `cublasx run`."""

import imate
import numpy

root = numpy.random.default_rng(1).standard_normal((1000, 1000))
for dtype in (numpy.float32, numpy.float64):
    A = (root @ root.T / 1000 + numpy.eye(1000)).astype(dtype)
    settings = {"method": "slq", "min_num_samples": 50, "max_num_samples": 50, "lanczos_degree": 20, "seed": 1}
    on_gpu, on_cpu = (imate.logdet(A, gpu=gpu, **settings) for gpu in (True, False))
    exact = numpy.linalg.slogdet(A)[1]
    print(f"logdet in {dtype.__name__}: {on_gpu:.2f} on the GPU, {on_cpu:.2f} on the CPU, exactly {exact:.2f}")
    numpy.testing.assert_allclose([on_gpu, on_gpu], [on_cpu, exact], rtol=0.02)
