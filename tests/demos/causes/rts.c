/* Why the skirmish's units and buildings do what they do. */
#include "../rts/army/field.h"
#include "bout.h"
#include "chain.h"

#include "rts/match.h"

#include <lamina/core/signal.h>

#include <string.h>

static const chain *behind(const fray *fight, uint32_t id, lam_signal signal) {
    return chain_behind(field_world(fight), assembly_agent(fight->minds[0], id), signal);
}

/* The shell's checkpoint, after every tick. */
static void play_with_checkpoints(fray *fight, float seconds) {
    static const lam_archive_format format = {"FRAY", 1, "staged game"};
    lam_writer bytes = {0};
    for (uint32_t tick = 0; (float)tick < seconds * MODEL_TICK_RATE; tick++, fray_step(fight)) {
        lam_archive archive;
        bytes.size = 0;
        lam_archive_begin_save(&archive, &format, &bytes);
        game_transfer(fight->stage->game, &archive);
        REQUIRE(lam_archive_end(&archive) == LAM_OK);
        lam_archive_begin_load(&archive, &format, bytes.bytes, bytes.size, NULL);
        game_transfer(fight->stage->game, &archive);
        REQUIRE(lam_archive_end(&archive) == LAM_OK);
    }
    lam_writer_release(&bytes);
}

static fray *open_traced(const char *general) {
    fray *fight = field_open(&(field_def){.general = general});
    lam_world_set_tracing(field_world(fight), true);
    return fight;
}

static lam_agent own(const fray *fight, uint32_t id) {
    return assembly_agent(fight->minds[0], id);
}

/* The decoy is sighted later than the raiders, far from the town. */
static void a_soldier_leads_through_commander_marshal_and_general_to_the_sighting(void) {
    fray *fight = open_traced("layered");
    const fray_band guard = fray_put(fight, 0, "heavy", 2, at(24, 26));
    fray_play(fight, 6);
    const fray_band lookout = fray_put(fight, 0, "depot", 1, at(8, 48));
    const fray_band raiders = fray_put(fight, 1, "light", 2, at(6, 51));
    fray_play(fight, 0.2f);
    fray_put(fight, 1, "heavy", 1, at(80, 10));
    field_reveal(fight, at(77, 10));
    const chain *links = NULL;
    for (uint32_t looks = 0; !links || !strstr(links->text, "defend"); looks++) {
        REQUIRE(looks < 30);
        play_with_checkpoints(fight, 0.1f);
        links = behind(fight, guard.ids[0], LAM_SIGNAL_VELOCITY);
    }
    const staff *office = staff_of(field_world(fight));
    CHECK(links->whole);
    CHECK(chain_involves(links, army_commander_of(office, guard.ids[0])));
    CHECK(chain_involves(links, army_marshal(office)));
    CHECK(chain_involves(links, office->general));
    CHECK_CONTAINS(links->text, "sighted light");
    CHECK(lam_agent_equal(links->root.agent, own(fight, lookout.ids[0])));
    CHECK(links->root.subject_was.id == raiders.ids[0] ||
          links->root.subject_was.id == raiders.ids[1]);
    fray_close(fight);
}

static fray *open_by_hand(void) {
    fray *fight = fray_open(&(fray_def){.scene = {.columns = 60}});
    lam_world_set_tracing(field_world(fight), true);
    return fight;
}

static void a_queued_command_of_the_players_is_a_root_after_checkpoints(void) {
    fray *fight = open_by_hand();
    const fray_band one = fray_put(fight, 0, "light", 1, at(5, 5));
    fray_command(fight, &one, (game_order){GAME_MOVE, .position = {8, 5}});
    fray_command(fight, &one, (game_order){GAME_ATTACK_MOVE, .position = {40, 5}})->queued = true;
    play_with_checkpoints(fight, 0.3f);
    CHECK_TEXT(behind(fight, one.ids[0], LAM_SIGNAL_VELOCITY)->root.reason.name, "move");
    play_with_checkpoints(fight, 2.5f);
    const chain *links = behind(fight, one.ids[0], LAM_SIGNAL_VELOCITY);
    CHECK_CONTAINS(links->root.reason.verb, "the player");
    CHECK_TEXT(links->root.reason.name, "attack-move");
    fray_close(fight);
}

static void a_blow_leads_to_the_sighting_of_its_target(void) {
    fray *fight = open_by_hand();
    const fray_band one = fray_put(fight, 0, "ranged", 1, at(10, 10));
    const fray_band foe = fray_put(fight, 1, "worker", 1, at(13, 10));
    fray_put(fight, 1, "depot", 1, at(10, 16));
    fray_play(fight, 0.5f);
    const chain *links = behind(fight, one.ids[0], lam_signal_find(field_world(fight), "deed"));
    CHECK_CONTAINS(links->text, "sighted worker");
    CHECK_INT(links->root.subject_was.id, foe.ids[0]);
    fray_close(fight);
}

/* Of the first of its things that is at such a work or order. */
static const chain *behind_first(const rts_match *match, uint32_t verb, const char *signal) {
    const game_sight seen = game_observe(match->game, 0);
    const lam_world *world = assembly_world(match->sides[0].minds);
    uint32_t slot = 0;
    for (; seen.inner[slot].orders[0].verb != verb && seen.inner[slot].works[0].verb != verb;
         slot++) {
        REQUIRE(slot + 1 < seen.slot_count);
    }
    return chain_behind(world, assembly_agent(match->sides[0].minds, seen.own[slot].id),
                        lam_signal_find(world, signal));
}

static void training_building_and_gathering_lead_to_the_general(void) {
    static bout played;
    REQUIRE(bout_open(&played, &(bout_def){"layered", "idle", .seed = 1}));
    lam_world_set_tracing(assembly_world(played.match->sides[0].minds), true);
    REQUIRE(bout_play(&played, 11));
    CHECK_CONTAINS(behind_first(played.match, GAME_TRAIN, "work")->text,
                   "bought worker; needed worker");
    CHECK_CONTAINS(behind_first(played.match, GAME_BUILD, "deed")->text,
                   "bought barracks; needed barracks");
    CHECK_CONTAINS(behind_first(played.match, GAME_GATHER, "deed")->text, "hands");
    bout_close(&played);
}

static match_settings settings = {.opponent = 1, .difficulty = MATCH_HARD};

static void tracing_changes_no_hash(void) {
    chain_check_hashes(&(chain_run){match_program(), "rush-worker", &settings, 45});
}

static void every_unit_and_building_can_say_why(void) {
    chain_sweep(&(chain_run){match_program(), "fox", &settings, 220});
}

int main(void) {
    const test_case cases[] = {
        TEST(a_soldier_leads_through_commander_marshal_and_general_to_the_sighting),
        TEST(a_queued_command_of_the_players_is_a_root_after_checkpoints),
        TEST(a_blow_leads_to_the_sighting_of_its_target),
        TEST(training_building_and_gathering_lead_to_the_general),
        TEST(tracing_changes_no_hash),
        TEST(every_unit_and_building_can_say_why),
    };
    return test_run(cases, LAM_COUNT(cases));
}
