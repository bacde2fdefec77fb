"""Runs cases and prints TAP, as tests/support/harness.h does for C."""
import subprocess
import traceback


def lamina(tool, folder, *arguments):
    return subprocess.run([tool, *arguments], cwd=folder, capture_output=True, encoding="utf-8",
                          stdin=subprocess.DEVNULL, timeout=100, check=False)


def expect(actual, expected):
    if actual != expected:
        raise AssertionError(f"{actual!r} is not {expected!r}")


def expect_in(part, whole):
    if part not in whole:
        raise AssertionError(f"{whole!r} lacks {part!r}")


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
