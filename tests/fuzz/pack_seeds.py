"""pack_seeds.py LOG FOLDER: write the log in each kind of archive, as seeds for the fuzzers."""

import bz2
import gzip
import lzma
import sys
import tarfile
import zipfile
from pathlib import Path

log, folder = map(Path, sys.argv[1:])
for ending, module in {"gz": gzip, "bz2": bz2, "xz": lzma}.items():
    (folder / f"log.{ending}").write_bytes(module.compress(log.read_bytes()))
with zipfile.ZipFile(folder / "logs.zip", "w", zipfile.ZIP_DEFLATED) as packed:
    packed.write(log, "runs/log.csv")
for ending, style in {"": tarfile.GNU_FORMAT, "gz": tarfile.PAX_FORMAT}.items():
    with tarfile.open(folder / f"logs.t{ending or 'ar'}", f"w:{ending}", format=style) as packed:
        packed.add(log, "runs/log.csv")
        packed.add(folder / "logs.zip", "logs.zip")
