"""The bridge's examples, and logins and TLS through them. The arguments are the C example, the
project's folder and openssl."""
import base64
import binascii
import json
import os
import select
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

EXAMPLE, ROOT, OPENSSL = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), sys.argv[3]
sys.path += [str(ROOT / "tests/cli"), str(ROOT / "docs/examples")]

import tap
from nats_server import Server
from tap import expect, expect_in

CLEAN = {name: value for name, value in os.environ.items() if not name.startswith("NATS_")}


@contextmanager
def running(*command, **variables):
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          text=True, env=CLEAN | {k: str(v) for k, v in variables.items()}) as process:
        try:
            yield process
        finally:
            process.kill()


def await_line(game, line):
    if line + "\n" not in game.stdout:
        raise AssertionError(f"the game ended before '{line}': {game.stderr.read()}")


def finish(game):
    game.terminate()
    said = game.stdout.read()
    expect((game.wait(), game.stderr.read()), (0, ""))
    return said


def a_mind_in_c_and_then_one_in_python_lead_the_dog():
    with Server() as server, running(EXAMPLE, "game", server.url) as game:
        await_line(game, "the dog is at home")
        with running(EXAMPLE, "mind", server.url):
            await_line(game, "the dog is at the bone")
        await_line(game, "the dog is at home")
        with running(sys.executable, "-B", ROOT / "docs/examples/remote.py", "127.0.0.1", server.port):
            await_line(game, "the dog is at the bone")
        expect([line for line in finish(game).splitlines()
                if line.startswith("dropped") and "stale" not in line], [])


def the_pages_packet_is_accepted_and_bad_ones_are_counted():
    from remote import Nats
    page = (ROOT / "docs/bridge.md").read_text()
    answer = json.loads(page.split("```json\n")[1].split("```")[0])
    with Server() as server, running(EXAMPLE, "game", server.url) as game:
        await_line(game, "the dog is at home")
        nats = Nats("127.0.0.1", server.port)
        packets = map(json.loads, nats.listen("lamina.bridge.main.mind"))

        def send(packet, **changes):
            answer["sequence"] += 1
            answer["heard"] = {"run": packet["run"], "tick": packet["tick"]}
            nats.publish("lamina.bridge.main.game", json.dumps(answer | changes).encode())

        first = next(packets)
        nats.publish("lamina.bridge.main.game", b"{")
        send(first, padding="x" * 70000)
        next(packet for packet in packets if packet["tick"] > first["tick"] + 30)
        send(first)
        for packet in packets:
            send(packet)
            if select.select([game.stdout], [], [], 0)[0]:
                break
        await_line(game, "the dog is at the bone")
        said = finish(game)
        for line in ("as oversized: 1\n", "as malformed: 1\n", "as stale: "):
            expect_in(line, said)


def no_wild_number_stops_the_dog():
    from remote import Nats

    wild = [{"velocity": [3e38, 0]}, {"velocity": [0, -3e38]}, {"distance": -1}, {"pace": 3e38}]
    with Server() as server, running(EXAMPLE, "game", server.url) as game:
        await_line(game, "the dog is at home")
        nats = Nats("127.0.0.1", server.port)
        for number, packet in enumerate(map(json.loads, nats.listen("lamina.bridge.main.mind"))):
            goals = [{"kind": 4, "position": [1, 0.5]} | more for more in [{}, *wild]]
            nats.publish("lamina.bridge.main.game", json.dumps({
                "lamina": 1, "from": "mind", "run": "a", "sequence": number + 1, "tick": 0,
                "heard": {"run": packet["run"], "tick": packet["tick"]},
                "items": [{"signal": "move", "agent": "7", "value": goal} for goal in goals]}).encode())
            if select.select([game.stdout], [], [], 0)[0] or number == 600:
                break
        assert number < 600, "the dog never came"
        await_line(game, "the dog is at the bone")
        expect(int(finish(game).partition("as value: ")[2].split()[0]) % len(wild), 0)


def connects(url, **variables):
    with running(EXAMPLE, "game", url, **variables) as game:
        await_line(game, "the dog is at home")
        finish(game)


def is_refused(url, why, **variables):
    """With one line and no more: the NATS client must not print."""
    with running(EXAMPLE, "game", url, **variables) as game:
        said, complaint = game.communicate(timeout=100)
        expect((game.returncode, said, complaint.count("\n")), (1, "", 1))
        expect_in(why, complaint)


def openssl(*words):
    return subprocess.run([OPENSSL, *map(str, words)], check=True, capture_output=True).stdout


def certify(folder, name, address):
    """A certificate that is its own authority."""
    openssl("req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
            "-subj", f"/CN={name}", "-addext", f"subjectAltName=IP:{address}",
            "-out", folder / f"{name}.pem", "-keyout", folder / f"{name}.key")
    return folder / f"{name}.pem", folder / f"{name}.key"


def tls_checks_both_ends():
    with tempfile.TemporaryDirectory() as name, Server() as server:
        folder = Path(name)
        pem, key = certify(folder, "server", "127.0.0.1")
        other_pem, other_key = certify(folder, "other", "127.0.0.2")
        is_refused(server.url.replace("nats:", "tls:"), "offers no TLS")
        is_refused(server.url, "holds no certificate", NATS_CA=key)
        is_refused(server.url, "not a certificate and its key", NATS_CERT=key, NATS_KEY=key)

        server.options = ["--tlsverify", "--tlscert", pem, "--tlskey", key, "--tlscacert", other_pem]
        server.restart()
        connects(server.url, NATS_CA=pem, NATS_CERT=other_pem, NATS_KEY=other_key)
        is_refused(server.url, "TLS with")
        is_refused(server.url, "TLS with", NATS_CA=other_pem)
        is_refused(server.url, "TLS with", NATS_CA=pem)
        is_refused(server.url, "TLS with", NATS_CA=pem, NATS_CERT=pem, NATS_KEY=key)

        server.options = ["--tls", "--tlscert", other_pem, "--tlskey", other_key]
        server.restart()
        is_refused(server.url, "TLS with", NATS_CA=other_pem)  # made out to another address


class Identity:
    """An Ed25519 key of NATS's: an operator's, an account's or a user's."""

    def __init__(self, folder, kind):
        self.kind, self.file = kind, folder / f"{kind}.key"
        openssl("genpkey", "-algorithm", "ed25519", "-out", self.file)
        prefix = ord(kind[0].upper()) - ord("A")
        public = openssl("pkey", "-in", self.file, "-pubout", "-outform", "DER")[-32:]
        seed = openssl("pkey", "-in", self.file, "-outform", "DER")[-32:]
        self.name = self.spell(bytes([prefix << 3]) + public)
        self.seed = self.spell(bytes([18 << 3 | prefix >> 2, prefix << 6 & 255]) + seed)

    @staticmethod
    def spell(raw):
        checksum = binascii.crc_hqx(raw, 0).to_bytes(2, "little")
        return base64.b32encode(raw + checksum).decode().rstrip("=")

    def vouch_for(self, subject, **claims):
        def encode(raw):
            return base64.urlsafe_b64encode(raw).decode().rstrip("=")

        body = {"iss": self.name, "sub": subject.name,
                "nats": {"type": subject.kind, "version": 2, **claims}}
        text = ".".join(encode(json.dumps(part).encode())
                        for part in ({"typ": "JWT", "alg": "ed25519-nkey"}, body))
        message = self.file.with_suffix(".message")
        message.write_text(text)
        return text + "." + encode(
            openssl("pkeyutl", "-sign", "-rawin", "-inkey", self.file, "-in", message))


def a_credentials_file_logs_in():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        operator, account, user = (Identity(folder, k) for k in ("operator", "account", "user"))
        system = Identity(folder, "a-system")
        system.kind = "account"
        limits = {"subs": -1, "data": -1, "payload": -1}
        accounts = "\n".join(f"{one.name}: {operator.vouch_for(one, limits=limits | {'conn': -1})}"
                             for one in (account, system))
        (folder / "conf").write_text(
            f"operator: {operator.vouch_for(operator)}\nsystem_account: {system.name}\n"
            f"resolver: MEMORY\nresolver_preload: {{\n{accounts}\n}}\n")
        for file, seed in (("good", user.seed), ("bad", Identity(folder, "u-other").seed)):
            (folder / file).write_text(
                f"-----BEGIN NATS USER JWT-----\n{account.vouch_for(user, **limits)}\n"
                "------END NATS USER JWT------\n\n"
                f"-----BEGIN USER NKEY SEED-----\n{seed}\n------END USER NKEY SEED------\n")
        (folder / "junk").write_text("hunter2\n")
        with Server("-c", folder / "conf") as server:
            connects(server.url, NATS_CREDS=folder / "good")
            is_refused(server.url, "refused the login")
            is_refused(server.url, "refused the login", NATS_CREDS=folder / "bad")
            is_refused(server.url, "credentials file", NATS_CREDS=folder / "junk")


sys.exit(tap.run(tap.named(
    a_mind_in_c_and_then_one_in_python_lead_the_dog,
    the_pages_packet_is_accepted_and_bad_ones_are_counted,
    no_wild_number_stops_the_dog,
    tls_checks_both_ends,
    a_credentials_file_logs_in,
)))
