"""Unpacks Debian 12's packages into a folder, on any Linux. It serves for the static libraries that
conda-forge lacks, and needs `ar`.

Usage: unpack_debian.py FOLDER PACKAGE...
"""

import hashlib
import io
import lzma
import os
import subprocess
import sys
import tarfile
import tempfile
from email import message_from_string
from urllib.request import urlopen

MIRROR = os.environ.get("OMPTENSOR_DEBIAN_MIRROR", "https://deb.debian.org/debian")


def download(path: str) -> bytes:
    with urlopen(f"{MIRROR}/{path}", timeout=60) as reply:
        return bytes(reply.read())


def unpack(folder: str, names: list[str]) -> None:
    index = lzma.decompress(download("dists/bookworm/main/binary-amd64/Packages.xz")).decode()
    entries = {entry.split(maxsplit=2)[1]: entry for entry in index.strip().split("\n\n")}
    for name in names:
        fields = message_from_string(entries[name])
        package = download(fields["Filename"])
        if hashlib.sha256(package).hexdigest() != fields["SHA256"]:
            raise SystemExit(f"{name} does not match its checksum")
        with tempfile.NamedTemporaryFile() as file:
            file.write(package)
            file.flush()
            data = subprocess.check_output(["ar", "p", file.name, "data.tar.xz"])
        with tarfile.open(fileobj=io.BytesIO(data)) as archive:
            archive.extractall(folder, [each for each in archive if each.isfile()], filter="data")


if __name__ == "__main__":
    unpack(sys.argv[1], sys.argv[2:])
