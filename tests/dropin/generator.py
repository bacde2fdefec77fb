#!/usr/bin/env python3
"""The drop-in's generator, on small libraries whose private names clash in every way.

Each is built twice, file by file and as a drop-in, and must print the same. The arguments are the
C compiler's command.
"""
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "framework/dropin"))
import generate  # noqa: E402

PUBLIC = """#ifndef LAMINA_H
#define LAMINA_H
#include <stddef.h>
#include <stdio.h>
#define LAM_MEMBER(owner, member) printf("%s.%s at %d\\n", #owner, #member, (int)offsetof(owner, member))
void lam_one(void);
void lam_two(void);
#endif
"""


def source(function, top, body):
    return f"#include <lamina/lamina.h>\n{top}\nvoid lam_{function}(void) {{ {body} }}\n"


def pair(top, body, **headers):
    """Two files of one name that differ only in N, and in the private headers beside them."""
    files = {}
    for number, (folder, function) in enumerate((("base", "one"), ("core", "two")), 1):
        texts = {"same.c": source(function, top, body)}
        for name, text in headers.items():
            guard = f"{folder}_{name}_H".upper()
            texts[f"{name}.h"] = f"#ifndef {guard}\n#define {guard}\n{text}\n#endif\n"
        files.update({f"{folder}/{name}": text.replace("$N", str(number))
                      for name, text in texts.items()})
    return files


CASES = {
    "functions, variables, types and constants": pair(
        """enum { FIRST = $N, SECOND };
        typedef struct cell { int values[SECOND]; } cell, *handle;
        typedef int rule(handle);
        static int count = $N, table[] = {FIRST, SECOND}, (*chosen)(handle);
        static rule size;
        static int size(handle it) { return (int)sizeof *it + count + table[1]; }""",
        'cell it; chosen = size; printf("%d count\\n", chosen(&it));'),
    "members keep their names": pair(
        """typedef int unit;
        static int speed(void) { return $N; }
        typedef struct body { char pad[$N], speed; unit unit; struct { int (*speed)(void); } inner; } body;
        #define SHOW(member) LAM_MEMBER(body, member)""",
        """body it = {.speed = 1, .inner = {.speed = speed}}; SHOW(speed); LAM_MEMBER(body, unit);
        printf("%d\\n", (&it)->inner.speed());"""),
    "quoted and pasted names keep their spelling": pair(
        """#define SHOW(type) LAM_MEMBER(type, x)
        #define CALL(name) name##_twice(#name)
        typedef struct point { char pad[$N], x; } point;
        static void say(const char *text) { printf("%s %s\\n", __func__, text); }
        static void say_twice(const char *text) { say(text); say(text); }""",
        "SHOW(point); CALL(say);"),
    "private headers and macros": pair(
        '#include "parts.h"\n#define OWN $N\nstruct hidden { int lami_depth; };',
        'struct hidden it = {OWN}; holder held = {&it}; printf("%d\\n", lami_limit() + held.it->lami_depth);',
        parts="""#define LIMIT (10 * $N)
        typedef struct holder { struct hidden *it; } holder;
        static inline int lami_limit(void) { return LIMIT; }"""),
    "a macro does not reach the next file": {
        "base/a.h": "#ifndef A_H\n#define A_H\n#define width 1\n#endif\n",
        "base/a.c": source("one", '#include "a.h"\n#define height 2', 'printf("%d", width + height);'),
        "core/b.c": source("two", "", 'int width = 3, height = 4; printf("%d", width + height);'),
    },
    "names that the system's headers have": {
        "base/a.c": source("one", "#include <stdlib.h>\n#include <time.h>", 'printf("%d", abs(-1));'),
        "core/b.c": source("two", "static int time = 2, div = 3;", 'printf("%d", time + div);'),
    },
    "a header with no guard is a template": {
        "base/kernel.h": "static int kernel(void) { return LANES; }\n",
        "base/a.c": source("one", '#define LANES 1\n#include "kernel.h"', 'printf("%d", kernel());'),
        "base/b.c": source("two", '#define LANES 2\n#include "kernel.h"', 'printf("%d", kernel());'),
    },
}


def run(root, *arguments):
    subprocess.run([*sys.argv[1:], "-std=c11", "-w", *arguments, "-o", "program"], cwd=root, check=True)
    return subprocess.run([root / "program"], check=True, capture_output=True, text=True).stdout


def agrees(root, sources):
    files = {f"framework/{name}": text for name, text in sources.items()}
    files["framework/lamina.c"] = "#include <lamina/lamina.h>\nint main(void) { lam_one(); lam_two(); }\n"
    files.update({"include/lamina/lamina.h": PUBLIC, "meson.build": "version: '1'", "LICENSE": "Free"})
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    for name, text in generate.generate(root).items():
        (root / name).write_text(text)
    expected = run(root, "-Iinclude", *(name for name in files if name.endswith(".c")))
    return expected != "" and run(root, "lamina.c") == expected


def main():
    print(f"1..{len(CASES)}")
    for number, (name, sources) in enumerate(CASES.items(), 1):
        with tempfile.TemporaryDirectory() as folder:
            try:
                passed = agrees(Path(folder).resolve(), sources)
            except subprocess.CalledProcessError:
                passed = False
        print(f"{'ok' if passed else 'not ok'} {number} - {name}", flush=True)


if __name__ == "__main__":
    main()
