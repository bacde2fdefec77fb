"""What the tests of `lamina path` and `lamina crowd` share."""
import struct
import zlib


def map_text(rows):
    return f"type octile\nheight {len(rows)}\nwidth {len(rows[0])}\nmap\n" + "\n".join(rows) + "\n"


def as_saved(text):
    """The same text from other editors and systems."""
    windows = text.replace("\n", "\r\n")
    return [windows, windows.encode("utf-8-sig"), windows.encode("utf-16"), text.encode("utf-16-be"),
            text.replace("\n", "\r"), text.rstrip("\n"), "\n" + text.replace("\n", " \n\n")]


def read_png(data):
    """Rows of (red, green, blue), from a PNG of 8 bits a channel."""
    width, height, _, kind = struct.unpack(">IIBB", data[16:26])
    step, packed, at = {2: 3, 6: 4}[kind], b"", 8
    while at < len(data):
        size, name = struct.unpack(">I4s", data[at:at + 8])
        packed += data[at + 8:at + 8 + size] if name == b"IDAT" else b""
        at += size + 12
    raw, stride, rows = zlib.decompress(packed), step * width + 1, []
    above = [0] * (step + stride)
    for start in range(0, height * stride, stride):
        line = [0] * step + list(raw[start + 1:start + stride])
        for i in range(step, len(line)):
            left, up, corner = line[i - step], above[i], above[i - step]
            if raw[start] == 4:
                guess = left + up - corner
                line[i] += min(left, up, corner, key=lambda value, guess=guess: abs(guess - value))
            else:
                line[i] += (0, left, up, (left + up) // 2)[raw[start]]
            line[i] &= 255
        rows.append([tuple(line[i:i + 3]) for i in range(step, len(line), step)])
        above = line
    return rows


def color_at(rows, x, y):
    """At a place on a small map, whose cell (c, r) covers c..c+1, r..r+1."""
    cell, left, top = 16, 16, 56
    red, green, blue = rows[top + round(y * cell)][left + round(x * cell)]
    if max(red, green, blue) - min(red, green, blue) < 50:
        return "ground" if red > 200 else "wall"
    return max((red, "red"), (green, "green"), (blue, "blue"))[1]
