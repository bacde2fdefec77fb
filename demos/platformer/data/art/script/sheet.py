"""Writes frames as a PNG, and their tags as JSON in Aseprite's format."""

import json
import struct
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from picture import Picture


class Clip(NamedTuple):
    frames: list[Picture]
    milliseconds: int = 100


Sheet = dict[str, Clip]


def clip(milliseconds: int, frames: Iterable[Picture]) -> Clip:
    return Clip(list(frames), milliseconds)


def still(*frames: Picture) -> Clip:
    return Clip(list(frames))


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def save_png(picture: Picture, path: Path) -> None:
    rows = bytearray()
    for y in range(picture.height):
        rows.append(0)  # no filter
        for x in range(picture.width):
            rows.extend(picture.pixels.get((x, y), (0, 0, 0, 0)))
    header = struct.pack(">IIBBBBB", picture.width, picture.height, 8, 6, 0, 0, 0)  # 8-bit RGBA
    chunks = ((b"IHDR", header), (b"IDAT", zlib.compress(rows, 9)), (b"IEND", b""))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(_chunk(*each) for each in chunks))


def _lines(items: list[dict[str, object]], indent: str) -> str:
    return "[\n" + ",\n".join(f"{indent}  {json.dumps(item)}" for item in items) + f"\n{indent}]"


def save_sheet(sheet: Sheet, folder: Path, name: str) -> None:
    """Frames are laid in rows, in order."""
    pictures = [frame for each in sheet.values() for frame in each.frames]
    width = max(min(sum(each.width for each in pictures), 256), *(each.width for each in pictures))
    whole = Picture(width, sum(each.height for each in pictures))
    frames: list[dict[str, object]] = []
    tags: list[dict[str, object]] = []
    x = y = bottom = 0
    for tag, (run, milliseconds) in sheet.items():
        last = len(frames) + len(run) - 1
        tags.append({"name": tag, "from": len(frames), "to": last, "direction": "forward"})
        for picture in run:
            if x + picture.width > width:
                x, y = 0, bottom
            whole.paste(picture, x, y)
            place = {"x": x, "y": y, "w": picture.width, "h": picture.height}
            frames.append({"frame": place, "duration": milliseconds})
            x, bottom = x + picture.width, max(bottom, y + picture.height)
    whole.height = bottom
    save_png(whole, folder / f"{name}.png")
    (folder / f"{name}.json").write_text(
        f'{{\n  "frames": {_lines(frames, "  ")},\n  "meta": {{\n'
        f'    "image": "{name}.png",\n    "format": "RGBA8888",\n'
        f'    "size": {json.dumps({"w": width, "h": bottom})},\n'
        f'    "frameTags": {_lines(tags, "    ")}\n  }}\n}}\n'
    )
