"""`lamina train`, and `lamina check` on its files, from outside. The first argument is the program."""
import json
import random
import sys
import tempfile
from pathlib import Path

import tap
from tap import expect, expect_in, expect_refusal

TOOL = Path(sys.argv[1]).resolve()
QUICK = "--epochs", "40", "--hidden", "8"


def rows(seed, count=120):
    """A range and a health in unlike units, a turn that follows from them, and what to do."""
    dice = random.Random(seed)
    for _ in range(count):
        reach, health = round(dice.uniform(0, 900), 1), round(dice.random(), 3)
        yield {"time": dice.randrange(10**6), "foe.range": reach, "health": health,
               "turn": round(reach / 10 - 50 * health, 3),
               "choice": "flee" if health < 0.3 else "shoot" if reach < 450 else "chase"}


def table(seed, *names):
    return "".join(",".join(str(row[name]) for name in names) + "\n"
                   for row in [dict(zip(names, names)), *rows(seed)])


CHOICES = {"a.csv": table(1, "foe.range", "health", "choice"),
           "b.csv": table(2, "choice", "time", "health", "foe.range")}


def train(files, *options):
    result = tap.among(TOOL, files, "train", "--json", *options)
    expect((result.returncode, result.stderr), (0, ""))
    return json.loads(result.stdout)


def words_are_classes_and_a_test_table_is_matched_by_name():
    found = train(CHOICES, "a.csv", "--test", "b.csv", *QUICK)
    expect((found["inputs"], found["outputs"]), (["foe.range", "health"], ["chase", "flee", "shoot"]))
    expect((found["layers"], found["output"], found["held_out_rows"]), ([2, 8, 3], "softmax", 18))
    expect(found["test_accuracy"] > 0.85, True)


def the_seed_decides_the_network_and_the_test_table_does_not():
    hashes = [train(CHOICES, "a.csv", *QUICK, *more)["hash"] for more in [(), ("--test", "b.csv"), ("--seed", 2)]]
    expect([value == hashes[0] for value in hashes], [True, True, False])


def numbers_are_learned_in_their_own_units_from_several_files():
    files = {"a.csv": table(1, "time", "turn", "foe.range", "health"), "b.csv": table(2, "health", "foe.range", "turn"),
             "c.csv": table(3, "turn", "foe.range", "health")}
    found = train(files, "a.csv", "b.csv", "--outputs", "turn", "--ignore", "time", "--test", "c.csv", *QUICK)
    expect((found["training_rows"], found["output"], found["test_accuracy"]), (240, "linear", None))
    expect(found["test_error"] < 3, True)  # guessing would be out by 30


def a_saved_network_is_checked_tested_and_refused_once_damaged():
    with tempfile.TemporaryDirectory() as folder:
        for name, text in CHOICES.items():
            Path(folder, name).write_text(text)
        first = tap.lamina(TOOL, folder, "train", "a.csv", "--test", "b.csv", "--out", "m.network", "--json", *QUICK)
        model = Path(folder, "m.network").read_bytes()
    made = json.loads(first.stdout)
    again = train({**CHOICES, "m.network": model}, "--from", "m.network", "--test", "b.csv")
    expect((again["hash"], again["test_loss"]), (made["hash"], made["test_loss"]))
    damaged = {"m.network": model[:-9]}
    expect_refusal(tap.among(TOOL, damaged, "train", "--from", "m.network"), 1, "m.network:1:1:")
    if "check" in tap.among(TOOL, {}, "--help").stdout:
        good = {"m.network": model, "x.train": "1 2 1\n0 1\n1\n", "a.csv": table(1, "health", "choice")}
        expect(tap.among(TOOL, good, "check", *good).stdout, "Nothing wrong in 3 files.\n")
        expect(tap.among(TOOL, CHOICES, "check", "--examples", "a.csv").returncode, 0)
        bad = {**damaged, "x.train": "1 2 1\n0 one\n1\n", "a.csv": "health,choice\n1,a\n,b\n"}
        result = tap.among(TOOL, bad, "check", *bad)
        expect([line.split(" ")[0] for line in result.stdout.splitlines()],
               ["m.network:1:1:", "x.train:2:3:", "a.csv:3:1:"])


def classes_that_differ_only_in_case_are_warned_of():
    result = tap.among(TOOL, {"a.csv": "a,do\n1,run\n2,Run\n"}, "train", "a.csv", *QUICK)
    expect((result.returncode, result.stderr), (0, "a.csv:3:3: warning: 'Run' and 'run' are different classes\n"))


def numbered_classes_are_in_order_however_they_are_written():
    text = "a,kind\n" + "".join(f"{n},{n}\n" for n in [10, 2, -1, "2.0", 9, 0])
    expect(train({"a.csv": text}, "a.csv", "--classes", *QUICK)["outputs"], ["-1", "0", "2", "9", "10"])


def true_and_false_are_one_and_zero():
    form = "hp,armed,fight,flee\n7,{1},{1},{0}\n5,{0},{0},{1}\n2,{1},{1},{1}\n"
    hashes = {train({"a.csv": form.format(*words)}, "a.csv", "--outputs", "fight,flee", *QUICK)["hash"]
              for words in [(0, 1), ("FALSE", "TRUE"), ("no", "Yes")]}
    expect(len(hashes), 1)
    result = tap.among(TOOL, {"a.csv": "hp,foe,do\n1,rat,hit\n2,orc,run\n"}, "train", "a.csv")
    expect_refusal(result, 1, "a.csv:2:3: expected numbers, or true and false, for 'foe', but found 'rat'")


def numbers_in_a_note_do_not_hide_the_header():
    for note in ["wave 2 of 3 in 9 s", '"8 a, 31 b, 29 c, d 16"']:
        found = train({"a.csv": f"hp,note,do\n3,{note},run\n5,{note},run\n7,,hit\n"}, "a.csv", "--ignore", "note", *QUICK)
        expect((found["inputs"], found["training_rows"]), (["hp"], 3))


def formatted_amounts_are_not_taken_for_classes():
    for form in ["{}%", '"${},200.50"', "-\u20ac{}", "{} kg"]:
        files = {"a.csv": ("a,b,price\n" + "".join(f"{n},1,{form.format(n)}\n" for n in (1, 2, 3))).encode()}
        expect_refusal(tap.among(TOOL, files, "train", "a.csv"), 1, "save amounts as plain numbers")
        expect(train(files, "a.csv", "--classes", *QUICK)["layers"], [2, 8, 3])
    expect(train({"a.csv": "a,go\n1,gear1\n2,gear2\n"}, "a.csv", *QUICK)["outputs"], ["gear1", "gear2"])


def columns_that_cannot_teach_are_warned_of():
    text = "stamp,name\n" + "".join(f"{1700000000 + n},unit{n}\n" for n in range(30))
    told = tap.among(TOOL, {"a.csv": text}, "train", "a.csv", *QUICK).stderr
    expect_in("warning: 'stamp' varies by only 29 around 1.7e+09", told)
    expect_in("warning: 'name' has 30 classes in 30 rows", told)
    files = {**CHOICES, "c.csv": "foe.range,health,choice\n1,0.1,flee\n2,0.2,flee.\n"}
    expect(tap.among(TOOL, files, "train", "a.csv", "c.csv", *QUICK).stderr,
           "c.csv:3:7: warning: only this row has the class 'flee.'; is it misspelt?\n")


def a_narrow_table_is_checked_as_what_its_header_says():
    if "check" not in tap.among(TOOL, {}, "--help").stdout:
        return
    good = {"a.csv": CHOICES["a.csv"], "c.csv": "a,b,y\n1,2,3\n4,5,6\n", "d.csv": "left,right,turn\n1,2,3\n4,5,6\n"}
    expect(tap.among(TOOL, good, "check", *good).stdout, "Nothing wrong in 3 files.\n")
    track = {"t.csv": "x,why,right,left\n0,0,4,4\n90,0,4,4\n90,90,4,4\n"}
    expect_in("no column 'y'", tap.among(TOOL, track, "check", "t.csv").stdout)


def fanns_format_is_learned():
    files = {"xor.data": "4 2 1\n-1 -1\n-1\n-1 1\n1\n1 -1\n1\n1 1\n-1\n"}
    expect_in("4 rows, loss", tap.among(TOOL, files, "train", "xor.data", "--epochs", 200).stdout)
    expect(train(files, "xor.data", "--epochs", 200)["training_accuracy"], 1)


def mistakes_are_named():
    files = {**CHOICES, "n.csv": table(1, "foe.range", "health", "turn")}
    for status, reason, *options in [
        (2, "name a table"),
        (2, "--hidden takes", "a.csv", "--hidden", "8,,8"),
        (2, "leaky_relu; not 'softmax'", "a.csv", "--activation", "softmax"),
        (2, "--rate takes a number", "a.csv", "--rate", "0"),
        (2, "'./a.csv' names a table", "a.csv", "--out", "./a.csv"),
        (2, "'rows' names a table", "rows", "--out", "rows"),
        (2, "keeps its inputs", "--from", "m.network", "--hidden", "4"),
        (1, "did you mean 'health'?", "a.csv", "--inputs", "helth"),
        (1, "none.csv:1:1: cannot read", "a.csv", "--test", "none.csv"),
        (1, "cannot write no/m.network", "a.csv", "--out", "no/m.network", *QUICK),
        (1, "cross-entropy needs", "n.csv", "--loss", "cross_entropy"),
        (1, "diverged", "n.csv", "--optimizer", "momentum", "--rate", "50", "--activation", "relu"),
    ]:
        expect_refusal(tap.among(TOOL, files, "train", *options), status, reason)


sys.exit(tap.run(tap.named(
    words_are_classes_and_a_test_table_is_matched_by_name,
    the_seed_decides_the_network_and_the_test_table_does_not,
    numbers_are_learned_in_their_own_units_from_several_files,
    a_saved_network_is_checked_tested_and_refused_once_damaged,
    classes_that_differ_only_in_case_are_warned_of,
    numbered_classes_are_in_order_however_they_are_written,
    true_and_false_are_one_and_zero,
    numbers_in_a_note_do_not_hide_the_header,
    formatted_amounts_are_not_taken_for_classes,
    columns_that_cannot_teach_are_warned_of,
    a_narrow_table_is_checked_as_what_its_header_says,
    fanns_format_is_learned,
    mistakes_are_named,
)))
