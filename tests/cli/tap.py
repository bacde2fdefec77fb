"""Runs cases and prints TAP, as tests/support/harness.h does for C."""
import subprocess
import tempfile
import traceback
from pathlib import Path


def lamina(tool, folder, *arguments, given=""):
    return subprocess.run([tool, *arguments], cwd=folder, capture_output=True, encoding="utf-8",
                          input=given, timeout=100, check=False)


def among(tool, files, *arguments, within=".", given=""):
    """Runs in a new folder of texts or bytes. The result's `picture` is out.png, if it wrote one."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(text.encode() if isinstance(text, str) else text)
        result = lamina(tool, Path(folder, within), *map(str, arguments), given=given)
        picture = Path(folder, within, "out.png")
        result.picture = picture.read_bytes() if picture.exists() else None
        return result


def expect(actual, expected):
    if actual != expected:
        raise AssertionError(f"{actual!r} is not {expected!r}")


def expect_in(part, whole):
    if part not in whole:
        raise AssertionError(f"{whole!r} lacks {part!r}")


def expect_refusal(result, status, reason):
    expect((result.returncode, result.stdout), (status, ""))
    expect_in(reason, result.stderr)


def named(*cases):
    return [(case.__name__.replace("_", " "), case) for case in cases]


def run(cases):
    """Takes pairs of a name and a function, and returns the exit status."""
    print(f"1..{len(cases)}")
    failed = False
    for number, (name, case) in enumerate(cases, 1):
        try:
            case()
            print(f"ok {number} - {name}")
        except Exception as error:
            failed = True
            print(f"not ok {number} - {name}")
            reason = str(error) if isinstance(error, AssertionError) else traceback.format_exc()
            print("".join(f"# {line}\n" for line in reason.splitlines()), end="")
    return int(failed)
