/* Whole matches: how well the pilot plays, what each layer adds, and that a run repeats. */
#include "flight.h"
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/core/snapshot.h>

static const lam_archive_format format = {"PILT", 1, "test save"};

static uint64_t play_arcade(const char *without, game_tally *tally) {
    flight trip;
    flight_begin(&trip, scene_start(&(game_def){.seed = 4}), 1);
    if (without) {
        CHECK_INT(assembly_switch_layer(trip.minds, without, false), LAM_OK);
    }
    flight_run(&trip, 30 * MODEL_TICK_RATE);
    *tally = game_figures(trip.game);
    const uint64_t hash = flight_hash(&trip);
    flight_end(&trip);
    return hash;
}

static void it_keeps_up_its_pace_and_aim_in_the_gauntlet(void) {
    flight trip;
    flight_begin(&trip, scene_start(&(game_def){.seed = 9, .gauntlet = true}), 1);
    const uint32_t seconds = 180;
    flight_run(&trip, seconds * MODEL_TICK_RATE);
    const game_tally tally = game_figures(trip.game);
    CHECK_BETWEEN(tally.hits, 9.2 * seconds, 10 * seconds);
    CHECK_BETWEEN(tally.shots - tally.hits, 0, 8 + 0.005 * tally.shots);
    CHECK_INT(tally.deaths, 0);
    flight_end(&trip);
}

static void each_layer_but_animation_changes_the_game(void) {
    game_tally whole;
    game_tally lacking;
    const uint64_t hash = play_arcade(NULL, &whole);
    CHECK(play_arcade("animation", &lacking) == hash);
    CHECK(play_arcade("location", &lacking) != hash);
    CHECK(lacking.hits > whole.hits / 2);
    play_arcade("motion", &lacking);
    CHECK_BETWEEN(lacking.hits, 1, whole.hits * 0.7);
    play_arcade("behavior", &lacking);
    CHECK_INT(lacking.shots, 0);
    play_arcade("perception", &lacking);
    CHECK_INT(lacking.shots, 0);
}

static void transfer(flight *trip, lam_archive *archive) {
    game_transfer(trip->game, archive);
    assembly_transfer(trip->minds, archive);
    CHECK_INT(lam_archive_end(archive), LAM_OK);
}

static void a_restored_match_goes_on_as_the_saved_one_does(void) {
    flight first;
    flight second;
    flight_begin(&first, scene_start(&(game_def){.seed = 6}), 1);
    flight_begin(&second, scene_start(&(game_def){.seed = 6}), 1);
    flight_run(&first, 600);
    for (uint32_t kind = 0; kind < GAME_SAUCER_KINDS; kind++) {
        game_add_saucer(first.game, kind, (lam_vec2){100 + 300 * (float)kind, 30});
    }
    flight_run(&first, 50);

    lam_writer world = {0};
    lam_writer rest = {0};
    lam_archive archive;
    CHECK_INT(lam_world_save(assembly_world(first.minds), &world), LAM_OK);
    lam_archive_begin_save(&archive, &format, &rest);
    transfer(&first, &archive);
    game_rebuild(first.game);
    CHECK_INT(lam_world_restore(assembly_world(second.minds), world.bytes, world.size), LAM_OK);
    lam_archive_begin_load(&archive, &format, rest.bytes, rest.size, NULL);
    transfer(&second, &archive);

    flight_run(&first, 600);
    flight_run(&second, 600);
    CHECK(flight_hash(&first) == flight_hash(&second));
    CHECK(lam_world_hash(assembly_world(first.minds)) ==
          lam_world_hash(assembly_world(second.minds)));
    lam_writer_release(&world);
    lam_writer_release(&rest);
    flight_end(&first);
    flight_end(&second);
}

static void it_copes_with_more_rocks_than_it_can_keep_in_mind(void) {
    flight trip;
    flight_begin(&trip, scene_empty(true), 1);
    for (uint32_t i = 0; i < 500; i++) {
        const uint32_t row = i / 50;
        game_add_rock(trip.game, 1, (lam_vec2){20 * (float)(i % 50), 20 * (float)row},
                      (lam_vec2){20, 0});
    }
    flight_run(&trip, 300);
    CHECK(game_figures(trip.game).hits > 30);
    flight_end(&trip);
}

static void each_failed_allocation_is_an_error_and_leaks_nothing(void) {
    game_session *game = scene_start(&(game_def){.seed = 1});
    const game_observation seen = game_observe(game);
    bool refused = true;
    for (uint64_t trial = 2; refused; trial++) {
        test_heap heap = {.fail_at = trial / 2, .stays_short = trial % 2 == 1};
        lam_error error = {0};
        assembly *minds =
            assembly_create(&(lam_world_def){.allocator = test_heap_allocator(&heap)}, &error);
        lam_data *files = minds ? flight_load(minds, game, "layered", &error) : NULL;
        game_controls controls;
        if (files && assembly_observe(minds, &seen, &error) == LAM_OK) {
            assembly_think(minds, &(assembly_seat){0}, &controls, &error);
        }
        refused = heap.refused > 0;
        /* Lua collects its garbage and asks again. */
        const bool recovered = error.status == LAM_OK && !heap.stays_short;
        CHECK_INT(error.status, refused && !recovered ? LAM_NO_MEMORY : LAM_OK);
        lam_data_destroy(files);
        assembly_destroy(minds);
        CHECK_INT(heap.bytes, 0);
    }
    game_destroy(game);
}

int main(void) {
    const test_case cases[] = {
        TEST(it_keeps_up_its_pace_and_aim_in_the_gauntlet),
        TEST(each_layer_but_animation_changes_the_game),
        TEST(a_restored_match_goes_on_as_the_saved_one_does),
        TEST(it_copes_with_more_rocks_than_it_can_keep_in_mind),
        TEST(each_failed_allocation_is_an_error_and_leaks_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
