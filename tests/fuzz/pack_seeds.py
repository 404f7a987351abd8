"""pack_seeds.py LOGS FOLDER: write fixtures in each kind of archive, as seeds for the fuzzers."""

import bz2
import gzip
import lzma
import sys
import tarfile
import zipfile
from pathlib import Path

logs, folder = map(Path, sys.argv[1:])
project = sorted(logs.glob("tiles*"))
for ending, module in {"gz": gzip, "bz2": bz2, "xz": lzma}.items():
    (folder / f"log.{ending}").write_bytes(module.compress((logs / "session.csv").read_bytes()))
with zipfile.ZipFile(folder / "logs.zip", "w", zipfile.ZIP_DEFLATED) as packed:
    for file in project:
        packed.write(file, f"runs/{file.name}")
for ending, style in {"": tarfile.GNU_FORMAT, "gz": tarfile.PAX_FORMAT}.items():
    with tarfile.open(folder / f"logs.t{ending or 'ar'}", f"w:{ending}", format=style) as packed:
        for file in [*project, folder / "logs.zip", folder / "log.xz"]:
            packed.add(file, f"runs/{file.name}")
