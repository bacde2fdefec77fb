"""Runs clang-tidy once on each C file of a build, on every core, and prints only its findings.

    tidy.py BUILD [--deep]
"""
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# By default the analyzer follows 225,000 states through any function with a loop. A shallow
# analysis follows calls into small functions only, and takes each of the others by itself.
DEEP = "--deep" in sys.argv[2:]
DEPTH = "max-nodes=30000" if DEEP else "mode=shallow,max-nodes=15000"
TESTS = Path("tests").resolve()
FLAGS = ["-Xclang", "-analyzer-config", "-Xclang", DEPTH]
EXTRA = [f"--extra-arg={flag}" for flag in FLAGS]

# A file that several programs share has several commands, and clang-tidy would run them all.
commands = {}
for command in json.loads(Path(sys.argv[1], "compile_commands.json").read_text()):
    source = Path(command["directory"], command["file"]).resolve()
    is_generated = source.is_relative_to(Path(sys.argv[1]).resolve())
    if source.suffix == ".c" and not is_generated:
        commands.setdefault(source, command)

with tempfile.TemporaryDirectory() as folder:
    Path(folder, "compile_commands.json").write_text(json.dumps(list(commands.values())))

    def is_clean(path: Path) -> bool:
        checks = [] if DEEP or not path.is_relative_to(TESTS) else ["--checks=-clang-analyzer-*"]
        done = subprocess.run(["clang-tidy", "--quiet", "-p", folder, *EXTRA, *checks, path],
                              text=True, capture_output=True, check=False)
        if done.returncode != 0:
            print(done.stdout or done.stderr, flush=True)
        return done.returncode == 0

    # The largest go first, so that no core is left waiting at the end.
    paths = sorted(commands, key=lambda path: -path.stat().st_size)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        clean = list(pool.map(is_clean, paths))

print(f"clang-tidy: {sum(clean)} of {len(clean)} files are clean")
sys.exit(0 if clean and all(clean) else 1)
