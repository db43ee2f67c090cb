"""Unmodified PyTorch's training and inference against its own CPU results. Run on a GPU, under `native`.

With --alone, NVIDIA's two libraries must also be absent from the memory map.
"""

import copy

import torch
from memory_map import check_if_alone
from models import Llama, Transformer, captured

torch.manual_seed(1)


def expect_close(what, got, wanted, tolerance):
    error = float((got.cpu().double() - wanted.double()).norm() / wanted.double().norm())
    assert error <= tolerance, f"{what}: the relative error is {error:.2g}, above {tolerance}"
    return error


def train(name, dtype, tolerance):
    torch.backends.cuda.matmul.allow_tf32 = name == "tf32"
    model, tokens = Transformer(500, 256, 4, 2).to(dtype), torch.randint(500, (16, 65))
    on_gpu, on_cpu = copy.deepcopy(model).cuda(), model.double()
    (1024 * on_gpu(tokens.cuda())).backward()  # scaled, so that half's gradients do not underflow
    (1024 * on_cpu(tokens)).backward()
    pairs = zip(on_gpu.named_parameters(), on_cpu.parameters(), strict=True)
    worst = max(expect_close(f"{name} {part}", got.grad, wanted.grad, tolerance) for (part, got), wanted in pairs)
    optimizer, losses = torch.optim.SGD(on_gpu.parameters(), 0.5), []
    for _ in range(30):
        optimizer.zero_grad()
        loss = on_gpu(tokens.cuda())
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    assert losses[-1] < 0.8 * losses[0], losses
    print(f"{name}: gradients within {worst:.1g} of the CPU's; the loss fell from {losses[0]:.2f} to {losses[-1]:.2f}")
    torch.backends.cuda.matmul.allow_tf32 = False


def generate(dtype, batch, tolerance):
    model = Llama(1000, 512, 1376, 8, 2, 2, batch, 32).to(dtype)
    eager, graphed, on_cpu = copy.deepcopy(model).cuda(), copy.deepcopy(model).cuda(), model.double()
    replay = captured(graphed)
    for step in range(16):
        logits = eager()
        expect_close(f"{dtype} logits", logits, on_cpu(), tolerance)
        on_cpu.tokens.copy_(eager.tokens)  # a near tie may go either way
        assert step == 0 or torch.equal(replay(), logits)
    print(f"{dtype}, batch {batch}: 16 tokens follow the CPU's logits, and a graph gives the same bits")


def multiply_integers():
    a, b = (torch.randint(-128, 128, shape, dtype=torch.int8) for shape in ((520, 264), (264, 328)))
    for right in (b.cuda(), b.cuda().T.contiguous().T):
        assert torch.equal(torch._int_mm(a.cuda(), right).cpu(), a.int() @ b.int())
    print("_int_mm is exact")


def multiply_fp8(rows):
    a, b = torch.randn(rows, 1024).to(torch.float8_e4m3fn), torch.randn(768, 1024).to(torch.float8_e4m3fn).T
    whole, by_line = (torch.tensor(0.5), torch.tensor(0.75)), (torch.rand(rows, 1) + 1, torch.rand(1, 768) + 1)
    bias = torch.randn(768).bfloat16()
    for left, scales, added, dtype, fast, tolerance in (
        (a, whole, None, torch.float32, False, 5e-4),
        (a.to(torch.float8_e5m2), whole, bias, torch.bfloat16, False, 3e-3),
        (a, whole, None, torch.float16, True, 3e-3),
        (a, whole, bias, torch.float8_e4m3fn, False, 4e-2),
        (a, by_line, bias, torch.bfloat16, True, 4e-3),
    ):
        given = [None if part is None else part.cuda() for part in (left, b, *scales, added)]
        got = torch._scaled_mm(*given, out_dtype=dtype, use_fast_accum=fast)
        wanted = (left.double() * scales[0]) @ (b.double() * scales[1]) + (0 if added is None else added)
        expect_close(f"_scaled_mm to {dtype}", got, wanted, tolerance)
    print(f"_scaled_mm is right on {rows} rows")


def run_other_layers():
    x, w, bias = torch.randn(40, 96), torch.randn(96, 72), torch.randn(72)
    encoder = torch.nn.TransformerEncoderLayer(96, 4, 128, batch_first=True).eval()
    for dtype, tolerance in ((torch.float32, 1e-3), (torch.bfloat16, 2e-2)):
        for operation in (
            lambda x, w, bias: torch._addmm_activation(bias, x, w, use_gelu=True),
            lambda x, w, bias: torch._addmm_activation(bias, x, w),
            lambda x, w, bias: torch.addmv(bias, w.T, x[0]),
            lambda x, w, bias: torch.baddbmm(bias, x.view(4, 10, 96), w.expand(4, 96, 72)),
            lambda x, w, bias: copy.deepcopy(encoder).to(x)(x.view(4, 10, 96)),
        ):
            with torch.no_grad():
                got = operation(*(part.to("cuda", dtype) for part in (x, w, bias)))
                expect_close(f"a layer in {dtype}", got, operation(x, w, bias), tolerance)
    print("the other layers are right")


train("float32", torch.float32, 1e-5)
train("tf32", torch.float32, 5e-3)
train("float16", torch.float16, 1e-2)
train("bfloat16", torch.bfloat16, 5e-2)
generate(torch.float32, 1, 1e-5)
generate(torch.bfloat16, 1, 3e-2)
generate(torch.float16, 12, 5e-3)
multiply_integers()
multiply_fp8(16)
multiply_fp8(1024)
run_other_layers()

check_if_alone()
