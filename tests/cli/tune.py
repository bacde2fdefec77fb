"""`lamina tune` from outside. The arguments are the `lamina` program and the stand-in game.

A trial is a process, so budgets here are tiny; study.c tests the search itself."""
import functools
import json
import os
import pty
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from xml.etree import ElementTree

import tap
from tap import expect, expect_in, expect_refusal

TOOL, GAME = (Path(argument).resolve() for argument in sys.argv[1:3])
STUDY = f"""document: study
program: {json.dumps(str(GAME))}
arguments: [--noise, 1, --log, games.log]
values:
  x: {{from: 4, to: 9, whole: true, start: 4}}
  mode: {{choices: ["<a> & 'b': c", "no"]}}
lowest: cost
judging: 3
trials: 26
"""
OUTPUTS = ("s.tuned.yaml", "s.svg")


class Folder(tempfile.TemporaryDirectory):
    def __init__(self, study=STUDY):
        super().__init__()
        self.path = Path(self.name)
        (self / "s.yaml").write_text(study, encoding="utf-8")

    def __enter__(self):
        return self

    def __truediv__(self, name):
        return self.path / name

    def run(self, *arguments):
        return tap.lamina(TOOL, self.path, *map(str, arguments))

    def tune(self, *arguments):
        result = self.run("tune", "s.yaml", *arguments)
        expect((result.returncode, result.stderr), (0, result.stderr))
        return result

    def start(self, *arguments, **streams):
        return subprocess.Popen([TOOL, "tune", "s.yaml", *arguments], cwd=self.path,
                                stdout=subprocess.DEVNULL, **streams)

    def lines(self, name):
        return (self / name).read_bytes().splitlines(True) if (self / name).exists() else []

    def outputs(self):
        return [(self / name).read_bytes() for name in OUTPUTS]

    def script(self, name, text):
        (self / name).write_text("#!/bin/sh\n" + text, encoding="utf-8")
        (self / name).chmod(0o755)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError("it waited in vain")
        time.sleep(0.01)


@functools.cache
def unbroken():
    with Folder() as folder:
        result = folder.tune("--jobs", 1)
        return result.stdout, folder.outputs(), folder.lines("s.journal")


def it_tells_what_it_found():
    summary, (overrides, plot), _ = unbroken()
    expect_in("x     4  (at the lower end of its range", summary)
    expect_in("difference  2 (2 to 2)\nThe tuned values are worse than the game's own.", summary)
    expect_in("#   lamina tune s.yaml\n", overrides.decode())
    lines = [line for line in overrides.decode().splitlines() if not line.startswith("#")]
    expect_in(lines, [["x: 4", 'mode: "no"'], ["x: 4", "mode: \"<a> & 'b': c\""]])
    expect_in("<a> & 'b", "".join(ElementTree.fromstring(plot).itertext()))


def the_command_in_the_file_remakes_it_at_any_number_of_jobs():
    with Folder(STUDY.replace(str(GAME), "absent")) as folder:
        found = json.loads(folder.tune("--json", "--jobs", 5, "--seed", 7, "--out", "it's.yaml", "--",
                                       GAME, "--noise", "1", "a b").stdout)
        expect((found["values"]["x"], found["at_end"], found["seed"]), (4, {"x": "lower"}, 7))
        expect(found["trials"], len(folder.lines("s.journal")) - 1)
        made = (folder / "it's.yaml").read_text()
        (folder / "it's.yaml").unlink()
        (folder / "s.journal").unlink()
        folder.run(*shlex.split(made.splitlines()[1][1:])[1:])
        expect((folder / "it's.yaml").read_text(), made)


def a_script_runs_in_the_studys_folder_with_each_case():
    with Folder() as folder:
        (folder / "in").mkdir()
        folder.script("in/game", 'echo "$@" >> calls; case "$*" in *shield=true*) won=true;; '
                      '*) won=false;; esac; echo "{\\"won\\": $won}"')
        (folder / "in/t.yaml").write_text(
            "document: study\nprogram: ./game\nvalues: {shield: {truth: true, start: true}}\n"
            "highest: won\ncases: {--side: [0, 1], map: a}\njudging: 5\ntrials: 52")
        found = json.loads(folder.run("tune", "in/t.yaml", "--json").stdout)
        expect((found["values"], found["verdict"]), ({"shield": True}, "better"))
        expect_in(b"shield: true\n", folder.lines("t.tuned.yaml"))
        calls = folder.lines("in/calls")
        expect([sum(part in call for call in calls) for part in (b"--side 1", b"--set map=a")],
               [len(calls) // 2, len(calls)])


def a_failure_comes_with_words_that_a_shell_repeats():
    with Folder(STUDY.replace("program:", "#").replace("arguments:", "program: ./game\n#")) as folder:
        folder.script("game", f'case "$*" in *--set*) printf "%s\\n" "$@" > words; exit 1;; esac; '
                      f'exec "{GAME}" "$@"')
        (folder / "s.yaml").write_text((folder / "s.yaml").read_text().replace('"no"', '"n o"'))
        said = folder.run("tune", "s.yaml").stderr
        expect([*shlex.split(said.partition("\n  with ")[2]), "--json"],
               (folder / "words").read_text().splitlines())


def the_manuals_example_is_tuned():
    example = Path(__file__).resolve().parents[2] / "docs/examples/archer.yaml"
    with Folder() as folder:
        result = folder.run("tune", example, "--trials", 40, "--json", "--", sys.executable, "-BS",
                            example.with_suffix(".py"))
        found = json.loads(result.stdout)
        expect((sorted(found["values"]), found["failed"], found["verdict"]),
               (["patience", "range", "shield"], 0, "better"))


def a_torn_or_damaged_journal_costs_only_its_lost_trials():
    summary, outputs, lines = unbroken()
    damaged = [*lines[:3], lines[3].replace(b"cost", b"cosy"), *lines[4:]]
    for text, missing in ((b"".join(lines), 0), (b"".join(lines)[:-1], 1), (b"".join(damaged), 1),
                          (b"".join(lines[:-9]) + lines[-9][:40], 9), (lines[0][:9], len(lines) - 1)):
        with Folder() as folder:
            (folder / "s.journal").write_bytes(text)
            expect((folder.tune().stdout, folder.outputs()), (summary, outputs))
            expect(len(folder.lines("games.log")), missing)
            folder.tune()
            expect(len(folder.lines("games.log")), missing)
            expect(folder.run("check", "s.journal").stdout.split(" ")[0],
                   "s.journal:4:1:" if b"cosy" in text else "Nothing")


def a_killed_run_goes_on_and_a_second_is_refused():
    summary, outputs, lines = unbroken()
    with Folder(STUDY.replace(str(GAME), "./game")) as folder:
        # It stalls at its tenth game, for as long as `stall` is there.
        folder.script("game", 'echo >> begun; while [ -e stall ] && [ $(wc -l < begun) -ge 10 ]; '
                      f'do sleep 0.05; done; exec {shlex.quote(str(GAME))} "$@"')
        (folder / "stall").touch()
        for begun, stop, status in ((10, signal.SIGINT, 1), (11, signal.SIGKILL, -9)):
            with folder.start("--jobs=1", stderr=subprocess.DEVNULL) as first:
                try:
                    wait_until(lambda: len(folder.lines("begun")) == begun)
                    expect_refusal(folder.run("tune", "s.yaml", "--fresh"), 1, "another run is using")
                finally:
                    first.send_signal(stop)
            expect((first.returncode, len(folder.lines("s.journal"))), (status, 10))
        (folder / "stall").unlink()
        expect((folder.tune().stdout, folder.outputs()), (summary, outputs))
        expect(len(folder.lines("begun")), len(lines) - 1 + 2)


def nothing_is_lost_when_the_study_changes():
    _, outputs, lines = unbroken()
    with Folder() as folder:
        journal = b"".join(lines)
        (folder / "s.journal").write_bytes(journal)
        for old, new, reason in (("to: 9", "to: 8", "other values"), ("lowest", "highest", "goals"),
                                 ("noise, 1", "noise, 1.0", "--resume goes on")):
            (folder / "s.yaml").write_text(STUDY.replace(old, new))
            expect_refusal(folder.run("tune", "s.yaml"), 1, reason)
        folder.tune("--resume")
        (folder / "parent.yaml").write_text(STUDY.replace("trials: 26", "trials: 99"))
        (folder / "s.yaml").write_text("document: study\nextends: parent.yaml\ntrials: 26")
        folder.tune()
        expect((folder.outputs(), list(folder.path.glob("*.old"))), (outputs, []))
        expect_refusal(folder.run("tune", "s.yaml", "--seed", 2), 1, "--fresh sets it aside")
        (folder / "s.svg.old").write_text("mine")
        expect_in("kept as s.tuned.yaml.old", folder.tune("--seed", 2, "--fresh").stderr)
        expect([(folder / name).read_bytes() for name in
                ("s.journal.old", "s.tuned.yaml.old", "s.svg.old2", "s.svg.old")],
               [journal, *outputs, b"mine"])
        (folder / "s.journal").write_bytes(journal.replace(b"journal 1", b"journal 2"))
        expect_refusal(folder.run("tune", "s.yaml"), 1, "another version")
        expect_refusal(folder.run("tune", "s.yaml", "--journal", "s.svg.old"), 1, "is no journal")
        expect_refusal(folder.run("tune", "s.yaml", "--out", "./s.yaml"), 1, "a file each")
        expect_refusal(folder.run("tune", "s.yaml", "--plot", "no/p.svg"), 1, "cannot write no/p.svg")
        expect((folder / "s.svg.old").read_text(), "mine")


def mistakes_show_in_the_first_trials():
    for old, new, reason, games in (
            ("lowest: cost", "lowest: cots", "has no 'cots'; did you mean 'cost'?", 1),
            ("lowest: cost", "lowest: more.zebra", "has no 'more.zebra'; it has x, note", 1),
            ("lowest: cost", "lowest: winner", "'winner' is a text", 1),
            ("  x:", "  ex:", "there is no tuning value 'ex", 4),
            ("--noise", "--mute", "own values failed", 3),
            (str(GAME), "./absent", "absent", 0)):
        with Folder(STUDY.replace(old, new)) as folder:
            expect_refusal(folder.run("tune", "s.yaml"), 1, reason)
            expect((len(folder.lines("games.log")), (folder / "s.journal").exists()), (games, False))


def a_crash_or_a_hang_costs_one_trial():
    with Folder(STUDY.replace(str(GAME), "./game") + "timeout: 4\n") as folder:
        folder.script("game", 'echo >> begun; case $(($(wc -l < begun))) in 1|5) kill -9 $$;; '
                      f'7) exec sleep 100;; esac; exec {shlex.quote(str(GAME))} "$@"')
        screen, terminal = pty.openpty()
        with folder.start("--jobs=1", stderr=terminal, env={**os.environ, "TERM": "xterm"}) as run:
            pass
        shown = os.read(screen, 1 << 16).decode()
        os.close(screen)
        os.close(terminal)
        expect((run.returncode, shown.count("\n")), (0, 1))
        expect_in("\r6/27 trials, 2 failed, ", shown)
        expect_in(" s left; generation 1/", shown)
        expect_in("3 trials failed: 2 crashed, 1 hung.", folder.tune().stdout)


def a_program_that_breaks_midway_stops_the_run():
    with Folder(STUDY.replace(str(GAME), "./game")) as folder:
        folder.script("game", 'echo >> begun; [ -e broken ] && [ $(wc -l < begun) -gt 6 ] && exit 3; '
                      f'exec {shlex.quote(str(GAME))} "$@"')
        (folder / "broken").touch()
        expect_refusal(folder.run("tune", "s.yaml", "--jobs", 1), 1, "every trial now fails")
        (folder / "broken").unlink()
        expect(folder.tune().stdout, unbroken()[0])


def check_gives_each_fault_its_place():
    study = """document: study
values:
  a: [5, 1]
  b: {from: 0, to: 1, log: true}
  c: {from: 0, to: 1, setp: 1}
  d: {from: 0.5, to: 2, whole: true}
  e: {choices: [dry, wet], start: wett}
  f: [dry, wet]
lowest: a + (b
require: [hits > 3]
cases: {a: [1]}
trails: 9
"""
    with Folder(study) as folder:
        result = folder.run("check", "s.yaml")
        expect([line.split(": ")[0][7:] for line in result.stdout.splitlines()],
               ["3:10", "4:13", "5:23", "6:13", "7:35", "8:3", "9:15", "10:11", "11:9", "12:1"])
        expect_refusal(folder.run("tune", "s.yaml"), 1, result.stdout)
        (folder / "s.yaml").write_text(STUDY)
        expect(folder.run("check", "s.yaml").stdout, "Nothing wrong in 1 file.\n")
        expect_refusal(folder.run("tune", "s.yaml", "--trials", 9), 1, "it needs about 22")


def check_knows_parents_and_override_files():
    files = {"in/s.yaml": STUDY, "a.yaml": "document: study\nextends: in/s.yaml\nhighest: score",
             "b.yaml": "document: study\nextends: b.yaml", "c.yaml": unbroken()[1][0],
             "d.tuned.yaml": "ship: {thrust: 1, fuel: [2]}"}
    expect(tap.among(TOOL, files, "check", *files).stdout,
           "b.yaml:2:10: this study extends itself, or more than 16 others\n"
           "d.tuned.yaml:1:19: 'fuel' takes a single value, not a list\n")


def bad_usage_is_refused():
    with Folder() as folder:
        for arguments in ([], ["s.yaml", "game"], ["s.yaml", "--"], ["s.yaml", "--jobs", 0],
                          ["s.yaml", "--queue", "q"], ["s.yaml", "--fresh", "--resume"]):
            expect_refusal(folder.run("tune", *arguments), 2, "usage: lamina tune")


sys.exit(tap.run(tap.named(
    it_tells_what_it_found,
    the_command_in_the_file_remakes_it_at_any_number_of_jobs,
    a_script_runs_in_the_studys_folder_with_each_case,
    a_failure_comes_with_words_that_a_shell_repeats,
    the_manuals_example_is_tuned,
    a_torn_or_damaged_journal_costs_only_its_lost_trials,
    a_killed_run_goes_on_and_a_second_is_refused,
    nothing_is_lost_when_the_study_changes,
    mistakes_show_in_the_first_trials,
    a_crash_or_a_hang_costs_one_trial,
    a_program_that_breaks_midway_stops_the_run,
    check_gives_each_fault_its_place,
    check_knows_parents_and_override_files,
    bad_usage_is_refused,
)))
