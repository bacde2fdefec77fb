"""`lamina tune --nats` and `lamina work`, on servers of their own. Arguments: the tool, the stand-in
game, and `brief` or `long`. LAMINA_TEST picks cases by a word of their names."""
import functools
import json
import os
import re
import shutil
import signal
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from farm import GAME, STUDY, Client, Farm, make_certificates, make_credentials
from nats_server import wait_until
from tap import expect, expect_in, named, run


@functools.cache
def local_result(*game, options=()):
    with Farm() as farm:
        return farm.tune_locally(*game, options=options).result()


def is_alive(process_id):
    try:
        os.kill(int(process_id), 0)
        stat = Path(f"/proc/{process_id}/stat")
        return not (stat.exists() and ") Z " in stat.read_text())
    except (ProcessLookupError, FileNotFoundError):
        return False


def gated(farm, name, *game, **rest):
    """A worker whose games log their start, and then wait for open_gate(). It lets by the two
    that a run starts with, each alone."""
    return farm.work("--log", farm.folder / name, "--gate", farm.folder / "gate", "--free", 2, *game,
                     **rest)


def open_gate(farm):
    (farm.folder / "gate").touch()


def survive_a_kill_and_a_restart(keeps_store):
    game = ("--noise", 1, "--crash", 4)
    with Farm() as farm:
        victim = gated(farm, "victim", *game).says("connected")
        tuner = farm.tune()
        wait_until(lambda: len(farm.played("victim")) == 3, "the victim's game")
        for worker in [farm.work(*game, "--slow", 20) for _ in range(2)]:
            worker.says("connected")
        victim.kill()
        farm.server.stop()
        tuner.says("retrying")
        if not keeps_store:
            shutil.rmtree(farm.folder / "jetstream")
        farm.server.restart()
        wait_until(lambda: len(tuner.outcomes()) >= 20, "more outcomes")
        farm.server.restart()
        expect(tuner.result(), local_result(*game))
        expect_in(" crashed ", "".join(tuner.outcomes()))
        expect_in("fell silent", tuner.said)
        ids = [line.split()[0] for line in tuner.outcomes()]
        expect(len(set(ids)), len(ids))
        wait_until(lambda: not is_alive(farm.played("victim")[2][0]), "the victim's game to die")


def three_workers_tune_as_one_machine_does_through_a_kill_and_restarts():
    survive_a_kill_and_a_restart(keeps_store=True)


def the_result_is_the_same_if_the_server_loses_its_store():
    survive_a_kill_and_a_restart(keeps_store=False)


def a_killed_tuner_resumes_and_leaves_nothing_behind():
    with Farm() as farm:
        first = farm.work("--slow", 30)
        tuner = farm.tune()
        wait_until(lambda: len(tuner.outcomes()) >= 3, "some outcomes")
        tuner.kill()
        first.stop()
        known = len(tuner.outcomes())
        farm.work("--log", farm.folder / "games")
        expect(farm.tune(folder=tuner.journal.parent, lease=600).result(), local_result())
        expect(known + len(farm.played("games")), len(local_result()[2]))
        client = Client(farm.server)
        wait_until(lambda: client.stored() == 0, "an empty stream")


def runs_share_a_queue_even_twins_and_a_stopped_one_cleans_up():
    with Farm() as farm:
        client = Client(farm.server)
        stopped = farm.tune("--seed", 5)
        alone = wait_until(client.stored, "trials")
        tuners = [farm.tune(), farm.tune(), farm.tune("--seed", 9)]
        wait_until(lambda: client.stored() > 3 * alone, "every run's trials")
        stopped.process.send_signal(signal.SIGINT)
        stopped.ends(1)
        stranger = farm.work(options=("--queue", "other")).says("connected")
        farm.work(options=("--jobs", 3, "--keys", "x,y,mo*"))
        expect([tuner.result() for tuner in tuners],
               [local_result(), local_result(), local_result(options=("--seed", 9))])
        expect(client.stored(), 0)
        expect_in("trials played: 0", stranger.stop().said)


def a_long_trial_is_kept_alive_even_through_a_frozen_server():
    with Farm() as farm:
        gated(farm, "games", options=("--jobs", 2))
        tuner = farm.tune()
        wait_until(lambda: len(farm.played("games")) == 4, "two games")
        client = Client(farm.server)
        client.subscribe("lamina.reports.default.*")
        for _ in range(2 * 8):  # five to a lease
            client.receive()
        farm.server.freeze()
        tuner.says("JetStream does not answer")
        farm.server.thaw()
        open_gate(farm)
        expect(tuner.result(), local_result())
        expect(len(farm.played("games")), len(tuner.outcomes()))


def a_stopped_worker_gives_its_trial_back():
    with Farm() as farm:
        worker = gated(farm, "games")
        tuner = farm.tune(lease=3600)
        wait_until(lambda: len(farm.played("games")) == 3, "a game")
        worker.stop()
        farm.work()
        expect(tuner.result(), local_result())


def a_trial_that_kills_every_worker_is_one_failure():
    """The fifth game that is played is the killer, and others are beside it when it first strikes."""
    with Farm() as farm:
        script = farm.folder / "game"
        script.write_text(f"""#!/bin/sh
            cd '{farm.folder}'
            if [ -d struck ] && read killer < killer && [ "$*" != "$killer" ] || mkdir 1 || mkdir 2
            then exec '{GAME}' "$@"; fi
            mkdir 3 || mkdir 4 || {{ mkdir 5 && echo "$*" > killer; }}
            if [ "$*" = "$(cat killer)" ]; then mkdir -p struck; kill -9 $PPID; exit; fi
            until [ -d struck ]; do sleep 0.05; done
            exec '{GAME}' "$@" """)
        script.chmod(0o755)
        tuner = farm.tune(lease=1)
        for deaths in range(9):
            worker = farm.work(options=("--jobs", 3), program=script)
            wait_until(lambda w=worker: w.process.poll() or tuner.process.poll() is not None, "an end")
            if worker.process.poll() is None:
                break
        failures = [line for line in tuner.result()[2] if " done " not in line]
        expect((deaths, len(failures)), (3, 1))
        expect_in("crashed three workers in turn died", failures[0])


def a_broken_worker_eats_no_trials():
    with Farm() as farm:
        expect_in("cannot run './absent'", farm.work(program="./absent").ends(1).said)
        script = farm.folder / "game"
        script.write_text("#!/absent\n")
        script.chmod(0o755)
        tuner = farm.tune(lease=600)
        expect_in("cannot run", farm.work(program=script).ends(1).said)
        broken = [farm.work("--refuse", 1), farm.work(options=("--keys", "x"))]
        for worker in broken:
            worker.says("connected")
        wait_until(lambda: "failure 1" in broken[0].said + broken[1].said, "a failure")
        farm.work("--slow", 10)
        expect(tuner.result(), local_result())


def a_worker_that_keeps_failing_is_sent_away():
    with Farm() as farm:
        broken = farm.work("--refuse", 1)
        tuner = farm.tune(lease=600)
        broken.says("failure 1")
        farm.work("--slow", 100)
        expect_in("though other workers can play it: it exited with status 1", broken.ends(1).said)
        expect(tuner.result(), local_result())
        expect_in("is left out: it fails trials", tuner.said)


def a_game_that_fails_everywhere_ends_the_run_with_its_reason():
    with Farm() as farm:
        farm.work(options=("--keys", "x,y"))
        farm.work("--refuse", 1, options=("--keys", "x,y"))
        expect_in("--keys do not include 'mode'", farm.tune(lease=1).ends(1).said)


def another_build_is_warned_of_or_left_out():
    with Farm() as farm:
        for worker in [farm.work(options=("--build", "new")), farm.work("--noise", 5)]:
            worker.says("connected")
        farm.tune().says("unlike the first worker's").ends()
        strict = farm.tune("--build", "new")
        expect(strict.result(), local_result())
        expect_in("not 'new'", strict.said)


def a_worker_drops_bad_trials_and_runs_only_values():
    good = {"version": 1, "run": "mine", "trial": "7", "seed": 5, "timeout": 60, "lease": 600,
            "values": [["x", "4 --crash 1"]]}
    bad = [b"", b"\xff{", b"[]", json.dumps(good).encode()[:-1], *(good | change for change in [
        {"version": 2}, {"run": "a.b"}, {"trial": 7}, {"trial": "-7"}, {"seed": 1.5}, {"seed": -1},
        {"seed": 2**32}, {"lease": 0}, {"timeout": "1"}, {"values": {"x": "1"}},
        {"values": [["--crash", "1"]]}, {"values": [["x=1 y", "1"]]}, {"values": [["", "1"]]},
        {"values": [["x", "1\n"]]}, {"values": [["x", "1\0"]]}, {"values": [["x", 1]]},
        {"values": [["x", "1" * 1025]]}])]
    with Farm() as farm:
        worker = farm.work("--log", farm.folder / "games").says("connected")
        owner = Client(farm.server)
        owner.subscribe("lamina.reports.default.mine")
        for message in [*bad, good | {"pad": "x" * 40000}, good | {"run": "gone"},
                        good | {"program": "false", "words": ["--crash", "1"]}]:
            owner.send("lamina.trials.default.mine", message)
        reply, report = owner.receive()
        expect((report["trial"], report["state"]), ("7", "playing"))
        owner.send(reply, {"version": 1, "verdict": "keep"})
        while report["state"] == "playing":
            reply, report = owner.receive()
        expect((report["end"], json.loads(report["result"])["cost"]), ("done", 1))
        expect([game[2:] for game in farm.played("games")], [["5", "x=4", "--crash", "1"]])
        expect_in(f"{len(bad)} malformed, 1 oversized, 1 late", worker.stop().said)


def cases_give_values_only_to_the_options_that_a_worker_lists():
    study = STUDY.replace("40", "60") + "cases: [{--noise: -2}, {--noise: 3, --slow: 0}]\njudging: 3\n"
    with Farm(study=study + "arguments: [--log, my games]\n") as farm:
        worker = farm.work(options=("--options", "--noise,--slow", "--keys", "x,y,mode"))
        tuner = farm.tune()
        expect(tuner.result(), farm.tune_locally().result())
        expect_in("work --nats URL --options --noise,--slow -- PROGRAM --log 'my games'\n", tuner.said)
        owner = Client(farm.server)
        owner.subscribe("lamina.reports.default.mine")

        def expect_refused(number, option, value, why):
            owner.send("lamina.trials.default.mine", {
                "version": 1, "run": "mine", "trial": str(number), "seed": 5, "timeout": 60,
                "lease": 600, "values": [[f"option:{option}", value]]})
            report = {}
            while (report.get("trial"), report.get("state")) != (str(number), "ended"):
                reply, report = owner.receive()
                owner.send(reply, {"version": 1, "verdict": "drop" if "end" in report else "keep"})
            expect_in(why, report.get("why", ""))

        expect_refused(1, "--log", "stolen", "--options do not include '--log'")
        expect_refused(2, "--noise", "--crash", "looks like another option")
        worker.stop()
        farm.work()
        expect_refused(3, "--noise", "1", "--options do not include '--noise'")


def a_tuner_drops_bad_reports_from_a_worker_in_another_language():
    with Farm() as farm:
        tuner = farm.tune(lease=600)
        client = Client(farm.server)
        wait_until(client.stored, "trials")
        acknowledgement, trial = client.pull()
        subject = f"lamina.reports.default.{trial['run']}"
        report = {"version": 1, "trial": trial["trial"], "worker": "python", "build": "1"}
        expect(client.ask(subject, report | {"state": "playing"})[1]["verdict"], "keep")
        expect(client.ask(subject, report | {"state": "playing", "worker": "b"})[1]["verdict"], "drop")
        client.send(acknowledgement, b"+ACK")
        report |= {"state": "ended", "end": "done", "seconds": 0, "result": '{"cost": 77}'}
        bad = [b"", b"{", *(report | change for change in [
            {"version": 0}, {"trial": "x"}, {"state": "lost"}, {"end": "hung"}, {"seconds": -1},
            {"result": "[1]"}, {"result": '{"cost":'}, {"result": {}}, {"worker": "\033[2J"}])]
        for message in [*bad, report | {"pad": "x" * 600000}, report,
                        report | {"result": '{"cost": 88}'}, report | {"trial": "1"}]:
            client.send(subject, message)
        farm.work()
        outcomes = tuner.result()[2]
        expect([line for line in outcomes if line.startswith(trial["trial"] + " ")],
               [trial["trial"] + ' done {"cost": 77}'])
        late = re.search(rf"{len(bad)} malformed, 1 oversized, (\d+) late", tuner.said)
        assert late and int(late[1]) >= 2, tuner.said


def trials_that_vanish_from_the_stream_are_queued_again():
    with Farm() as farm:
        tuner = farm.tune(lease=1)
        client = Client(farm.server)
        wait_until(client.stored, "trials")
        client.send(client.pull()[0], b"+ACK")
        tuner.says("missing from the stream")
        client.ask("$JS.API.STREAM.DELETE.LAMINA_TRIALS_default")
        farm.work()
        expect(tuner.result(), local_result())


def expect_both_refused(farm, reason, *options, **rest):
    for process in (farm.tune(*options, **rest), farm.work(options=options, **rest)):
        expect_in(reason, process.ends(1).said)
        expect("sesame" in process.said, False)


def expect_both_admitted(farm, *options, **rest):
    worker = farm.work(options=options, **rest).says("connected")
    tuner = farm.tune(*options, **rest)
    expect(tuner.result(), local_result())
    for process in (tuner, worker.stop()):
        files = process.journal.parent.iterdir()
        expect([file for file in files if b"sesame" in file.read_bytes()], [])


def an_absent_or_unfit_server_is_a_clear_error():
    with Farm("-js=false") as farm:
        expect_both_refused(farm, "has no JetStream")
        expect_both_refused(farm, "a queue's name", "--queue", "a.b")
        farm.server.stop()
        expect_both_refused(farm, f"no NATS server answers at {farm.server.url}")
        worker = farm.work(options=("--wait",)).says("waiting for a server")
        farm.server.options = []
        farm.server.restart()
        expect(farm.tune().result(), local_result())
        farm.server.options = ["--auth", "sesame"]
        farm.server.restart()
        expect_in("now refuses the login", worker.ends(1).said)


def a_login_passes_through_and_is_never_shown():
    with Farm("--user", "ali", "--pass", "sesame") as farm:
        expect_both_refused(farm, "refused the login", url=farm.server.url.replace("//", "//ali:sesame2@"))
        expect_both_admitted(farm, url=farm.server.url.replace("//", "//ali:sesame@"))
        farm.server.options = ["--auth", "sesame"]
        farm.server.restart()
        token = {"NATS_TOKEN": "sesame"}
        farm.work("-c", f'test -z "$NATS_TOKEN" && exec "{GAME}" "$@"', "sh", program="sh", env=token)
        expect(farm.tune(env=token).result(), local_result())


def certificates_and_a_credentials_file_pass_through():
    with tempfile.TemporaryDirectory() as name:
        keys = Path(name)
        make_certificates(keys)
        make_credentials(keys)
        with Farm("-c", keys / "server.conf", "--tlsverify", "--tlscert", keys / "server.pem",
                  "--tlskey", keys / "server.key", "--tlscacert", keys / "client.pem") as farm:
            own = ("--tls-cert", keys / "client.pem", "--tls-key", keys / "client.key")
            expect_both_refused(farm, "TLS", *own, "--tls-ca", keys / "client.pem")
            expect_both_refused(farm, "refused the login", *own, "--tls-ca", keys / "server.pem")
            expect_both_admitted(farm, *own, "--tls-ca", keys / "server.pem", "--creds", keys / "user.creds")


CASES = {
    "brief": named(
        three_workers_tune_as_one_machine_does_through_a_kill_and_restarts,
        a_broken_worker_eats_no_trials,
        a_worker_drops_bad_trials_and_runs_only_values,
        a_tuner_drops_bad_reports_from_a_worker_in_another_language,
        an_absent_or_unfit_server_is_a_clear_error,
    ),
    "long": named(
        a_long_trial_is_kept_alive_even_through_a_frozen_server,
        a_trial_that_kills_every_worker_is_one_failure,
        the_result_is_the_same_if_the_server_loses_its_store,
        a_killed_tuner_resumes_and_leaves_nothing_behind,
        runs_share_a_queue_even_twins_and_a_stopped_one_cleans_up,
        a_stopped_worker_gives_its_trial_back,
        cases_give_values_only_to_the_options_that_a_worker_lists,
        a_worker_that_keeps_failing_is_sent_away,
        a_game_that_fails_everywhere_ends_the_run_with_its_reason,
        another_build_is_warned_of_or_left_out,
        trials_that_vanish_from_the_stream_are_queued_again,
        a_login_passes_through_and_is_never_shown,
        certificates_and_a_credentials_file_pass_through,
    ),
}

# They spend their time waiting for leases, so several run at once.
with ThreadPoolExecutor(5) as pool:
    sys.exit(run([(name, pool.submit(case).result) for name, case in CASES[sys.argv[3]]
                  if os.environ.get("LAMINA_TEST", "") in name]))
