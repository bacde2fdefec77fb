"""The mind of remote.c in another language, with only the standard library: remote.py HOST PORT

It speaks the wire format of docs/bridge.md, and as much of NATS's own protocol as that needs.
"""
import json
import secrets
import socket
import sys

NAME, PEER, CHANNEL = "mind", "game", "main"
ARRIVE = 4  # LAM_GOAL_ARRIVE


class Nats:
    def __init__(self, host, port):
        self.stream = socket.create_connection((host, port)).makefile("rwb")
        self.stream.readline()  # INFO
        self.write(b'CONNECT {"verbose":false}')

    def write(self, *lines):
        self.stream.write(b"".join(line + b"\r\n" for line in lines))
        self.stream.flush()

    def publish(self, subject, payload):
        self.write(f"PUB {subject} {len(payload)}".encode(), payload)

    def listen(self, subject):
        self.write(f"SUB {subject} 1".encode())
        for line in self.stream:
            if line.startswith(b"PING"):
                self.write(b"PONG")
            elif line.startswith(b"-ERR"):
                sys.exit(line.decode().strip())
            elif line.startswith(b"MSG"):
                yield self.stream.read(int(line.split()[-1]) + 2)[:-2]


def think(items):
    """Sends each dog after what it has smelt."""
    return [
        {"signal": "move", "agent": item["to"]["agent"],
         "value": {"kind": ARRIVE, "position": item["value"]}}
        for item in items if item.get("topic") == "scent"
    ]


def main(host, port):
    nats = Nats(host, int(port))
    run = secrets.token_hex(8)
    # It keeps no clock, and answers each packet. The game's heartbeats then pace its own.
    for sequence, payload in enumerate(nats.listen(f"lamina.bridge.{CHANNEL}.{NAME}"), 1):
        packet = json.loads(payload)
        answer = {
            "lamina": 1, "from": NAME, "run": run, "sequence": sequence, "tick": 0,
            "heard": {"run": packet["run"], "tick": packet["tick"]},
            "items": think(packet["items"]),
        }
        nats.publish(f"lamina.bridge.{CHANNEL}.{PEER}", json.dumps(answer).encode())


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: remote.py HOST PORT")
    main(*sys.argv[1:])
