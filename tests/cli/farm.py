"""For workers.py: a server with its tuners and workers, a bare NATS client, and logins."""
import base64
import binascii
import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from nats_server import Server, wait_until

TOOL, GAME = (os.path.abspath(path) for path in sys.argv[1:3])
STUDY = """document: study
values: {x: [0, 9], y: [-4, 4], mode: {choices: [plain, best]}}
lowest: cost
trials: 40
"""


class Process:
    def __init__(self, folder, name, words, env):
        self.output, self.errors = folder / f"{name}.out", folder / f"{name}.err"
        self.journal, self.tuned = folder / f"{name}.journal", folder / f"{name}.yaml"
        clean = {key: value for key, value in os.environ.items() if not key.startswith("NATS_")}
        with open(self.output, "wb") as output, open(self.errors, "wb") as errors:
            self.process = subprocess.Popen([TOOL, *map(str, words)], cwd=folder, env=clean | env,
                                            stdin=subprocess.DEVNULL, stdout=output, stderr=errors)

    @property
    def said(self):
        return self.errors.read_text()

    def says(self, words):
        wait_until(lambda: words in self.said or self.process.poll() is not None, repr(words))
        assert words in self.said, f"{self.said!r} lacks {words!r}"
        return self

    def ends(self, status=0):
        assert self.process.wait(200) == status, f"exit {self.process.returncode}: {self.said}"
        return self

    def stop(self):
        self.process.terminate()
        return self.ends()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def outcomes(self):
        """The journal's lines, without their hashes, in order of id."""
        lines = self.journal.read_text().splitlines()[1:] if self.journal.exists() else []
        return sorted(line.rpartition(" ")[0] for line in lines)

    def result(self):
        self.ends()
        return self.output.read_text(), self.tuned.read_text(), self.outcomes()


class Farm:
    """Each process has a folder of its own, so that equal runs write equal files."""

    def __init__(self, *options, study=STUDY):
        self.study = study
        self.server = Server(*options)
        self.folder = self.server.folder
        self.processes = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
        self.server.end()

    def start(self, *words, env=None, folder=None):
        folder = folder or Path(tempfile.mkdtemp(dir=self.folder))
        (folder / "study.yaml").write_text(self.study)
        self.processes.append(Process(folder, "run", words, env or {}))
        return self.processes[-1]

    def work(self, *game, options=(), url=None, env=None, program=GAME):
        return self.start("work", "--nats", url or self.server.url, "--jobs", 1, *options, "--",
                          program, *game, env=env)

    def tune(self, *options, url=None, lease=2, **rest):
        return self.start("tune", "study.yaml", "--json", "--out", "run.yaml", "--journal",
                          "run.journal", "--nats", url or self.server.url, "--lease", lease,
                          *options, **rest)

    def tune_locally(self, *game, options=()):
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        words = json.dumps([GAME, *map(str, game)])
        (folder / "study.yaml").write_text(f"{self.study}program: {words}\n")
        self.processes.append(Process(folder, "run", [
            "tune", "study.yaml", "--json", "--out", "run.yaml", "--journal", "run.journal",
            *options], {}))
        return self.processes[-1]

    def played(self, log):
        """The stand-in's log: for each game its id, its parent's, its seed and its values."""
        path = self.folder / log
        return [line.split() for line in path.read_text().splitlines()] if path.exists() else []


class Client:
    """Knows only NATS's own protocol, as a program in another language would."""

    def __init__(self, server):
        self.socket = socket.create_connection(("127.0.0.1", server.port), timeout=60)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.stream = self.socket.makefile("rb")
        self.socket.sendall(b'CONNECT {"verbose":false}\r\n')
        self.subscribe(f"_INBOX.{id(self)}")

    def subscribe(self, subject):
        self.socket.sendall(f"SUB {subject} {subject}\r\n".encode())

    def send(self, subject, body, reply=""):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.socket.sendall(f"PUB {subject} {reply} {len(body)}\r\n".encode() + body + b"\r\n")

    def receive(self):
        """Returns the reply subject and the body."""
        while (words := self.stream.readline().decode().split())[0] != "MSG":
            if words[0] == "PING":
                self.socket.sendall(b"PONG\r\n")
        body = self.stream.read(int(words[-1]) + 2)[:-2]
        return words[3] if len(words) == 5 else None, json.loads(body)

    def ask(self, subject, body=b""):
        self.send(subject, body, f"_INBOX.{id(self)}")
        return self.receive()

    def stored(self):
        return self.ask("$JS.API.STREAM.INFO.LAMINA_TRIALS_default")[1].get("state", {}).get("messages")

    def pull(self):
        return self.ask("$JS.API.CONSUMER.MSG.NEXT.LAMINA_TRIALS_default.workers", {"batch": 1})


def openssl(folder, words):
    return subprocess.run(["openssl", *words.split()], cwd=folder, check=True,
                          capture_output=True).stdout


def make_certificates(folder):
    """Two unrelated certificates for 127.0.0.1, each its own authority."""
    for name in ("server", "client"):
        openssl(folder, f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 "
                        f"-subj /CN={name} -addext subjectAltName=IP:127.0.0.1 "
                        f"-keyout {name}.key -out {name}.pem")


class Signer:
    """An Ed25519 key in NATS's spelling. Its kind is O, A or U: an operator, account or user."""

    def __init__(self, folder, kind):
        self.folder, seed = folder, os.urandom(32)
        self.file = f"{seed[:4].hex()}.der"
        (folder / self.file).write_bytes(bytes.fromhex("302e020100300506032b657004220420") + seed)
        public = openssl(folder, f"pkey -inform DER -in {self.file} -pubout -outform DER")[-32:]
        prefix = (ord(kind) - ord("A")) << 3
        self.public = self.spell(bytes([prefix]) + public)
        self.seed = self.spell(bytes([18 << 3 | prefix >> 5, (prefix & 31) << 3]) + seed)

    @staticmethod
    def spell(raw):
        return base64.b32encode(raw + binascii.crc_hqx(raw, 0).to_bytes(2, "little")).decode().rstrip("=")

    def vouch(self, subject, kind, **claims):
        def encode(raw):
            return base64.urlsafe_b64encode(raw).decode().rstrip("=")

        parts = [{"typ": "JWT", "alg": "ed25519-nkey"},
                 {"iss": self.public, "sub": subject.public, "iat": 1,
                  "nats": {"type": kind, "version": 2, **claims}}]
        text = ".".join(encode(json.dumps(part).encode()) for part in parts)
        (self.folder / "claims").write_text(text)
        signature = openssl(self.folder, f"pkeyutl -sign -rawin -keyform DER -inkey {self.file} -in claims")
        return f"{text}.{encode(signature)}"


def make_credentials(folder):
    """Writes user.creds, and server.conf for a server that takes it."""
    operator, system, account, user = (Signer(folder, kind) for kind in "OAAU")
    free = dict.fromkeys(["subs", "data", "payload"], -1)
    limits = free | dict.fromkeys(["conn", "disk_storage", "streams", "consumer"], -1)
    (folder / "server.conf").write_text(
        f'operator: "{operator.vouch(operator, "operator")}"\n'
        f"system_account: {system.public}\nresolver: MEMORY\nresolver_preload: {{\n"
        f'{system.public}: "{operator.vouch(system, "account")}"\n'
        f'{account.public}: "{operator.vouch(account, "account", limits=limits)}"\n}}\n')
    (folder / "user.creds").write_text(
        f"-----BEGIN NATS USER JWT-----\n{account.vouch(user, 'user', **free)}\n"
        "------END NATS USER JWT------\n\n"
        f"-----BEGIN USER NKEY SEED-----\n{user.seed}\n------END USER NKEY SEED------\n")
