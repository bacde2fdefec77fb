"""`lamina check` and `lamina graph`, from outside. The argument is the program."""
import sys
from functools import partial
from pathlib import Path

import tap
from tap import expect, expect_in

TOOL = Path(sys.argv[1]).resolve()
GUARD = "name: guard\nbehavior: {rest: {do: wait, when: ammo < 1}}\n"
NAMES = "document: names\nfacts: {ammo: int}\n"
ENGINE = """Engine: aim
InputVariable: gap
  range: 0 1
  term: near Ramp 1 0
OutputVariable: fire
  range: 0 1
  defuzzifier: WeightedAverage
  term: hard Constant 1
RuleBlock:
  rule: if gap is near then fire is hard
"""

lamina = partial(tap.among, TOOL)


def a_sound_file_passes_and_says_what_was_trusted():
    result = lamina({"my guard.yaml": GUARD}, "check", "--no-names", "my guard.yaml")
    expect((result.returncode, result.stdout), (0, "Nothing wrong in 1 file.\n"))
    expect_in("1 name was taken on trust for want of a lamina-names.yaml", result.stderr)
    result = lamina({"a.yaml": GUARD}, "check", "--no-names", "--trusted", "a.yaml")
    expect(result.returncode, 1)
    expect_in("a.yaml:2:35: warning: taken on trust: there is no fact 'ammo'", result.stdout)


def every_file_is_checked_and_a_parents_fault_is_told_once():
    files = {"p.yaml": "name: p\ntraits: {a: x}\n", "c.yaml": "name: c\nextends: p.yaml\n",
             "d.json": '{"name": "d",\n "motion": "wakler"}', "e.yaml": "name: e"}
    result = lamina(files, "check", "p.yaml", "c.yaml", "gone.yaml", "d.json", ".", "e.yaml")
    expect((result.returncode, result.stderr), (1, ""))
    expect([line.split(": ")[0] for line in result.stdout.splitlines()],
           ["p.yaml:2:13", "gone.yaml:1:1", "d.json:2:13", ".:1:1"])


def a_parent_named_without_its_extension_is_explained():
    result = lamina({"p.yaml": "name: p", "c.yaml": "name: c\nextends: p"}, "check", "c.yaml")
    expect_in("c.yaml:2:10: 'extends' takes a file's whole name, such as 'p.yaml'", result.stdout)


def names_are_found_above_the_working_folder_or_are_given():
    files = {"lamina-names.yaml": NAMES, "x/y/a.yaml": GUARD, "x/y/none.yaml": "document: names"}
    result = lamina(files, "check", "a.yaml", within="x/y")
    expect((result.returncode, result.stderr), (0, ""))
    result = lamina(files, "check", "--names=none.yaml", "a.yaml", within="x/y")
    expect(result.returncode, 1)
    expect_in("a.yaml:2:35: entry 'rest': there is no fact 'ammo'", result.stdout)


def a_warning_fails_unless_allowed():
    files = {"a.yaml": "name: a\nbehavior: {roam: wander}\n"}
    result = lamina(files, "check", "a.yaml")
    expect(result.returncode, 1)
    expect_in("a.yaml:2:1: warning: ", result.stdout)
    expect(lamina(files, "check", "a.yaml", "--allow-warnings").returncode, 0)


def a_member_is_checked_with_its_group():
    files = {"lamina-names.yaml": NAMES, "squad.yaml": "name: squad\nstrategy: {facts: {alarm: 0}}",
             "a.yaml": "name: a\ntactics: {check: group.alarm > 0}"}
    expect(lamina(files, "check", "a.yaml").returncode, 1)
    expect(lamina(files, "check", "a.yaml", "squad.yaml").returncode, 0)
    expect(lamina(files, "graph", "a.yaml", "--group", "squad.yaml").returncode, 0)


def fuzzy_engines_are_checked():
    files = {"a.FLL": ENGINE, "b.fll": ENGINE.replace("is near", "is naer")}
    expect(lamina(files, "check", "a.FLL").returncode, 0)
    result = lamina(files, "check", "b.fll", "gone.fll")
    expect(result.returncode, 1)
    for part in ("b.fll:10:19: ", "did you mean 'near'?", "gone.fll:1:1: "):
        expect_in(part, result.stdout)


def maps_scenarios_and_agents_are_checked():
    files = {"a.map": "type octile\nheight 1\nwidth 3\nmap\n..@\n",
             "a.map.scen": "version 1\n0 a.map 9 1 0 0 8 0 8\n",
             "a.CSV": "x,y,goal_x,goal_y,radius,speed\n2.5,0.5,0.5,0.5,0.5,1\n", "a.yaml": "name: a"}
    expect(lamina(files, "check", *files).stdout, "Nothing wrong in 4 files.\n")
    result = lamina(files, "check", "--map", "a.map", *files)
    expect(result.returncode, 1)
    expect_in("a.map.scen:2:17: the goal, 8,0, is off the map", result.stdout)
    expect_in("a.CSV:2:1: agent 0 starts in a wall", result.stdout)
    cut = {name: text[:-3] for name, text in files.items() if name != "a.yaml"}
    cut["a.map.scen"] = cut["a.map.scen"][:-2]
    for options in ((), ("--map", "a.map")):
        result = lamina(cut, "check", *options, *cut)
        expect((result.returncode, [line.split(": ")[0] for line in result.stdout.splitlines()]),
               (1, ["a.map:5:2", "a.map.scen:2:1", "a.CSV:2:20"]))


def tracks_are_told_from_agents():
    rows = "0,0,4,4\n90,0,4,4\n40,70,4,4\n"
    sound = {"bare.csv": rows, "titled.tsv": "Ring\n" + rows.replace(",", "\t"),
             "named.csv": "# x_m,y_m,w_tr_right_m,w_tr_left_m\n" + rows,
             "whole.csv": "x,y,z,width,note\n0,0,1,8,a\n90,0,1,8,b\n40,70,1,8,c\n",
             "agents.csv": "1,1,2,2,0.5,1\n",
             "wide.csv": "x,y,goal_x,goal_y,radius,speed,width\n1,1,2,2,0.5,1,0\n"}
    expect(lamina(sound, "check", *sound).stdout, "Nothing wrong in 6 files.\n")
    result = lamina({"t.csv": rows + "9,30,-4,4\n"}, "check", "t.csv")
    expect((result.returncode, result.stdout), (1, "t.csv:4:6: 'right' is -4, but must be 0 or more\n"))
    sprint = {"t.csv": "".join(f"{10 * i},0,4,4\n" for i in range(9))}
    expect_in("t.csv:9:1: the track is not closed", lamina(sprint, "check", "t.csv").stdout)
    expect(lamina(sprint, "check", "--open", "t.csv").returncode, 0)


def the_track_that_a_document_names_is_checked():
    def check(rows, more=""):
        files = {"lamina-names.yaml": "document: names\ndocuments: {circuit: {form: circuit}}\n"
                                      "forms: {circuit: {settings: {track: {kind: file}, shape: {kind: text}}}}\n",
                 "c.yaml": "document: circuit\ntrack: t.csv\n" + more, "t.csv": rows}
        result = lamina(files, "check", "c.yaml")
        return result.returncode, result.stdout

    expect(check("0,0,4,4\n90,0,4,4\n40,70,4,4\n")[0], 0)
    expect(check("0,0,4,4\n90,0,-4,4\n40,70,4,4\n"), (1, "t.csv:2:6: 'right' is -4, but must be 0 or more\n"))
    spike = "0,0,6,6\n200,0,6,6\n400,0,6,6\n200,80,6,6\n0,150,6,6\n"
    expect_in("t.csv:3:1: warning: the bend near", check(spike)[1])
    expect(check(spike, "shape: exact\n")[0], 0)


def roads_are_known_with_names_and_without():
    car = "name: car\nlocation: {roads: {road: circuit}}\nbehavior: {rest: {do: wait, when: road.on_road}}\n"
    names = "document: names\nroads: [circuit]\n"
    for options in (["--no-names"], ["--trusted"]):
        check = lambda text: lamina({"a.yaml": text, "lamina-names.yaml": names}, "check", *options, "a.yaml")
        expect(check(car).returncode, 0)
        expect_in("did you mean", check(car.replace("on_road", "on_raod")).stdout)
    expect_in("did you mean 'circuit'?", check(car.replace("circuit", "circiut")).stdout)
    expect(check(car.replace("circuit", "{road: pits, optional: true}")).returncode, 0)
    expect_in("warning", check(car.replace("circuit", "{road: circiut, optional: true}")).stdout)


def lua_files_are_checked_as_scripts_or_as_archetypes():
    files = {"run.lua": "while true do wait(1) end\n", "bad.lua": "wait(1)\nif true then\n",
             "cat.lua": "return {name = 'cat', motion = 'wakler'}\n",
             "a.yaml": "name: a\ntactics: {lua: {file: run.lua}}\n", "plain.yaml": "document: names"}
    expect(lamina(files, "check", "run.lua", "a.yaml").stdout, "Nothing wrong in 2 files.\n")
    result = lamina(files, "check", "bad.lua", "cat.lua")
    expect([line.split(":")[0] for line in result.stdout.splitlines()], ["bad.lua", "cat.lua"])
    expect_in("did you mean 'walker'?", result.stdout)
    expect_in("a.yaml:2:11: ", lamina(files, "check", "--names", "plain.yaml", "a.yaml").stdout)


def scripts_are_compiled_in_a_game_that_has_lua():
    files = {"lamina-names.yaml": NAMES + "tasks: {lua: }\ncomputations: {lua: {open: true}}\n"}
    for fact, status in (("ammo", 0), ("amo", 1)):
        files["a.yaml"] = ("name: a\nperception:\n  values:\n"
                           f"    spare: {{computation: lua, code: facts.{fact} - 1}}\n")
        result = lamina(files, "check", "a.yaml")
        expect(result.returncode, status)
    expect_in("did you mean 'ammo'?", result.stdout)


def a_files_text_cannot_forge_a_line_or_drive_the_terminal():
    result = lamina({"a.yaml": 'name: a\n"x\\nb.yaml:1:1: \\e[2J": 1'}, "check", "a.yaml")
    expect((result.returncode, result.stdout.count("\n"), "\x1b" in result.stdout), (1, 1, False))


def a_graph_is_printed_only_for_a_sound_file():
    files = {"a.yaml": GUARD + "difficulty: {hard: {motion: thruster}}", "b.yaml": "name: [b]"}
    result = lamina(files, "graph", "a.yaml")
    expect((result.returncode, result.stdout.split()[0], "thruster" in result.stdout),
           (0, "flowchart", False))
    expect_in("  motion, every tick", lamina(files, "graph", "--text", "--difficulty", "hard",
                                             "a.yaml").stdout)
    result = lamina(files, "graph", "b.yaml")
    expect((result.returncode, result.stdout), (1, ""))
    expect_in("b.yaml:1:7: ", result.stderr)


def bad_usage_has_its_own_status():
    for arguments, reason in {
        (): "usage: lamina COMMAND",
        ("chekc",): "did you mean 'check'?",
        ("check",): "name a file",
        ("check", "--trsuted", "a"): "did you mean '--trusted'?",
        ("check", "--trusted=1", "a"): "takes no value",
        ("check", "a", "--names"): "needs a value",
        ("check", "a", "--names", "b", "--no-names"): "not both",
        ("graph", "a", "b"): "name one file",
    }.items():
        tap.expect_refusal(lamina({}, *arguments), 2, reason)


def every_command_has_help():
    for command in ("check", "graph", "level", "fuzzy", "path", "crowd"):
        expect_in(f"  {command} ", lamina({}, "--help").stdout)
        result = lamina({}, command, "--help")
        expect(result.returncode, 0)
        expect_in(f"usage: lamina {command} ", result.stdout)


sys.exit(tap.run(tap.named(
    a_sound_file_passes_and_says_what_was_trusted,
    every_file_is_checked_and_a_parents_fault_is_told_once,
    a_parent_named_without_its_extension_is_explained,
    names_are_found_above_the_working_folder_or_are_given,
    a_warning_fails_unless_allowed,
    a_member_is_checked_with_its_group,
    fuzzy_engines_are_checked,
    maps_scenarios_and_agents_are_checked,
    tracks_are_told_from_agents,
    the_track_that_a_document_names_is_checked,
    roads_are_known_with_names_and_without,
    lua_files_are_checked_as_scripts_or_as_archetypes,
    scripts_are_compiled_in_a_game_that_has_lua,
    a_files_text_cannot_forge_a_line_or_drive_the_terminal,
    a_graph_is_printed_only_for_a_sound_file,
    bad_usage_has_its_own_status,
    every_command_has_help,
)))
