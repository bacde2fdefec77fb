"""The public headers keep those rules of docs/conventions.md that show in a declaration."""
import re
import sys
from pathlib import Path

import tap

ROOT = Path(sys.argv[1])
HEADERS = {path: path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("include/**/*.h"))}
CODE = re.sub(r"/\*.*?\*/|^#(?:.*?[^\\])?$", "", "\n".join(HEADERS.values()), flags=re.S | re.M)


def split_parameters(text):
    return [" ".join(part.split()) for part in re.sub(r"\([^()]*\)", "", text).split(",")]


FUNCTIONS = {
    name: (result.strip(), split_parameters(parameters))
    for result, name, parameters in re.findall(
        r"(?:LAM_API|static inline)\s+([\w\s*]+?)\b(lam_\w+)\(((?:[^()]|\([^()]*\))*)\)", CODE)
}


def places(parameters, pattern):
    return [index for index, parameter in enumerate(parameters) if re.match(pattern, parameter)]


def every_function_is_seen():
    tap.expect(len(FUNCTIONS), len(re.findall(r"\b(?:LAM_API|static inline)\b", CODE)))


def the_error_comes_last():
    tap.expect([name for name, (_, parameters) in FUNCTIONS.items()
                if places(parameters, r"lam_error \*") not in ([], [len(parameters) - 1])],
               ["lam_error_set", "lam_error_set_list"])


def the_world_comes_first():
    tap.expect([name for name, (_, parameters) in FUNCTIONS.items()
                if places(parameters, r"(const )?lam_world \*") not in ([], [0])],
               ["lam_lua_console"])  # a callback, whose data comes first


def the_allocator_comes_before_the_error():
    tap.expect([name for name, (_, parameters) in FUNCTIONS.items()
                if parameters[-1].startswith("lam_error *")
                and places(parameters, r"const lam_allocator \*") not in ([], [len(parameters) - 2])],
               [])


def what_is_created_says_why_not_and_can_be_destroyed():
    for name, (_, parameters) in FUNCTIONS.items():
        if name.endswith("_create") and not parameters[0].startswith("lam_world *"):
            tap.expect((name, parameters[-1]), (name, "lam_error *error"))
            tap.expect(FUNCTIONS[name.replace("_create", "_destroy")][0], "void")


def names_tell_what_is_returned():
    for pattern, expected in ((r"_(is|has)_", "bool"), (r"_table$", "const lam_table *"),
                              (r"_transfer$", "void"), (r"_save$", "lam_status")):
        tap.expect([name for name, (result, _) in FUNCTIONS.items()
                    if re.search(pattern, name) and result != expected], [])


def callback_types_are_function_types():
    tap.expect(re.findall(r"typedef [^;{]*\(\*(\w+)\)\(", CODE), [])


def an_enums_values_share_a_prefix():
    tap.expect([name for name, body in re.findall(r"enum (\w+) \{(.*?)\}", CODE, re.S)
                if len(set(re.findall(r"(?:^|,)\s*LAM_([A-Z0-9]+)", body))) > 1],
               ["lam_status", "lam_type"])


def identifiers_have_one_spelling():
    tap.expect(re.findall(r"(?i)\w*(?:centre|colour|behaviour|neighbour|[a-z]{3}[mnlrt]ise[dr]?\b)\w*", CODE), [])


def demos_and_examples_use_nothing_internal():
    paths = [*ROOT.glob("demos/**/*.[ch]"), *ROOT.glob("docs/examples/**/*.[ch]")]
    tap.expect([path.name for path in paths
                if "lam_internal_" in path.read_text(encoding="utf-8").lower()], [])


def the_formatter_has_reflowed_no_example():
    tap.expect([path.name for path, text in HEADERS.items()
                if re.search(r"^ \*     .*\n \* \S", text, re.M)], [])


sys.exit(tap.run(tap.named(
    every_function_is_seen,
    the_error_comes_last,
    the_world_comes_first,
    the_allocator_comes_before_the_error,
    what_is_created_says_why_not_and_can_be_destroyed,
    names_tell_what_is_returned,
    callback_types_are_function_types,
    an_enums_values_share_a_prefix,
    identifiers_have_one_spelling,
    demos_and_examples_use_nothing_internal,
    the_formatter_has_reflowed_no_example,
)))
