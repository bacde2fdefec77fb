"""Prints the Ninja targets that some tests need, or `all` if they are all of the tests.

    meson test -C BUILD --list --suite NAME | targets.py BUILD
"""
import json
import os
import sys
from pathlib import Path

build = Path(sys.argv[1]).resolve()
tests, targets = (json.loads((build / "meson-info" / f"intro-{part}.json").read_text())
                  for part in ("tests", "targets"))
files = {target["id"]: target["filename"] for target in targets}
listed = set(sys.stdin.read().splitlines())


def title(test: dict) -> str:
    suites = "+".join(suite.partition(":")[2] for suite in test["suite"])
    return f"lamina:{suites} / {test['name']}"


chosen = [test for test in tests if title(test) in listed]
# A line that is not understood may be another version's way of naming a test.
if len(chosen) == len(tests) or listed != set(map(title, chosen)):
    print("all")
else:
    needed = {path for test in chosen for target in test["depends"] for path in files[target]}
    print(*sorted(os.path.relpath(Path(path).resolve(), build) for path in needed), sep="\n")
