"""Run the cmocka programs and the end-to-end tests, and print one total."""

import argparse
import os
import subprocess
import sys
import unittest
from collections import Counter
from pathlib import Path

TESTS = Path(__file__).resolve().parent


def chosen(folder: str, pattern: str, names: list[str]) -> list[str]:
    stems = sorted(path.stem for path in (TESTS / folder).glob(pattern))
    return [stem for stem in stems if not names or stem in names]


def run_unit(program: Path) -> Counter[str]:
    done = subprocess.run(
        [program],
        cwd=TESTS.parent,
        env={**os.environ, "CMOCKA_MESSAGE_OUTPUT": "TAP"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    lines = done.stdout.splitlines()
    passed = sum(line.startswith("ok ") for line in lines)
    failed = sum(line.startswith("not ok ") for line in lines)
    if done.returncode != 0 or failed or not passed:
        print(done.stdout)
        failed = max(failed, 1)
    print(f"{program.name}: {passed} of {passed + failed}", flush=True)
    return Counter(passed=passed, failed=failed)


def run_end_to_end(modules: list[str]) -> Counter[str]:
    sys.path.insert(0, str(TESTS / "e2e"))
    suite = unittest.defaultTestLoader.loadTestsFromNames(modules)
    result = unittest.TextTestRunner(stream=sys.stdout).run(suite)
    # A test with several failing subtests counts once.
    failed = {getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors}
    skipped = len(result.skipped)
    passed = max(result.testsRun - len(failed) - skipped, 0)
    return Counter(passed=passed, failed=len(failed), skipped=skipped)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="test files to run, such as test_number")
    parser.add_argument("--build", type=Path, default=TESTS.parent / "build")
    options = parser.parse_args()
    build = options.build.resolve()
    os.environ["CPROFCONV"] = str(build / "cprofconv")

    total: Counter[str] = Counter()
    for name in chosen("unit", "test_*.c", options.names):
        total += run_unit(build / "tests" / "unit" / name)
    if modules := chosen("e2e", "test_*.py", options.names):
        total += run_end_to_end(modules)
    if total["skipped"]:
        print(f"skipped for want of the corpus or a tool: {total['skipped']}")
    print(f"{total['passed']} passed, {total['failed']} failed")
    return 1 if total["failed"] or not total["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
