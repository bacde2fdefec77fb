/* What a general learns of its opponent, and how --memory keeps it. */
#include "rts/ai/staff/dossier.h"
#include "../../shell/launch.h"
#include "bout.h"
#include "rts/ai/side.h"

#include <lamina/core/fact.h>
#include <lamina/core/snapshot.h>

#include <string.h>

static bout played;

static const staff *office(void) {
    return &played.match->sides[0].minds->staff;
}

static uint32_t kind(const char *name) {
    const int32_t index = model_kind_named(&office()->rules, name);
    REQUIRE(index >= 0);
    return (uint32_t)index;
}

static float fact(const char *name) {
    return lam_fact_get_float(office()->world, office()->general,
                              lam_fact_find(office()->world, name));
}

static void wait_for(double seconds) {
    REQUIRE(bout_play(&played, shell_session_seconds(&played.session) + seconds));
}

/* Some of the foe's units stand by the player's base for a moment, and then are gone. */
static void raid(const char *name, uint32_t count, lam_vec2 offset) {
    const lam_vec2 place = lam_vec2_add(office()->map->sites[office()->start].position, offset);
    uint32_t ids[8];
    for (uint32_t i = 0; i < count; i++) {
        ids[i] = game_put(played.match->game, 1, kind(name), place);
        REQUIRE(ids[i] != 0);
    }
    wait_for(1.5);
    for (uint32_t i = 0; i < count; i++) {
        game_remove(played.match->game, ids[i]);
    }
}

static void it_counters_what_it_has_seen_and_infers_what_that_took(void) {
    static const char *const beaten_by[][2] = {
        {"light", "heavy"}, {"heavy", "ranged"}, {"ranged", "light"}};
    for (uint32_t i = 0; i < LAM_COUNT(beaten_by); i++) {
        REQUIRE(bout_open(&played, &(bout_def){"layered", "idle"}));
        game_put(played.match->game, 1, kind("siege"), office()->map->sites[1].position);
        wait_for(1.5);
        CHECK(!dossier_kind(office(), kind("barracks")).known && fact("foe.army") == 0);
        CHECK_NEAR(dossier_advantage(office(), kind("light")), 1, 1e-6);
        raid(beaten_by[i][0], 3, lam_vec2_make(0, 6));
        const lam_opponent_belief barracks = dossier_kind(office(), kind("barracks"));
        CHECK(barracks.known && !barracks.seen && !dossier_kind(office(), kind("workshop")).known);
        CHECK_NEAR(dossier_kind(office(), kind(beaten_by[i][0])).share, 1, 1e-5);
        CHECK(dossier_advantage(office(), kind(beaten_by[i][1])) > 1.1f);
        CHECK(dossier_advantage(office(), kind(beaten_by[(i + 1) % 3][1])) < 0.9f);
        bout_close(&played);
    }
}

static void a_blow_that_is_too_hard_betrays_a_technology(void) {
    for (uint32_t has_it = 0; has_it < 2; has_it++) {
        REQUIRE(bout_open(&played, &(bout_def){"layered", "idle"}));
        const uint32_t tech = (uint32_t)model_tech_named(&office()->rules, "fletching");
        game_grant(played.match->game, 1, 0, 0, has_it << tech);
        for (uint32_t i = 0; i < 2; i++) {
            raid("ranged", 2, lam_vec2_make(0, 5));
        }
        CHECK(dossier_tech(office(), tech).known == has_it);
        CHECK(dossier_kind(office(), kind("workshop")).known == has_it);
        bout_close(&played);
    }
}

static void a_forgetful_general_learns_nothing(void) {
    REQUIRE(bout_open(&played, &(bout_def){"forgetful", "idle"}));
    raid("light", 3, lam_vec2_make(0, 6));
    CHECK(!dossier_kind(office(), kind("light")).seen && fact("foe.attacks") == 0);
    CHECK_NEAR(dossier_advantage(office(), kind("heavy")), 1, 1e-6);
    bout_close(&played);
}

static float bearing_from_axis(void) {
    const model_site *sites = office()->map->sites;
    const lam_vec2 axis =
        lam_vec2_subtract(sites[1 - office()->start].position, sites[office()->start].position);
    return lam_angle_wrap(lam_vec2_angle(dossier_outlook(office()).direction) -
                          lam_vec2_angle(axis));
}

static void an_attack_is_expected_in_the_next_match_from_the_other_start(void) {
    lam_writer memory = {0};
    REQUIRE(bout_open(&played, &(bout_def){"layered", "idle"}));
    raid("worker", 1, lam_vec2_make(0, 6));
    wait_for(3.2);
    CHECK(fact("foe.attacks") == 0 && fact("foe.attack_in") > 1e8f);
    raid("heavy", 2, lam_vec2_make(0, 6));
    CHECK(fact("foe.attacks") == 1);
    CHECK(dossier_outlook(office()).direction.y > 0.8f);
    const float bearing = bearing_from_axis();
    CHECK_INT(match_remember(played.match, &memory, &played.error), LAM_OK);
    bout_close(&played);

    REQUIRE(bout_open(&played, &(bout_def){"layered", "idle", .side = 1, .memory = &memory}));
    wait_for(1.5);
    CHECK(fact("foe.matches") == 1 && fact("foe.attacks") == 0);
    CHECK_BETWEEN(fact("foe.attack_in"), 3, 6);
    CHECK_NEAR(bearing_from_axis(), bearing, 1e-3);
    CHECK(dossier_advantage(office(), kind("ranged")) > 1.1f);
    bout_close(&played);
    lam_writer_release(&memory);
}

/* ---- The command line ---- */

#define RUN "--headless --json --seconds 1 "

static lam_writer read_file(const char *path) {
    lam_writer bytes = {0};
    REQUIRE(shell_file_read(path, &bytes, NULL) == LAM_OK);
    return bytes;
}

static void write_file(const char *path, const lam_writer *bytes) {
    FILE *file = fopen(path, "wb");
    REQUIRE(file);
    CHECK_INT(fwrite(bytes->bytes, 1, bytes->size, file), bytes->size);
    fclose(file);
}

static bool holds(const char *path, const lam_writer *bytes) {
    lam_writer found = read_file(path);
    const bool same =
        found.size == bytes->size && memcmp(found.bytes, bytes->bytes, found.size) == 0;
    lam_writer_release(&found);
    return same;
}

static void the_file_is_made_kept_in_recordings_and_refused_if_damaged(void) {
    const shell_game game = match_program();
    CHECK_INT(launch_game(&game, RUN "--memory new.mem").status, 0);
    CHECK(count_files("new.mem") == 1 && count_files(".part") == 0);

    lam_writer memory = {0};
    REQUIRE(bout_open(&played, &(bout_def){"layered", "idle"}));
    raid("heavy", 2, lam_vec2_make(0, 6));
    match_remember(played.match, &memory, &played.error);
    bout_close(&played);
    write_file("old.mem", &memory);
    const outcome first = launch_game(&game, RUN "--memory old.mem --record run");
    CHECK(holds("old.mem", &memory)); /* nothing was seen in that second */
    CHECK_TEXT(launch_game(&game, RUN "--replay run").output, first.output);
    match_settings settings = {0};
    shell_recipe recipe = {.settings = &settings};
    shell_recording recording;
    CHECK_INT(shell_recording_read(&recording, "run", &game, &recipe, &played.error), LAM_OK);
    CHECK(holds("old.mem", &recipe.memory));
    shell_recording_release(&recording);
    lam_writer_release(&recipe.memory);

    memory.bytes[memory.size / 2] ^= 1;
    write_file("old.mem", &memory);
    CHECK_REFUSED(launch_game(&game, RUN "--memory old.mem"), 1, "cannot use 'old.mem'");
    CHECK(holds("old.mem", &memory));
    CHECK_REFUSED(launch_game(&game, RUN "--memory no/such.mem"), 1, "no/such.mem");
    CHECK_REFUSED(launch_game(&game, RUN "--memory new.mem --replay run"), 2, "--memory");
    CHECK_REFUSED(launch_game(&game, RUN "--memory new.mem --save new.mem"), 2, "both write");
    CHECK_REFUSED(launch(RUN "--memory new.mem"), 2, "remembers nothing");
    lam_writer_release(&memory);
}

static void a_saved_ledger_with_a_kind_out_of_range_is_refused(void) {
    REQUIRE(bout_open(&played, &(bout_def){"forgetful", "idle"}) && bout_play(&played, 0.1));
    lam_world *world = office()->world;
    ledger *book = office()->ledger;
    REQUIRE(book->own_count > 0 && book->wild_count > 0);
    book->foe_count = 1;
    book->own[0].told.work_count = 1;
    uint32_t *const numbers[] = {&book->own[0].told.thing.kind, &book->own[0].told.work_count,
                                 &book->own[0].told.works[0].kind, &book->foes[0].thing.kind,
                                 &book->wild[0].thing.kind};
    const uint64_t hash = lam_world_hash(world);
    for (uint32_t i = 0; i < LAM_COUNT(numbers); i++) {
        lam_writer save = {0};
        const uint32_t sound = *numbers[i];
        *numbers[i] = MODEL_MAX_KINDS;
        CHECK_INT(lam_world_save(world, &save), LAM_OK);
        *numbers[i] = sound;
        CHECK_INT(lam_world_restore(world, save.bytes, save.size), LAM_BAD_DATA);
        CHECK_CONTAINS(lam_world_error(world)->message, "of no kind");
        CHECK(lam_world_hash(world) == hash);
        lam_writer_release(&save);
    }
    bout_close(&played);
}

int main(void) {
    const test_case cases[] = {
        TEST(it_counters_what_it_has_seen_and_infers_what_that_took),
        TEST(a_blow_that_is_too_hard_betrays_a_technology),
        TEST(a_forgetful_general_learns_nothing),
        TEST(an_attack_is_expected_in_the_next_match_from_the_other_start),
        TEST(a_saved_ledger_with_a_kind_out_of_range_is_refused),
        TEST(the_file_is_made_kept_in_recordings_and_refused_if_damaged),
    };
    return test_run_in_scratch(cases, LAM_COUNT(cases));
}
