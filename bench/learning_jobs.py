"""Jobs from machine learning."""

import numpy as np
from job import BF16, Array, Inputs, Made, Results, Space, job, randn, rng


def gpt_weights(layers: int, d: int, vocabulary: int) -> Inputs:
    def layer() -> Inputs:
        shapes = {"qkv": (d, 3 * d), "out": (d, d), "up": (d, 4 * d), "down": (4 * d, d)}
        w = {k: BF16(randn(*s, scale=0.02)) for k, s in shapes.items()}
        w.update({k + "_b": BF16(randn(s[1], scale=0.02)) for k, s in shapes.items()})
        w.update({k: BF16(1 + randn(d, scale=0.02)) for k in ("g1", "g2")})
        w.update({k: BF16(randn(d, scale=0.02)) for k in ("b1", "b2")})
        return w

    return {
        "layers": [layer() for _ in range(layers)],
        "wte": BF16(randn(vocabulary, d, scale=0.05)),
        "wpe": BF16(randn(1024, d, scale=0.05)),
        "g": BF16(1 + randn(d, scale=0.02)),
        "b": BF16(randn(d, scale=0.02)),
    }


def layer_norm(xp: Space, x: Array, g: Array, b: Array) -> Array:
    return (x - xp.mean(x, -1, keepdims=True)) / xp.sqrt(
        xp.var(x, -1, keepdims=True) + 1e-5
    ) * g + b


def gelu(xp: Space, x: Array) -> Array:
    return 0.5 * x * (1 + xp.tanh(0.7978845608028654 * (x + 0.044715 * x**3)))


def gpt(
    xp: Space, w: Inputs, tokens: Array, caches: Inputs, at: int, causal: Array | None
) -> Array:
    batch, t = tokens.shape
    x = w["wte"][tokens] + w["wpe"][at : at + t]
    d = x.shape[-1]
    for p, (keys, values) in zip(w["layers"], caches, strict=True):
        qkv = layer_norm(xp, x, p["g1"], p["b1"]) @ p["qkv"] + p["qkv_b"]
        qkv = xp.permute(xp.reshape(qkv, (batch, t, 3, d // 64, 64)), (2, 0, 3, 1, 4))
        keys[:, :, at : at + t] = qkv[1]
        values[:, :, at : at + t] = qkv[2]
        scores = qkv[0] @ keys[:, :, : at + t].mT / 8.0
        if causal is not None:
            scores = xp.where(causal, scores, -1e4)
        heads = xp.softmax(scores) @ values[:, :, : at + t]
        x = x + xp.reshape(xp.permute(heads, (0, 2, 1, 3)), (batch, t, d)) @ p["out"] + p["out_b"]
        hidden = gelu(xp, layer_norm(xp, x, p["g2"], p["b2"]) @ p["up"] + p["up_b"])
        x = x + hidden @ p["down"] + p["down_b"]
    return layer_norm(xp, x[:, -1], w["g"], w["b"]) @ w["wte"].T


def gpt_caches(layers: int, batch: int, d: int, length: int) -> Inputs:
    return [[BF16(randn(batch, d // 64, length, 64)) for _ in "kv"] for _ in range(layers)]


@job(5e-2)
def gpt_prefill(small: bool) -> Made:
    """distilgpt2's shapes in bf16: 16 x 1024 tokens, 3 of its layers"""
    layers, d, vocabulary, batch, t = (2, 128, 501, 2, 32) if small else (3, 768, 50257, 16, 1024)

    def step(xp: Space, w: Inputs, tokens: Array, caches: Inputs, causal: Array | None) -> Results:
        return (gpt(xp, w, tokens, caches, 0, causal),)

    return step, [
        gpt_weights(layers, d, vocabulary),
        rng.integers(0, vocabulary, (batch, t)),
        gpt_caches(layers, batch, d, t),
        np.tril(np.ones((t, t), bool)),
    ]


@job(5e-2)
def gpt_decode(small: bool) -> Made:
    """latency: one token of distilgpt2 in bf16, at position 500 of a KV cache"""
    layers, d, vocabulary, at = (6, 128, 501, 20) if small else (6, 768, 50257, 500)

    def step(xp: Space, w: Inputs, tokens: Array, caches: Inputs) -> Results:
        logits = gpt(xp, w, tokens, caches, at, None)
        return logits, xp.argmax(logits, -1) >= 0  # near ties may differ in bf16

    return step, [
        gpt_weights(layers, d, vocabulary),
        rng.integers(0, vocabulary, (1, 1)),
        gpt_caches(layers, 1, d, 2 * at + 24),
    ]


@job(8e-2)
def mlp_adam(small: bool) -> Made:
    """8192 x 4096 -> 8192 -> 1024 in bf16, with f32 weights and Adam in place of autograd"""
    batch, a, b, c = (64, 48, 96, 16) if small else (8192, 4096, 8192, 1024)

    def step(
        xp: Space, x: Array, labels: Array, classes: Array, weights: Inputs, ms: Inputs, vs: Inputs
    ) -> Results:
        w1, b1, w2, b2 = [xp.cast(w, "bf16") for w in weights]
        z = x @ w1 + b1
        h = xp.at_least(z, 0.0)
        logp = xp.log_softmax(xp.cast(h @ w2 + b2, "f32"))
        hot = xp.cast(labels[:, None] == classes, "f32")
        loss = -xp.sum(hot * logp) / batch
        dy = xp.cast((xp.exp(logp) - hot) / batch, "bf16")
        dz = xp.where(z > 0, dy @ w2.T, 0.0)
        results = [loss]
        for w, m, v, g in zip(
            weights, ms, vs, [x.T @ dz, xp.sum(dz, 0), h.T @ dy, xp.sum(dy, 0)], strict=True
        ):
            g = xp.cast(g, "f32")
            m = 0.9 * m + 0.1 * g
            v = 0.999 * v + 0.001 * g**2
            results += [
                w - 1e-3 * (m / (1 - 0.9**10)) / (xp.sqrt(v / (1 - 0.999**10)) + 1e-8),
                m,
                v,
            ]
        return tuple(results)

    shapes = [(a, b), (b,), (b, c), (c,)]
    return step, [
        BF16(randn(batch, a)),
        rng.integers(0, c, batch),
        np.arange(c),
        [randn(*s, scale=s[0] ** -0.5) for s in shapes],
        [randn(*s, scale=1e-5) for s in shapes],
        [np.full(s, 1e-7, np.float32) for s in shapes],
    ]


@job(2e-2)
def conv2d(small: bool) -> Made:
    """bf16 3 x 3 layer with bias and ReLU, 128 x 56 x 56 x 128 -> 128; windows and einsum"""
    n, side, c = (2, 12, 16) if small else (128, 56, 128)

    def step(xp: Space, x: Array, w: Array, b: Array) -> Results:
        return (xp.at_least(xp.conv2d(x, w) + b, 0.0),)

    return step, [
        BF16(randn(n, side, side, c)),
        BF16(randn(c, 3, 3, c, scale=0.03)),
        BF16(randn(c)),
    ]
