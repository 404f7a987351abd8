"""Measure what the page and the trace cost on large logs. Inputs are generated."""

import argparse
import tempfile
from pathlib import Path

from speed import PREAMBLE, generate, run_once, session_rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the pages")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        launches = generate(folder / "launches.csv", PREAMBLE, session_rows(1_000_000, 50))
        kernels = generate(folder / "kernels.csv", PREAMBLE, session_rows(100_000, 100_000))
        pages = options.keep or folder
        cases: list[tuple[Path, list[str], Path]] = [
            (launches, [], pages / "launches.html"),
            (launches, ["--by", "launch"], pages / "by_launch.html"),
            (kernels, [], pages / "kernels.html"),
            (launches, [], folder / "launches.trace.json"),
        ]
        for log, flags, output in cases:
            cost = run_once([options.program, str(log), *flags, "-o", str(output)])
            size = output.stat().st_size / 1e6
            print(f"{output.name}: {cost.seconds:.1f} s in {cost.mib:.0f} MiB, {size:.2f} MB")


if __name__ == "__main__":
    main()
