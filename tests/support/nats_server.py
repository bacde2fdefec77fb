"""A nats-server of a test's own, on a free port of 127.0.0.1, with JetStream and a temporary store.

    with Server() as server:
        run(["lamina", "work", "--nats", server.url, ...])
        server.restart()

The program is the one that NATS_SERVER names, or else nats-server.
"""

import os
import pathlib
import re
import signal
import subprocess
import tempfile
import time


def wait_until(condition, what, seconds=60):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.005)
    return value


class Server:
    def __init__(self, *options):
        """Returns once it takes clients. `options` are more arguments, read at each start."""
        self.options = list(options)
        self._temporary = tempfile.TemporaryDirectory(prefix="lamina-nats-")
        self.folder = pathlib.Path(self._temporary.name)
        self.port = -1
        self.process = None
        try:
            self.restart()
        except BaseException:
            self.end()
            raise

    @property
    def url(self):
        return f"nats://127.0.0.1:{self.port}"

    def restart(self):
        """Stops it if need be, and starts it on the same port and store."""
        self.stop()
        program = os.environ.get("NATS_SERVER", "nats-server")
        place = ["-a", "127.0.0.1", "-p", str(self.port), "-js", "-sd", self.folder]
        with open(self.folder / "log", "wb") as log:
            self.process = subprocess.Popen(
                [program, *place, *self.options], stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        self.port = wait_until(self._ready_port, "nats-server")

    def _ready_port(self):
        log = (self.folder / "log").read_text()
        if self.process.poll() is not None:
            raise RuntimeError(f"nats-server ended:\n{log}")
        found = re.search(r"client connections on 127\.0\.0\.1:(\d+)", log)
        return found and "Server is ready" in log and int(found[1])

    def stop(self):
        """Kills it, so that its port is closed. The store stays."""
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)

    def end(self):
        self.stop()
        self._temporary.cleanup()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.end()
