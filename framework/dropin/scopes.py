"""Reads a C file well enough to say which names it declares at file scope, and where it uses them.

Nothing is preprocessed, so both branches of an #if are read, and each must be balanced by itself.
"""
import re

TOKEN = re.compile(
    r"""(?P<skip>/\*.*?\*/|//[^\n]*|\\\n|[ \t\r]+)
      | (?P<line>\n)
      | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' | \.?\d(?:[eEpP][+-]|[\w.])*
      | [A-Za-z_]\w* | -> | \#\# | .""",
    re.DOTALL | re.VERBOSE | re.ASCII,
)
KEYWORDS = frozenset(
    """auto break case char const continue default do double else enum extern float for goto if
    inline int long register restrict return short signed sizeof static struct switch typedef union
    unsigned void volatile while bool defined alignas alignof static_assert offsetof""".split()
)
TAGS = ("struct", "union", "enum")
OPENING = ("(", "[", "{")
CLOSING = (")", "]", "}")


def is_name(word):
    """Names that begin with an underscore are the compiler's."""
    return word[0].isalpha() and word not in KEYWORDS


class Run:
    """The tokens of a file's code, or of one directive: their words, and where each starts."""

    def __init__(self):
        self.words = []
        self.starts = []

    def word(self, at):
        return self.words[at] if 0 <= at < len(self.words) else ";"

    def end(self, at):
        return self.starts[at] + len(self.words[at])

    def split(self, opening):
        """The (first, past the last) tokens of each item in the brackets that open there."""
        items, first, depth = [], opening + 1, 0
        for at in range(opening, len(self.words)):
            word = self.words[at]
            depth += (word in OPENING) - (word in CLOSING)
            if depth == 0 or (depth == 1 and word == ","):
                items.append((first, at))
                first = at + 1
            if depth == 0:
                return items
        return items + [(first, len(self.words))]

    def closing(self, opening):
        return self.split(opening)[-1][1]

    def declarators(self, first, last):
        """Yields each name that the declarations in a range declare: its token, its declaration's
        first token, and whether it is a function. Steps over bodies, parameters and values."""
        at, start, wanted = first, first, True
        while at < last:
            word, following = self.words[at], self.word(at + 1)
            if word in OPENING and not (wanted and word == "(" and following == "*"):
                is_body = word == "{" and self.word(at - 1) == ")"
                at = self.closing(at)
                if is_body:
                    start, wanted = at + 1, True
            elif word in (";", ","):
                start, wanted = at + 1 if word == ";" else start, True
            elif wanted and is_name(word) and self.word(at - 1) not in TAGS and at > start:
                if following == "(":
                    # Not the type in `type (*name)(void)`, nor an attribute such as LAM_PRINTF().
                    wanted = self.word(at + 2) == "*" or word.isupper()
                else:
                    wanted = following not in (";", ",", "=", "[", ")", ":")
                if not wanted:
                    yield at, start, following == "("
            at += 1


class Macro:
    def __init__(self, run):
        self.run = run
        self.name = run.words[2]
        self.parameters = []
        self.body = 3
        if run.word(3) == "(" and run.starts[3] == run.end(2):
            self.parameters = ["".join(run.words[slice(*item)]) for item in run.split(3)]
            self.body = run.closing(3) + 1


class Scope:
    """What one file declares."""

    def __init__(self, text):
        self.text = text
        self.code = Run()
        self.directives = []
        self.read_tokens()
        self.macros = [Macro(run) for run in self.directives if run.word(1) == "define"]
        self.declared = set()  # types, tags, constants, functions and variables with no linkage
        self.linked = set()  # functions and variables that may have some
        self.mentioned = set()  # tags, which may be declared elsewhere
        self.functions = []  # the first and last token of each body, and its function's name
        self.read_declarations()

    def parameters(self, run):
        """Those of the macro that a run defines, if it does."""
        return next((macro.parameters for macro in self.macros if macro.run is run), [])

    def read_tokens(self):
        run, fresh = self.code, True
        for token in TOKEN.finditer(self.text):
            if token.lastgroup == "line":
                run, fresh = self.code, True
            elif not token.lastgroup:
                if fresh and token[0] == "#":
                    run = Run()
                    self.directives.append(run)
                fresh = False
                run.words.append(token[0])
                run.starts.append(token.start())

    def read_declarations(self):
        code = self.code
        for at, start, is_function in code.declarators(0, len(code.words)):
            is_local = any(word in ("static", "typedef") or word.endswith("_INLINE") and
                           word != "LAM_NEVER_INLINE" for word in code.words[start:at])
            (self.declared if is_local else self.linked).add(code.words[at])
            body = code.closing(at + 1) + 1 if is_function else -1
            if code.word(body) == "{":
                self.functions.append((body, code.closing(body), code.words[at]))
        for at, word in enumerate(code.words):
            if word not in TAGS:
                continue
            body = at + 1
            if is_name(code.word(body)):
                (self.declared if code.word(at + 2) == "{" else self.mentioned).add(code.words[body])
                body += 1
            if word == "enum" and code.word(body) == "{":
                self.declared.update(
                    code.words[first] for first, last in code.split(body) if first < last)


def members(run, macros):
    """The tokens that name members of structs. These have a name space of their own, and field
    tables store their spelling, so they are never renamed."""
    found = set()
    for at, word in enumerate(run.words):
        if word in (".", "->"):
            found.add(at + 1)
        elif word in ("struct", "union"):
            body = at + 1 + is_name(run.word(at + 1))
            if run.word(body) == "{":
                found.update(name for name, _, _ in run.declarators(body + 1, run.closing(body)))
        elif run.word(at + 1) == "(" and (word == "offsetof" or word in macros):
            places = {1} if word == "offsetof" else member_parameters(macros[word], macros)
            if places:
                found.update(first for place, (first, _) in enumerate(run.split(at + 1))
                             if place in places)
    return found


def member_parameters(macro, macros):
    if not macro.parameters:
        return set()
    others = {word: macros[word] for word in macro.run.words if word in macros and word != macro.name}
    words = {macro.run.word(at) for at in members(macro.run, others)}
    return {place for place, parameter in enumerate(macro.parameters) if parameter in words}


def quoted_parameters(macro, macros):
    """Those whose spelling matters: to # or ##, here or in a macro that they are passed to."""
    run, words = macro.run, set()
    for at in range(macro.body, len(run.words)):
        word = run.words[at]
        if run.word(at - 1) in ("#", "##") or run.word(at + 1) == "##":
            words.add(word)
        elif word in macros and word != macro.name and run.word(at + 1) == "(":
            places = quoted_parameters(macros[word], macros)
            for place, (first, last) in enumerate(run.split(at + 1)):
                words.update(run.words[first:last] if place in places else ())
    words.update(["..."] if "__VA_ARGS__" in words else [])
    return {place for place, parameter in enumerate(macro.parameters) if parameter in words}
