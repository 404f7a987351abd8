"""Measure speed and memory against the targets, beside DuckDB. Inputs are generated."""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

PREAMBLE = (
    "# CUDA_PROFILE_LOG_VERSION 2.0\n# CUDA_PROFILE_CSV 1\n# CUDA_DEVICE 0 Tesla C2050\n"
    "method,gputime,cputime,occupancy,gridSizeX,gridSizeY,blockSizeX,sm_cta_launched,gld_request,"
    "gst_request,l1_global_load_hit,l1_global_load_miss,global_store_transaction,inst_issued,"
    "l2 read requests,dram reads,dram writes\n"
)
TESLA_PREAMBLE = (
    "# CUDA_PROFILE_LOG_VERSION 1.4\n# CUDA_PROFILE_CSV 1\n# CUDA_DEVICE_NAME 0 GeForce GTX 280\n"
    "timestamp,method,gputime,cputime,occupancy,gridSizeX,gridSizeY,blockSizeX,blockSizeY,"
    "cta_launched,gld_32b,gld_64b,gld_128b,gst_32b,gst_64b,gst_128b,instructions\n"
)
TRACE_PREAMBLE = (
    '==1== Profiling result:\n"Start","Duration","Grid X","Grid Y","Grid Z","Block X","Block Y",'
    '"Block Z","Size","Throughput","Device","Context","Stream","Name"\nms,us,,,,,,,MB,GB/s,,,,\n'
)


@dataclass
class Cost:
    seconds: float
    mib: float


def session_rows(count: int, kernels: int) -> Iterator[str]:
    draw = random.Random(1)
    tails = []
    for _ in range(min(count, 5003)):
        seen = draw.randint(40, 46)
        lines = seen * draw.randint(900, 1300)
        tails.append(
            f"{draw.uniform(2000, 9000):.2f},{draw.uniform(5, 90):.2f},0.667,20,30,256,{seen},"
            f"{lines},{lines // 40},{lines // 9},{lines},{lines // 40},{lines * 30},"
            f"{lines * 56},{lines * 25},{lines * 2}\n"
        )
    for row in range(count):
        yield f"_Z7k{row % kernels:06d}Pfi,{tails[row % len(tails)]}"


def tesla_rows(count: int, kernels: int) -> Iterator[str]:
    """Kernels in no order and no two rows alike, with timestamps as cudaprof prints them."""
    draw = random.Random(2)
    for row in range(count):
        seen, time_us = draw.randint(58, 62), draw.uniform(900, 2000)
        counts = ",".join(str(seen * draw.randint(10, 300)) for _ in range(6))
        yield (
            f"{row * 2000.5:g},_Z7k{draw.randrange(kernels):06d}Pfi,{time_us:g},{time_us + 12:g},"
            f"0.75,20,30,16,16,{seen},{counts},{seen * draw.randint(1000, 3000)}\n"
        )


def trace_rows(count: int) -> Iterator[str]:
    for row in range(count):
        yield (
            f"{row * 0.05:.6f},21.825000,64,64,1,16,16,1,,,"
            f'"GeForce GTX 1080 (0)","1","7","kernel{row % 50}(float*, int) [{row}]"\n'
        )


def generate(path: Path, preamble: str, rows: Iterator[str]) -> Path:
    with path.open("w") as log:
        log.write(preamble)
        log.writelines(rows)
    return path


def run_once(command: list[str]) -> Cost:
    # GNU time forks from a small process, so that Python's own size stays out of the peak.
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        subprocess.run(
            ["/usr/bin/time", "-f", "%M", "-o", peak.name, *command],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            check=True,
        )
        return Cost(time.perf_counter() - start, int(peak.read()) / 1024)


def measure(commands: list[list[str]], repeats: int, fresh: Path | None = None) -> list[Cost]:
    """The median time and the largest size of each command, run in turns."""
    runs: list[list[Cost]] = [[] for _ in commands]
    for _ in range(repeats):
        for costs, command in zip(runs, commands):
            if fresh:
                shutil.rmtree(fresh, ignore_errors=True)
                os.sync()
            costs.append(run_once(command))
    return [Cost(median(c.seconds for c in costs), max(c.mib for c in costs)) for costs in runs]


class Bench:
    def __init__(self, program: Path, folder: Path, repeats: int) -> None:
        self.program, self.folder, self.repeats = str(program), folder, repeats
        self.missed = 0
        self.large = generate(folder / "large.csv", PREAMBLE, session_rows(2_000_000, 50))

    def report(self, what: str, detail: str, met: bool) -> None:
        self.missed += not met
        print(f"{'ok    ' if met else 'MISSED'} {what}: {detail}", flush=True)

    def convert(self, log: Path, *options: str) -> list[str]:
        return [self.program, str(log), "--format", "csv", *options]

    def against_duckdb(self, duckdb: str, board: str, log: Path) -> None:
        query = (
            "SET threads=2; SELECT method, sum(COLUMNS(* EXCLUDE method)) "
            f"FROM read_csv('{log}', skip=3) GROUP BY method"
        )
        ours, peer = measure([self.convert(log), [duckdb, "-c", query]], self.repeats)
        self.report(
            f"{board}, {log.stat().st_size / 1e6:.0f} MB, 2,000,000 rows against DuckDB's sum",
            f"{ours.seconds:.2f} s in {ours.mib:.0f} MiB against {peer.seconds:.2f} s in "
            f"{peer.mib:.0f} MiB, ratio {ours.seconds / peer.seconds:.2f}",
            ours.seconds <= peer.seconds and ours.mib < 32,
        )

    def tenfold(self, what: str, small: list[str], large: list[str], bounded: bool) -> None:
        tenth, whole = measure([small, large], self.repeats)
        ratio = whole.seconds / tenth.seconds
        self.report(
            what,
            f"{tenth.seconds:.2f} s to {whole.seconds:.2f} s (x{ratio:.1f}), "
            f"{tenth.mib:.0f} to {whole.mib:.0f} MiB",
            ratio <= 11 and whole.mib <= tenth.mib + 1 if bounded else ratio <= 15,
        )

    def growth(self) -> None:
        small = generate(self.folder / "small.csv", PREAMBLE, session_rows(200_000, 50))
        for words in ("", "--by launch", "--by launch --format jsonl"):
            options = words.split()
            commands = self.convert(small, *options), self.convert(self.large, *options)
            self.tenfold(f"ten times the rows {words}".strip(), *commands, True)
        few, many = (
            generate(self.folder / f"{count}.csv", PREAMBLE, session_rows(count, count))
            for count in (10_000, 100_000)
        )
        self.tenfold("10,000 to 100,000 kernels", self.convert(few), self.convert(many), False)

    def repeated_kernels(self) -> None:
        once, often = (
            generate(self.folder / f"often{count}.csv", PREAMBLE, session_rows(count, 20_000))
            for count in (100_000, 1_000_000)
        )
        commands = self.convert(once), self.convert(often)
        self.tenfold("ten times the rows of 20,000 kernels", *commands, True)

    def trace(self) -> None:
        log = generate(self.folder / "trace.csv", TRACE_PREAMBLE, trace_rows(1_000_000))
        (cost,) = measure([self.convert(log)], self.repeats)
        detail = f"{cost.seconds:.2f} s in {cost.mib:.0f} MiB"
        self.report("nvprof trace of 1,000,000 rows", detail, cost.mib < 32)

    def batch(self) -> None:
        logs, output = self.folder / "logs", self.folder / "converted"
        rows = list(session_rows(40, 5))
        for number in range(10_000):
            (logs / str(number % 100)).mkdir(parents=True, exist_ok=True)
            generate(logs / str(number % 100) / f"{number}.csv", PREAMBLE, iter(rows))
        commands = [[self.program, "batch", str(logs), "-o", str(output), "-j", j] for j in "12"]
        one, two = measure(commands, self.repeats, fresh=output)
        self.report(
            "batch of 10,000 logs",
            f"{one.seconds:.2f} s with -j 1, {two.seconds:.2f} s with -j 2, "
            f"x{one.seconds / two.seconds:.2f}",
            one.seconds >= 1.6 * two.seconds,
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--duckdb", default="duckdb", help="the DuckDB command")
    parser.add_argument("--repeats", type=int, default=7)
    options = parser.parse_args()
    if not shutil.which(options.duckdb):
        parser.error("DuckDB is not found; install conda-forge's duckdb-cli, or give --duckdb")
    # DuckDB gets two threads, so cprofconv must not have more.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    cores = len(os.sched_getaffinity(0))
    print(f"{cores} cores, load {os.getloadavg()[0]:.2f}, median of {options.repeats}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.program.resolve(), Path(folder), options.repeats)
        tesla = generate(Path(folder) / "tesla.csv", TESLA_PREAMBLE, tesla_rows(2_000_000, 50))
        bench.against_duckdb(options.duckdb, "C2050", bench.large)
        bench.against_duckdb(options.duckdb, "GTX 280", tesla)
        bench.growth()
        bench.repeated_kernels()
        bench.trace()
        bench.batch()
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
