/* The general in its own process. Each case plays until a condition holds, however long that takes
 * on the clock. */
#include "../../shell/launch.h"
#include "rts/ai/staff/army/army.h"
#include "rts/ai/staff/general/household.h"
#include "rts/remote/protocol.h"
#include "shell/rewind.h"
#include "theatre.h"

#include <lamina/lamina.h>

#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *here, *root;

/* A small map and full coffers, so that soldiers soon meet. */
static char yard[SHELL_PATH_LENGTH];
#define RICH "--set start.ore=900 --set start.timber=400"

static float trait(const char *name) {
    const staff *office = theatre_staff();
    return lam_fact_get_float(office->world, office->general, lam_fact_find(office->world, name));
}

static lam_standing standing_of_habit(void) {
    const staff *office = theatre_staff();
    const lam_signal wants = lam_signal_find(office->world, "wants");
    lam_source_info source;
    for (uint32_t i = 0; lam_signal_inspect(office->world, office->general, wants, i, &source);
         i++) {
        if (strcmp(source.name, "habit") == 0) {
            return source.standing;
        }
    }
    return LAM_STANDING_SILENT;
}

static bool marshal_has_order(void) {
    const staff *office = theatre_staff();
    const lam_name *order =
        lam_fact_get(office->world, army_marshal(office),
                     lam_fact_find(office->world, "order.name"), lam_type_table(LAM_NAME));
    return order->id != 0;
}

static town_wants far_wants(void) {
    const staff *office = theatre_staff();
    town_wants wants;
    lam_signal_read(office->world, office->general, lam_signal_find(office->world, "wants"),
                    LAM_PAYLOAD(wants));
    return wants;
}

static bool a_soldier_strikes(void) {
    const game_sight seen = game_observe(theatre_match()->game, 0);
    for (const game_event *event = seen.events; event < seen.events + seen.event_count; event++) {
        if (event->kind == GAME_EVENT_STRUCK && game_side_of(event->thing.id) == 0 &&
            kind_is_soldier(&seen.rules->kinds[event->thing.kind])) {
            return true;
        }
    }
    return false;
}

static uint32_t gathered(void) {
    return game_figures(theatre_match()->game).sides[0].now.gathered;
}

/* The result that the run ends with, up to the figures of the network. */
static const char *finish(void) {
    static char result[1024];
    theatre_expect(shell_run_end(&stage.run));
    snprintf(result, sizeof result, "%s", (const char *)stage.run.result.bytes);
    char *traffic = strstr(result, ", \"sent\"");
    REQUIRE(traffic != NULL);
    *traffic = '\0';
    return result;
}

static void a_killed_general_lapses_and_takes_command_again(void) {
    theatre_open();
    far_general *general = general_start("%s --brain bull", yard);
    theatre_begin("--remote player --opponent rush-light %s " RICH " --record a.rec --save a.sav",
                  yard);
    theatre_tick();
    const float own_aggression = trait("aggression");
    PLAY_UNTIL(theatre_obeys("bull") && marshal_has_order() &&
               standing_of_habit() == LAM_STANDING_SUPPRESSED);
    CHECK(trait("aggression") != own_aggression);
    CHECK(trait("effort.economy") > 0);
    const uint32_t commanded = stage.run.session.tick;

    general_end(general, SIGKILL);
    PLAY_UNTIL(!theatre_record().in_command);
    CHECK(stage.run.session.tick - stage.last_arrival <=
          (uint32_t)(REMOTE_LEASE * MODEL_TICK_RATE));
    CHECK_INT(standing_of_habit(), LAM_STANDING_WINNING);
    CHECK(!marshal_has_order());
    CHECK(trait("aggression") == own_aggression);

    const uint32_t before = gathered();
    PLAY_UNTIL(gathered() > before && a_soldier_strikes());
    /* An attack that is long over can be known of only from the briefing. */
    PLAY_UNTIL(trait("foe.attacks") > 0);
    CHECK(!theatre_record().in_command);

    general = general_start("%s --brain %s/parrot.yaml", yard, here);
    PLAY_UNTIL(theatre_obeys("parrot.yaml") && far_wants().need_count == 3);
    const town_wants knowledge = far_wants();
    CHECK_NEAR(knowledge.needs[0].most, shell_session_seconds(&stage.run.session),
               2 * REMOTE_LEASE);
    CHECK_NEAR(knowledge.needs[1].most, 1, 0);
    CHECK(knowledge.needs[2].most > 0);
    CHECK_NEAR(trait("aggression"), 0.125, 0);
    CHECK(theatre_record().takeovers >= 2 && theatre_record().lapses >= 1);
    general_end(general, SIGTERM);
    CHECK_INT(general->status, 0);

    const char *result = finish();
    test_server_stop(&stage.server);
    const shell_game game = match_program();
    const outcome replay = launch_game(&game, "--replay a.rec --json --why general@%u", commanded);
    CHECK_CONTAINS(replay.output, result);
    CHECK_CONTAINS(replay.output, "over the bridge from " PROTOCOL_GENERAL);
    const outcome loaded = launch_game(&game, "--headless --load a.sav --json --seconds 0");
    CHECK_CONTAINS(loaded.output, result);
    CHECK(!strstr(loaded.errors, "warning"));
}

static void a_general_follows_a_rewind_and_outlasts_the_server(void) {
    theatre_open();
    theatre_begin("--remote opponent --opponent owl --brain idle %s --record b.rec", yard);
    general_start("%s", yard);
    PLAY_UNTIL(theatre_obeys("owl"));
    const uint32_t earlier = stage.run.session.tick, later = earlier + 3 * MODEL_TICK_RATE;
    PLAY_UNTIL(stage.run.session.tick == later);
    const uint64_t hash = lam_world_hash(theatre_staff()->world);
    theatre_expect(shell_rewind_seek(&stage.run, 1, 0));
    CHECK(!theatre_record().in_command);
    PLAY_UNTIL(stage.run.session.tick == later);
    CHECK(lam_world_hash(theatre_staff()->world) == hash);

    theatre_expect(shell_rewind_seek(&stage.run, 1, 0));
    theatre_expect(shell_rewind_branch(&stage.run));
    PLAY_UNTIL(theatre_obeys("owl"));

    test_server_stop(&stage.server);
    for (uint32_t i = 0; i < 4 * MODEL_TICK_RATE; i++) {
        theatre_expect(shell_run_tick(&stage.run));
    }
    REQUIRE(test_server_restart(&stage.server));
    PLAY_UNTIL(theatre_record().lapses > 0 && theatre_obeys("owl"));

    const char *result = finish();
    const shell_game game = match_program();
    CHECK_CONTAINS(launch_game(&game, "--headless --replay b.rec --json").output, result);
}

static uint32_t requests(void) {
    return liaison_presence_of(theatre_staff()).requests;
}

/* Whether it has made no request for so long that it must be in step. */
static bool is_content(uint32_t *known, uint32_t *since) {
    *since = requests() == *known ? *since : stage.run.session.tick;
    *known = requests();
    return stage.run.session.tick > *since + 5 * MODEL_TICK_RATE && theatre_record().in_command;
}

static void a_general_that_missed_a_dispatch_asks_for_a_briefing(void) {
    theatre_open();
    general_start("%s", yard);
    theatre_begin("--remote player --opponent idle %s", yard);
    uint32_t known = 0, since = 0;
    PLAY_UNTIL(is_content(&known, &since));
    const uint32_t before = requests();
    const uint32_t worker = (uint32_t)model_worker_kind(&theatre_staff()->rules);
    const uint32_t unused_foe = 1U << 11 | 1000;
    ledger_recollect(theatre_staff()->ledger, &(ledger_other){{unused_foe, worker, {30, 3}}});
    PLAY_UNTIL(requests() > before);
    PLAY_UNTIL(is_content(&known, &since));
}

static void write_rules(const char *change) {
    FILE *kinds = fopen("data/kinds.new", "w");
    REQUIRE(kinds != NULL);
    fprintf(kinds, "document: kinds\nextends: %s/" DOCUMENTS_FOLDER "/kinds.yaml\n%s\n", root,
            change);
    fclose(kinds);
    REQUIRE(rename("data/kinds.new", "data/kinds.yaml") == 0);
}

static void copy_data(const char *change) {
    char path[SHELL_PATH_LENGTH];
    REQUIRE(mkdir("data", 0700) == 0);
    const char *const shared[] = {"tuning.yaml", "generals"};
    for (uint32_t i = 0; i < LAM_COUNT(shared); i++) {
        char link[64];
        snprintf(path, sizeof path, "%s/" DOCUMENTS_FOLDER "/%s", root, shared[i]);
        snprintf(link, sizeof link, "data/%s", shared[i]);
        REQUIRE(symlink(path, link) == 0);
    }
    write_rules(change);
}

static void remove_data(void) {
    unlink("data/tuning.yaml");
    unlink("data/generals");
    unlink("data/kinds.yaml");
    rmdir("data");
}

static void check_stands_down(far_general *general, const char *words) {
    PLAY_UNTIL(general_has_ended(general));
    CHECK_INT(general->status, 1);
    CHECK_CONTAINS(general_log(general), words);
}

static void the_wrong_general_or_one_too_many_is_told_so(void) {
    theatre_open();
    theatre_begin("--remote player --opponent idle %s", yard);
    far_general *first = general_start("%s", yard);
    PLAY_UNTIL(theatre_obeys("layered"));
    copy_data("supply_limit: 77");
    check_stands_down(general_start("--brain fox"), "give both the same --level");
    check_stands_down(general_start("--brain fox --data data %s", yard),
                      "give both the same --data");
    CHECK(!general_has_ended(first));

    general_start("--brain fox --set fox.aggression=0.25 %s", yard);
    check_stands_down(first, "another general (fox) has taken over");
    PLAY_UNTIL(theatre_obeys("fox"));
    CHECK_NEAR(trait("aggression"), 0.25, 0);
    remove_data();
}

static void a_general_waits_for_its_rules_to_be_the_games_again(void) {
    theatre_open();
    copy_data("");
    far_general *general = general_start("--data data %s", yard);
    theatre_begin("--remote player --opponent idle %s", yard);
    PLAY_UNTIL(theatre_obeys("layered"));
    write_rules("supply_limit: 77");
    theatre_begin("--remote player --opponent idle %s", yard);
    PLAY_UNTIL(general_has_ended(general) || strstr(general_log(general), "until they agree"));
    REQUIRE(!general_has_ended(general));
    CHECK(!theatre_record().in_command);
    write_rules("");
    PLAY_UNTIL(theatre_obeys("layered"));
    remove_data();
}

/* The second game is a program of its own, as the stage has room for one. */
static void two_games_on_a_channel_are_reported(void) {
    theatre_open();
    far_general *general = general_start("%s", yard);
    theatre_begin("--remote player --opponent idle %s", yard);
    PLAY_UNTIL(theatre_obeys("layered"));
    rival_game_start("--remote player --opponent idle --pace 2 %s", yard);
    check_stands_down(general, "give each its own --channel");
}

static void wants_that_cannot_be_met_are_dropped(void) {
    theatre_open();
    theatre_begin("--remote player --opponent idle %s", yard);
    lam_world *world = lam_world_create(&(lam_world_def){.tick_rate = MODEL_TICK_RATE}, NULL);
    const lam_signal signal =
        lam_signal_declare(world, &(lam_signal_def){"wants1", &town_wants_table});
    const lam_source_def source = {"test", "wants1"};
    const lam_archetype kind = lam_archetype_create(
        world, &(lam_archetype_def){"impostor", .sources = &source, .source_count = 1});
    const lam_agent agent = lam_agent_spawn(world, kind, NULL);
    lam_agent_set_id(world, agent, LIAISON_ID);
    const lam_bridge_def def = {stage.run.link.nats, .name = PROTOCOL_GENERAL,
                                .peer = PROTOCOL_GAME, .signals_out = "wants1"};
    lam_bridge *bridge = lam_bridge_create(world, &def, NULL);
    REQUIRE(bridge != NULL);
    const struct {
        town_wants wants;
        const char *why;
    } cases[] = {{{.need_count = WANTS_NEEDS + 1}, "too many needs"},
                 {{.weight = -1}, "weight"},
                 {{.needs = {{.what = 9999}}, .need_count = 1}, "cannot be made"}};
    theatre_tick();
    lam_bridge *game = remote_bridge(theatre_match()->envoy);
    for (uint32_t i = 0; i < LAM_COUNT(cases); i++) {
        lam_signal_write(world, agent, signal, "test", &(lam_write){LAM_PAYLOAD(cases[i].wants)});
        for (int waits = 0; !strstr(lam_bridge_inspect(game).last_drop, cases[i].why);) {
            REQUIRE(test_keep_waiting(&waits));
            lam_bridge_wait(bridge, 0.1);
            lam_bridge_receive(bridge);
            lam_world_step(world);
            lam_bridge_send(bridge);
            theatre_tick();
        }
    }
    CHECK_INT(lam_bridge_inspect(game).accepted, 0);
    lam_bridge_destroy(bridge);
    lam_world_destroy(world);
    theatre_expect(shell_run_end(&stage.run));
    CHECK(!strstr((const char *)stage.run.result.bytes, "\"dropped\": 0,"));
}

static void an_absent_server_and_bad_usage_are_refused(void) {
    theatre_open();
    test_server_stop(&stage.server);
    const char *url = stage.server.url;
    const far_general *general = general_start("%s", yard);
    CHECK_INT(general->status, 1);
    CHECK_CONTAINS(general_log(general), url);
    const shell_game game = match_program();
    CHECK_REFUSED(launch_game(&game, "--headless --remote player %s --nats %s", yard, url), 1, url);
    CHECK_REFUSED(launch_game(&game, "--headless %s --nats %s", yard, url), 2, "needs --remote");
    CHECK_REFUSED(launch_game(&game, "--replay a.rec --nats %s", url), 2, "holds all that arrived");
    CHECK_REFUSED(launch_game(&game, "--headless --remote player --brain idle %s", yard), 1,
                  "sparring partner");
}

static void a_pace_holds_a_headless_game_back(void) {
    const shell_game game = match_program();
    const double began = lam_clock_seconds();
    CHECK_INT(launch_game(&game, "--headless --seconds 2 --pace 8 %s", yard).status, 0);
    CHECK(lam_clock_seconds() - began > 0.2);
    CHECK_REFUSED(launch_game(&game, "--pace 8"), 2, "--pace needs --headless");
}

int main(int count, char **arguments) {
    const test_case cases[] = {
        TEST(a_killed_general_lapses_and_takes_command_again),
        TEST(a_general_follows_a_rewind_and_outlasts_the_server),
        TEST(a_general_that_missed_a_dispatch_asks_for_a_briefing),
        TEST(the_wrong_general_or_one_too_many_is_told_so),
        TEST(a_general_waits_for_its_rules_to_be_the_games_again),
        TEST(two_games_on_a_channel_are_reported),
        TEST(wants_that_cannot_be_met_are_dropped),
        TEST(an_absent_server_and_bad_usage_are_refused),
        TEST(a_pace_holds_a_headless_game_back),
    };
    if (count != 4) {
        return test_skip("give the program lamina-rts, this test's folder and the project's");
    }
    stage.program = arguments[1];
    here = arguments[2];
    root = arguments[3];
    snprintf(yard, sizeof yard, "--level %s/../sparring/yard.tmx", here);
    const int status = test_run_in_scratch(cases, LAM_COUNT(cases));
    theatre_close();
    return status;
}
