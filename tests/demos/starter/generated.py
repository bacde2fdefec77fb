"""Runs `lamina new`, and then the commands of the README that it writes, just as they stand.

The argument is an installed `lamina`. Nothing in the environment says where the library is.
"""
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

UNSET = {"PKG_CONFIG_PATH", "LD_LIBRARY_PATH", "DISPLAY", "WAYLAND_DISPLAY"}
ENVIRONMENT = {key: value for key, value in os.environ.items() if key not in UNSET}
ENVIRONMENT["SDL_VIDEODRIVER"] = "dummy"


def run(command, folder):
    result = subprocess.run(command, cwd=folder, env=ENVIRONMENT, shell=isinstance(command, str),
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if result.returncode != 0 or "warning:" in result.stdout.lower():
        sys.exit(f"{command} gave {result.returncode}:\n{result.stdout}")
    return result.stdout


def heeds_closing(game):
    """Once SDL has started, it turns SIGTERM into the closing of the window."""
    caught = re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{game.pid}/status").read_text())[1]
    return int(caught, 16) >> (signal.SIGTERM - 1) & 1


def play(command, folder):
    """The game in its window must run until it is told to close, and then end well."""
    with subprocess.Popen([command], cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as game:
        while game.poll() is None and not heeds_closing(game):
            time.sleep(0.02)
        try:
            sys.exit(f"{command} ended by itself, with {game.wait(0.5)}")
        except subprocess.TimeoutExpired:
            game.send_signal(signal.SIGTERM)
        if game.communicate(timeout=60)[0] != "Still inside\n" or game.returncode != 0:
            sys.exit(f"{command} did not close well: {game.returncode}")


def main(tool):
    with tempfile.TemporaryDirectory() as home:
        project = Path(home, "Ann's \"first\" game")
        run([tool, "new", project], home)
        names = (project / "data/lamina-names.yaml").read_text()
        program = "build/Ann-s-first-game"
        blocks = re.findall(r"(?ms)^```sh\n(.*?)^```", (project / "README.md").read_text())
        commands = "".join(blocks).splitlines()
        assert program in commands and "meson test -C build" in commands, commands
        for command in commands:
            (play if command == program else run)(command, project)
        assert (project / "build/heist.png").read_bytes().startswith(b"\x89PNG")
        assert (project / "data/lamina-names.yaml").read_text() == names
    print("the generated project builds, passes its test and runs")


main(Path(sys.argv[1]).resolve())
