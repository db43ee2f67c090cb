"""Two small language models in plain PyTorch, for the tests and the benchmark."""

import torch
from torch import nn
from torch.nn import functional


class Transformer(nn.Module):
    """Shaped like GPT-2. Attention is spelled out, so that its batched products reach cuBLAS."""

    def __init__(self, words, width, heads, depth):
        super().__init__()
        self.heads = heads
        self.embedding = nn.Embedding(words, width)
        self.blocks = nn.ModuleList(
            nn.ModuleList(
                [
                    nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width)),
                    nn.Linear(width, width),
                    nn.Sequential(
                        nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)
                    ),
                ]
            )
            for _ in range(depth)
        )
        self.head = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, words, bias=False))

    def forward(self, tokens):
        """The loss of predicting each next token."""
        x = self.embedding(tokens[:, :-1])
        future = x.new_full((x.shape[1], x.shape[1]), -torch.inf).triu(1)
        for split, join, feed in self.blocks:
            q, k, v = split(x).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
            weights = (q * q.shape[-1] ** -0.5 @ k.mT + future).softmax(-1)
            x = x + join((weights @ v).transpose(1, 2).flatten(2))
            x = x + feed(x)
        return functional.cross_entropy(self.head(x).flatten(0, 1).float(), tokens[:, 1:].flatten())


class LlamaBlock(nn.Module):
    def __init__(self, width, hidden, heads, key_heads):
        super().__init__()
        self.size = width // heads
        self.norms = nn.ModuleList([nn.RMSNorm(width, 1e-5), nn.RMSNorm(width, 1e-5)])
        self.query, self.out = nn.Linear(width, width, bias=False), nn.Linear(width, width, bias=False)
        self.key, self.value = (nn.Linear(width, key_heads * self.size, bias=False) for _ in range(2))
        self.gate, self.up = nn.Linear(width, hidden, bias=False), nn.Linear(width, hidden, bias=False)
        self.down = nn.Linear(hidden, width, bias=False)

    def forward(self, x, cache, position, rotation, future):
        normed = self.norms[0](x)
        q, k, v = (part(normed).unflatten(1, (-1, self.size)) for part in (self.query, self.key, self.value))
        q, k = (part * rotation[0] + part.roll(self.size // 2, -1) * rotation[1] for part in (q, k))
        cache.index_copy_(3, position, torch.stack([k, v]).unsqueeze(3))
        weights = (q.unflatten(1, (k.shape[1], -1)) * self.size**-0.5 @ cache[0].mT + future).softmax(-1)
        x = x + self.out((weights @ cache[1]).flatten(1))
        normed = self.norms[1](x)
        return x + self.down(functional.silu(self.gate(normed)) * self.up(normed))


class Llama(nn.Module):
    """Decodes greedily, a token a step, with all its state on the device so that a step can be a CUDA graph."""

    def __init__(self, words, width, hidden, heads, key_heads, depth, batch, length):
        super().__init__()
        size = width // heads
        self.embedding = nn.Embedding(words, width)
        self.blocks = nn.ModuleList(LlamaBlock(width, hidden, heads, key_heads) for _ in range(depth))
        self.head = nn.Sequential(nn.RMSNorm(width, 1e-5), nn.Linear(width, words, bias=False))
        angles = torch.arange(length).outer(1e4 ** (-torch.arange(0, size, 2) / size))
        rotations = torch.stack([angles.cos().repeat(1, 2), torch.cat([-angles.sin(), angles.sin()], 1)], 1)
        self.register_buffer("rotations", rotations)
        self.register_buffer("futures", torch.full((length, length), -torch.inf).triu(1))
        self.register_buffer("caches", torch.zeros(depth, 2, batch, key_heads, length, size))
        self.register_buffer("tokens", torch.arange(batch))
        self.register_buffer("position", torch.zeros(1, dtype=torch.long))

    @torch.no_grad()
    def forward(self):
        """Takes one step, and returns its logits."""
        x = self.embedding(self.tokens)
        rotation, future = self.rotations[self.position][0], self.futures[self.position]
        for block, cache in zip(self.blocks, self.caches, strict=True):
            x = block(x, cache, self.position, rotation, future)
        logits = self.head(x)
        self.tokens.copy_(logits.argmax(1))
        self.position.add_(1).remainder_(len(self.futures))
        return logits


def captured(step):
    """A function that replays `step` from a CUDA graph and returns its result. `step` is also run once to warm up."""
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        step()
    with torch.cuda.graph(graph, stream=stream):
        result = step()

    def replay():
        graph.replay()
        return result

    return replay
