"""Writes the C file that holds what `lamina new` writes out. See new.h.

The arguments are that file, the two places to look for lamina.pc, and the starter's files.
"""
import sys
from pathlib import Path

RENAMED = {"gitignore": ".gitignore", "meson.build.in": "meson.build"}


def array(name, data):
    """Bytes rather than a string, which ISO C lets be only 4,095 long."""
    rows = (", ".join(map(str, data[start:start + 24])) for start in range(0, len(data), 24))
    return f"static const unsigned char {name}[] = {{\n" + "".join(f"{row},\n" for row in rows) + "0};\n"


def main(output, relative, absolute, *paths):
    parts = ['#include "new.h"\n', array("relative", relative.encode()), array("absolute", absolute.encode()),
             "const char *const cli_new_pkgconfig_from_tool = (const char *)relative;\n",
             "const char *const cli_new_pkgconfig = (const char *)absolute;\n"]
    entries = []
    for number, path in enumerate(map(Path, paths)):
        parts.append(array(f"file{number}", path.read_bytes()))
        name = ("data/" if path.parent.name == "data" else "") + RENAMED.get(path.name, path.name)
        is_template = str(path.parent.name == "project").lower()
        entries.append(f'{{"{name}", (const char *)file{number}, {is_template}}},\n')
    parts.append("const cli_new_file cli_new_files[] = {\n" + "".join(entries) + "{NULL}};\n")
    Path(output).write_text("".join(parts), encoding="ascii")


main(*sys.argv[1:])
