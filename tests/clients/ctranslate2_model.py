"""CTranslate2's wheel on a small decoder with random weights, against its own CPU result. Run on a GPU, under
`cublasx run`."""

import tempfile

import ctranslate2
import numpy

WIDTH, WORDS = 256, 1000
random = numpy.random.default_rng(1)


def fill_linear(linear, outputs, inputs):
    linear.weight = (random.standard_normal((outputs, inputs)) / inputs**0.5).astype("float32")


def fill_norm(norm):
    norm.gamma, norm.beta = numpy.ones(WIDTH, "float32"), numpy.zeros(WIDTH, "float32")


def save_model(folder):
    spec = ctranslate2.specs.TransformerDecoderModelSpec.from_config(num_layers=2, num_heads=4)
    fill_linear(spec.decoder.embeddings, WORDS, WIDTH)
    fill_linear(spec.decoder.projection, WORDS, WIDTH)
    fill_norm(spec.decoder.layer_norm)
    for layer in spec.decoder.layer:
        fill_norm(layer.self_attention.layer_norm)
        fill_linear(layer.self_attention.linear[0], 3 * WIDTH, WIDTH)
        fill_linear(layer.self_attention.linear[1], WIDTH, WIDTH)
        fill_norm(layer.ffn.layer_norm)
        fill_linear(layer.ffn.linear_0, 4 * WIDTH, WIDTH)
        fill_linear(layer.ffn.linear_1, WIDTH, 4 * WIDTH)
    spec.register_vocabulary(["<unk>", "<s>", "</s>", *map(str, range(WORDS - 3))])
    spec.validate()
    spec.optimize()
    spec.save(folder)


def scores(model, texts):
    return numpy.array([result.log_probs for result in model.score_batch(texts)])


def continuations(model, texts):
    return [result.sequences[0] for result in model.generate_batch([text[:5] for text in texts], max_length=20)]


texts = random.integers(0, WORDS - 3, (7, 41)).astype(str).tolist()
with tempfile.TemporaryDirectory() as folder:
    save_model(folder)
    for on_gpu, on_cpu, tolerance in (
        ("float32", "float32", 1e-4),
        ("float16", "float32", 0.02),
        ("int8", "int8", 0.1),
    ):
        gpu = ctranslate2.Generator(folder, device="cuda", compute_type=on_gpu, inter_threads=2)
        cpu = ctranslate2.Generator(folder, device="cpu", compute_type=on_cpu)
        expected = scores(cpu, texts)
        error = abs(scores(gpu, texts) - expected).max()
        print(f"{gpu.compute_type}: log probabilities with a spread of {expected.std():.2f} differ by {error:.1e}")
        assert error < tolerance
        assert continuations(gpu, texts) == continuations(cpu, texts) or on_gpu != "float32"
