"""fuzz.py FOLDER [SECONDS]: runs the fuzzers in that folder, from a few valid inputs."""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import safetensors.numpy


def npy(array, version):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


def npz(save):
    file = io.BytesIO()
    save(file, a=np.ones((2, 3), "f4", "F"))
    return file.getvalue()


SEEDS = {
    "file": [
        npz(np.savez),
        npz(np.savez_compressed),
        safetensors.numpy.save({"a": np.ones((2, 3), "f2")}, {"omptensor.column_major": '["a"]'}),
    ],
    "npy": [
        npy(np.ones((2, 3), ">f4", "F"), (1, 0)),
        npy(np.ones((), "?"), (2, 0)),
        npy(np.ones((0, 2), "<c16"), (3, 0)),
    ],
    "einsum": [b"RR\7ij,jk->ik", b"SRQ...ii, ...j,j", b"T\7\7aB...->...Ba"],
}

for name, seeds in SEEDS.items():
    with tempfile.TemporaryDirectory() as corpus:
        for i, seed in enumerate(seeds):
            Path(corpus, str(i)).write_bytes(seed)
        seconds = sys.argv[2] if len(sys.argv) > 2 else 10
        options = ["-seed=1", "-max_len=512", "-verbosity=0", "-print_final_stats=1"]
        command = [
            Path(sys.argv[1], f"fuzz-{name}"),
            *options,
            f"-max_total_time={seconds}",
            corpus,
        ]
        subprocess.run(command, check=True)
