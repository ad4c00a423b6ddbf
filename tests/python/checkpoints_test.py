"""The Fortran and C++ examples against NumPy, on the default device."""

import json
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from omptensor_ctypes import BUILD


def shallow_water(side, steps):
    def advance(u, fx, fy):
        around = sum(np.roll(u, shift, axis) for shift in (1, -1) for axis in (0, 1))
        outflow = sum(np.roll(f, -1, axis) - np.roll(f, 1, axis) for axis, f in enumerate((fx, fy)))
        return around / 4 - 0.05 * outflow

    x = np.linspace(-1, 1, side)
    h = 1 + np.exp(-50 * ((x[:, None] - 0.3) ** 2 + x**2)) / 2
    hu = hv = 0 * h
    for _ in range(steps):
        p, cross = 9.81 / 2 * h**2, hu * hv / h
        h, hu, hv = (
            advance(h, hu, hv),
            advance(hu, hu**2 / h + p, cross),
            advance(hv, cross, hv**2 / h + p),
        )
    return {"h": h, "hu": hu, "hv": hv}


def gpt2_logits(w, tokens, layers, heads):
    """Of the last position, with no cache."""

    def linear(x, name):
        return x @ w[f"{name}.weight"] + w[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
        return x * w[f"{name}.weight"] + w[f"{name}.bias"]

    n = len(tokens)
    x = w["wte.weight"][tokens].astype(float) + w["wpe.weight"][:n]
    for h in (f"h.{i}" for i in range(layers)):
        qkv = linear(norm(x, f"{h}.ln_1"), f"{h}.attn.c_attn")
        q, k, v = qkv.reshape(n, 3, heads, -1).transpose(1, 2, 0, 3)
        scores = np.where(np.tri(n), q @ k.mT / np.sqrt(q.shape[-1]), -np.inf)
        p = np.exp(scores - scores.max(-1, keepdims=True))
        mixed = (p / p.sum(-1, keepdims=True) @ v).transpose(1, 0, 2).reshape(n, -1)
        x = x + linear(mixed, f"{h}.attn.c_proj")
        u = linear(norm(x, f"{h}.ln_2"), f"{h}.mlp.c_fc")
        gelu = u / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (u + 0.044715 * u**3)))
        x = x + linear(gelu, f"{h}.mlp.c_proj")
    return w["wte.weight"] @ norm(x[-1], "ln_f")


def random_weights(layers, d, vocabulary):
    shapes = {
        "wte.weight": (vocabulary, d),
        "wpe.weight": (32, d),
        "ln_f.weight": d,
        "ln_f.bias": d,
    }
    parts = {"ln_1": (d,), "ln_2": (d,), "attn.c_attn": (d, 3 * d), "attn.c_proj": (d, d)}
    for name, shape in (parts | {"mlp.c_fc": (d, 4 * d), "mlp.c_proj": (4 * d, d)}).items():
        for i in range(layers):
            shapes |= {f"h.{i}.{name}.weight": shape, f"h.{i}.{name}.bias": shape[-1]}
    rng = np.random.default_rng(0)
    return {name: rng.normal(0, 0.5, shape).astype("f4") for name, shape in shapes.items()}


def save_safetensors(path, weights):
    """By hand, so that a GPU host needs only NumPy."""
    header, data = {}, b""
    for name, a in weights.items():
        offsets = [len(data), len(data) + a.nbytes]
        header[f"transformer.{name}"] = {"dtype": "F32", "shape": a.shape, "data_offsets": offsets}
        data += a.tobytes()
    text = json.dumps(header).encode()
    path.write_bytes(struct.pack("<Q", len(text)) + text + data)


class Examples(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_example(self, name, *arguments):
        command = [(BUILD / "examples" / name).resolve(), *arguments]
        result = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=99
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def test_shallow_water_and_its_restart(self):
        pond = self.folder / "pond.npz"
        mass = self.run_example("shallow_water", "30", "40")
        whole = pond.read_bytes()
        for name, expected in shallow_water(40, 30).items():
            np.testing.assert_allclose(np.load(pond)[name], expected, rtol=0, atol=1e-13)
        picture = (self.folder / "pond.pgm").read_text().split()
        self.assertEqual(picture[:4], ["P2", "40", "40", "255"])
        self.assertEqual(len(picture), 4 + 40 * 40)
        pond.unlink()
        self.run_example("shallow_water", "13", "40")
        self.assertEqual(self.run_example("shallow_water", "17"), mass)
        self.assertTrue(pond.read_bytes() == whole)

    def test_gpt2(self):
        pieces = [*"abcdefghijklmnopqrstuvwxyzĠ", "th", "the", "Ġthe"]
        weights = random_weights(2, 24, len(pieces))
        save_safetensors(self.folder / "model.safetensors", weights)
        (self.folder / "config.json").write_text('{"n_layer": 2, "n_head": 3}')
        (self.folder / "vocab.json").write_text(json.dumps({p: i for i, p in enumerate(pieces)}))
        (self.folder / "merges.txt").write_text("#version: 0.2\nt h\nth e\nĠ the\n", "utf-8")
        tokens = [pieces.index(piece) for piece in ["the", "n", "Ġthe", "Ġ", "a"]]
        for _ in range(20):
            tokens.append(int(gpt2_logits(weights, tokens, 2, 3).argmax()))
        expected = "".join(pieces[token] for token in tokens).replace("Ġ", " ")
        self.assertEqual(self.run_example("gpt2", ".", "then the a", "20"), expected + "\n")


if __name__ == "__main__":
    unittest.main()
