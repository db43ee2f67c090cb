"""Unmodified PyTorch against its own CPU results. Run on a GPU, under `cublasx run`."""

import copy

import torch

torch.manual_seed(1)


def gradients(model, tokens):
    model(tokens).square().mean().backward()
    return [parameter.grad.cpu() for parameter in model.parameters()]


layer = torch.nn.TransformerEncoderLayer(128, 4, 256, dropout=0, activation="gelu", batch_first=True, norm_first=True)
model = torch.nn.TransformerEncoder(layer, 2, enable_nested_tensor=False)
tokens = torch.randn(4, 32, 128)
on_gpu = gradients(copy.deepcopy(model).cuda(), tokens.cuda())
torch.testing.assert_close(on_gpu, gradients(model, tokens), rtol=1e-3, atol=1e-5)

for dtype in (torch.float32, torch.float64, torch.complex64):
    A, b = torch.randn(300, 300, dtype=dtype) + 40 * torch.eye(300), torch.randn(300, dtype=dtype)
    for operation in (
        torch.linalg.solve,
        torch.mv,
        lambda A, b: torch.dot(A[0], b),
        lambda A, b: torch.vdot(A[:, 1], b),
    ):
        torch.testing.assert_close(operation(A.cuda(), b.cuda()).cpu(), operation(A, b), rtol=1e-3, atol=1e-3)

for dtype in (torch.float16, torch.bfloat16):
    x = torch.randn(1000).to(dtype)
    torch.testing.assert_close(torch.dot(x.cuda(), x.cuda()).cpu(), x.double().dot(x.double()).to(dtype))

print("PyTorch's results are right")
