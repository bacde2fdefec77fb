#!/usr/bin/env python3
"""Runs `lamina fuzzy` and the `fuzzylite` program on random engines, and lists where they differ.

usage: fuzzy_compare.py LAMINA [ENGINES [FIRST_SEED]]

An engine that differs is left in the current folder as differs-SEED.fll, with its rows.
"""
import math
import random
import subprocess
import sys
import tempfile
from pathlib import Path

ROWS = 40
T_NORMS = ("Minimum AlgebraicProduct BoundedDifference DrasticProduct EinsteinProduct "
           "HamacherProduct NilpotentMinimum").split()
S_NORMS = ("Maximum AlgebraicSum BoundedSum DrasticSum EinsteinSum HamacherSum NilpotentMaximum "
           "NormalizedSum UnboundedSum").split()
HEDGES = "not very somewhat extremely seldom".split()
SAMPLERS = "Centroid Bisector SmallestOfMaximum MeanOfMaximum LargestOfMaximum".split()
MONOTONIC = "Ramp Sigmoid Concave SShape ZShape".split()
SHAPES = MONOTONIC + ("Triangle Trapezoid Rectangle Binary Cosine Gaussian GaussianProduct Bell Spike "
                      "SigmoidDifference SigmoidProduct PiShape Discrete").split()
OF_ONE = ("abs fabs ceil floor round sqrt exp log log10 log1p sin cos tan asin acos atan sinh cosh "
          "tanh asinh acosh atanh").split()
OF_TWO = "pow atan2 fmod min max eq neq lt le gt ge".split()


class Maker(random.Random):
    def chance(self, share):
        return self.random() < share

    def flag(self, share):
        return str(self.chance(share)).lower()

    def point(self, low, high):
        """Half lie on a coarse grid, so that inputs land on corners and corners on each other."""
        share = self.randint(0, 10) / 10 if self.chance(0.5) else self.uniform(-0.1, 1.1)
        return round(low + (high - low) * share, 3)

    def shape(self, kind, low, high):
        a, b, c, d = sorted(self.point(low, high) for _ in range(4))
        width, other = (round((high - low) * self.uniform(0.05, 0.6), 3) for _ in range(2))
        slope = round(self.choice([-1, 1]) * 4 / width, 3)
        ends = self.sample([a, a + width], 2)
        left = -math.inf if self.chance(0.1) else a
        right = math.inf if self.chance(0.1) else d
        numbers = {
            "Triangle": [left, b, right], "Trapezoid": [left, b, c, right], "Rectangle": [left, right],
            "Ramp": ends, "Concave": ends, "Binary": [b, self.choice([-math.inf, math.inf])],
            "Cosine": [b, width], "Gaussian": [b, width], "Spike": [b, width], "Sigmoid": [b, slope],
            "GaussianProduct": [self.choice([a, c]), width, b, other],
            "Bell": [b, width, self.choice([1, 2, 2.5, 3.278])],
            "SigmoidDifference": [a, slope, round(4 / other, 3), d],
            "SigmoidProduct": [a, slope, round(-4 / other, 3), d],
            "SShape": [a, d], "ZShape": [a, d], "PiShape": [a, b, c, d],
            "Discrete": [n for x in (a, b, c, d) for n in (x, self.randint(0, 8) / 8)],
        }[kind]
        if self.chance(0.15):
            numbers.append(self.choice([0.5, 0.75, 0.9]))
        return " ".join([kind] + [f"{number:.3f}" for number in numbers])

    def formula(self, names, depth=3):
        def part():
            return self.formula(names, depth - 1)
        if depth == 0 or self.chance(0.2):
            return self.choice(names) if self.chance(0.6) else f"{self.uniform(0.1, 3):.2f}"
        return self.choice([
            lambda: f"{part()} {self.choice('+-*/')} {part()}",
            lambda: f"({part()} {self.choice(['+', '-', '*', '/', '%', 'and', 'or'])} {part()})",
            lambda: f"({part()}) ^ {self.choice(['2', '0.5', '1.1 ^ 2'])}",
            lambda: f"{self.choice('~!')}({part()})",
            lambda: f"{self.choice(OF_ONE)}({part()})",
            lambda: f"{self.choice(OF_TWO)}(({part()}), ({part()}))",
        ])()

    def sugeno(self, inputs):
        count = len(inputs) + self.chance(0.8)
        return self.choice([
            f"Constant {self.uniform(-5, 5):.3f}",
            "Linear " + " ".join(f"{self.uniform(-2, 2):.3f}" for _ in range(count)),
            f"Function {self.formula(inputs)}",
        ])

    def variable(self, heading, name, term):
        low = self.choice([0, -1, -10, 2.5])
        high = low + self.choice([1, 2, 10, 30])
        self.ranges[name] = (low, high)
        self.terms[name] = [f"t{index}" for index in range(self.randint(1, 4))]
        return [f"{heading}: {name}", f"enabled: {self.flag(0.95)}", f"range: {low} {high}",
                f"lock-range: {self.flag(0.3)}"
                ] + [f"term: {each} {term(low, high)}" for each in self.terms[name]]

    def output(self, name, inputs):
        kind = self.choice(["Mamdani", "Mamdani", "TakagiSugeno", "Tsukamoto", "mixed"])

        def term(low, high):
            if kind == "TakagiSugeno" or (kind != "Tsukamoto" and self.chance(0.1)):
                return self.sugeno(inputs)
            return self.shape(self.choice(MONOTONIC if kind == "Tsukamoto" else SHAPES), low, high)
        if kind == "Mamdani":
            aggregation = self.choice(S_NORMS + ["Maximum"] * 5)
            defuzzifier = f"{self.choice(SAMPLERS)} {self.choice([7, 100, 200, 601])}"
        else:
            aggregation = self.choice(S_NORMS + ["none"] * 9)
            named = self.choice(["TakagiSugeno", "Tsukamoto"]) if kind == "mixed" else kind
            defuzzifier = f"Weighted{self.choice(['Average', 'Sum'])} {self.choice([named, 'Automatic'])}"
        return self.variable("OutputVariable", name, term) + [
            f"aggregation: {aggregation}", f"defuzzifier: {defuzzifier}",
            f"default: {self.choice(['nan', 'nan', '0.5', '-40'])}", f"lock-previous: {self.flag(0.3)}"]

    def statement(self, names):
        name = self.choice(names)
        hedges = self.choices(HEDGES, k=self.choice([0, 0, 0, 0, 1, 1, 2]))
        return " ".join([name, "is", *hedges, self.choice(self.terms[name])])

    def condition(self, names, depth=2):
        if depth == 0 or self.chance(0.4):
            return f"{self.choice(names)} is {self.choice(['any', 'not any'])}" if self.chance(0.04) \
                else self.statement(names)
        text = f" {self.choice(['and', 'and', 'or'])} ".join(self.condition(names, depth - 1) for _ in range(2))
        return f"({text})" if self.chance(0.4) else text

    def block(self, inputs, outputs):
        count, threshold = self.randint(1, 3), self.choice([0, 0.25, 0.5])
        activation = "General" if self.chance(0.5) else self.choice([
            f"First {count} {threshold}", f"Last {count} {threshold}", f"Highest {count}",
            f"Lowest {count}", "Proportional",
            f"Threshold {self.choice(['<', '<=', '==', '!=', '>=', '>'])} {threshold}"])
        lines = ["RuleBlock:", f"enabled: {self.flag(0.95)}",
                 f"conjunction: {self.choice(T_NORMS)}", f"disjunction: {self.choice(S_NORMS)}",
                 f"implication: {self.choice(T_NORMS + T_NORMS[:2] * 3)}", f"activation: {activation}"]
        for index in range(self.randint(1, 7)):
            then = " and ".join(self.statement(outputs) for _ in range(self.choice([1, 1, 2])))
            # Rules of equal degree are ranked in no stated order, so weights keep them apart.
            ranked = activation.startswith(("Highest", "Lowest"))
            weight = f" with {0.99 - 0.0713 * index:.4f}" if ranked or self.chance(0.2) else ""
            names = inputs + outputs if self.chance(0.15) else inputs
            lines.append(f"rule: if {self.condition(names)} then {then}{weight}")
        return lines

    def engine(self):
        self.ranges, self.terms = {}, {}
        inputs = [f"in{index}" for index in range(self.randint(1, 3))]
        outputs = [f"out{index}" for index in range(self.randint(1, 2))]
        lines = ["Engine: random"]
        for name in inputs:
            lines += self.variable("InputVariable", name, lambda low, high: (
                f"Function abs(sin({self.formula(['x'], 1)}))" if self.chance(0.04)
                else self.shape(self.choice(SHAPES), low, high)))
        for name in outputs:
            lines += self.output(name, inputs)
        for _ in range(self.choice([1, 1, 2])):
            lines += self.block(inputs, outputs)
        rows = [" ".join(self.choice(["nan", "inf", "-inf"]) if self.chance(0.02)
                         else str(self.point(*self.ranges[name])) for name in inputs) for _ in range(ROWS)]
        return "\n".join(lines) + "\n", "\n".join(rows) + "\n"


def agree(ours, theirs):
    return (math.isnan(ours) and math.isnan(theirs)) or math.isclose(ours, theirs, rel_tol=1e-9, abs_tol=1e-6)


def difference(lamina, folder, text, rows):
    engine, given, table = folder / "engine.fll", folder / "rows.fld", folder / "table.fld"
    engine.write_text(text)
    given.write_text(rows)
    table.write_text("")
    peer = subprocess.run(["fuzzylite", "-i", engine, "-if", "fll", "-o", table, "-of", "fld", "-d", given,
                           "-decimals", "9", "-dheader", "false", "-dinputs", "false"],
                          capture_output=True, text=True)
    run = subprocess.run([lamina, "fuzzy", engine], input=rows, capture_output=True, text=True)
    ours, theirs = run.stdout.splitlines(), table.read_text().splitlines()
    if len(ours) != ROWS or len(theirs) != ROWS:
        return f"refused: {(run.stderr if len(ours) != ROWS else peer.stdout + peer.stderr)[:300]}"
    for row, one, other in zip(rows.splitlines(), ours, theirs):
        if not all(agree(float(a), float(b)) for a, b in zip(one.split(), other.split(), strict=True)):
            return f"for {row}, lamina gives {one} and fuzzylite {other}"
    return None


def main(lamina, engines="1000", first="1"):
    differing = 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(int(first), int(first) + int(engines)):
            text, rows = Maker(seed).engine()
            if found := difference(lamina, Path(folder), text, rows):
                differing += 1
                print(f"seed {seed}: {found}")
                Path(f"differs-{seed}.fll").write_text(text)
                Path(f"differs-{seed}.fld").write_text(rows)
    print(f"{int(engines) - differing} of {engines} engines agree on all {ROWS} rows")
    return differing > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if 2 <= len(sys.argv) <= 4 and sys.argv[1] != "--help" else __doc__)
