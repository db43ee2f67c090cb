"""Times PyTorch's training and decoding steps. Run it plainly and under `cublasx run --backend native`."""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import torch  # type: ignore[import-not-found]

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests" / "clients"))
from models import Llama, Transformer, captured  # type: ignore[import-not-found]


def report(name: str, step: Callable[[], object], steps: int) -> None:
    runs = []
    for _ in range(8):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(steps):
            step()
        torch.cuda.synchronize()
        runs.append((time.perf_counter() - start) / steps)
    print(f"{name}\t{1e3 * statistics.median(runs[1:]):.3f} ms", flush=True)


def time_training(name: str, dtype: torch.dtype, width: int, depth: int, batch: int, length: int) -> None:
    torch.backends.cuda.matmul.allow_tf32 = name.endswith("tf32")
    model = Transformer(8192, width, width // 64, depth).to(dtype)
    tokens, optimizer = torch.randint(8192, (batch, length + 1)), torch.optim.SGD(model.parameters(), 1e-3)

    def step() -> None:
        optimizer.zero_grad()
        model(tokens).backward()
        optimizer.step()

    report(name, step, 4)


def time_decoding(batch: int) -> None:
    model = Llama(32000, 4096, 14336, 32, 8, 8, batch, 512).bfloat16()
    report(f"decode, batch {batch}", model, 8)
    report(f"decode in a graph, batch {batch}", captured(model), 16)


torch.set_default_device("cuda")
for size, shape in (("small", (256, 4, 16, 128)), ("large", (768, 6, 16, 512))):
    for label, data_type in (
        ("float32", torch.float32),
        ("tf32", torch.float32),
        ("float16", torch.float16),
        ("bfloat16", torch.bfloat16),
    ):
        time_training(f"train {size}, {label}", data_type, *shape)
for sequences in (1, 16):
    time_decoding(sequences)
