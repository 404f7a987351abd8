"""pack_seeds.py LOGS FOLDER: write archives and databases, as seeds for the fuzzers."""

import bz2
import gzip
import lzma
import sys
import tarfile
import zipfile
from pathlib import Path

import test_nvprof_database as nvprof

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

# nvprof's databases are built as their tests build them.
exports = nvprof.Exports()
exports.folder = folder
database = exports.export(
    KERNEL=[nvprof.kernel(0, 100_000, 5)],
    MEMCPY=[(nvprof.EPOCH, nvprof.EPOCH + 2000, 0, 7, 1, 2, 4096)],
    METRIC=[nvprof.count(nvprof.DRAM_READS, 131_072, 5)],
    EVENT=[(nvprof.FB_WRITES_0, 65_536, 5)],
)
(folder / "export.nvprof").write_bytes(database)
(folder / "session.nvvp").write_text(nvprof.session(database, database))
