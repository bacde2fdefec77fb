"""Prints how many cases passed and how many failed, from Meson's testlog.json."""
import json
import re
import sys
from pathlib import Path

log = Path(sys.argv[1])
passed = failed = 0
for line in log.read_text().splitlines() if log.exists() else []:
    program = json.loads(line)
    passed += len(re.findall(r"(?m)^ok (?!.*# SKIP)", program["stdout"]))
    failures = len(re.findall(r"(?m)^not ok ", program["stdout"]))
    # A crash, a time-out or a sanitizer's report fails the program without failing a case.
    failed += max(failures, program["result"] != "OK")
print(passed, failed)
