/* Repeating, saving and loading. */
#include "cases.h"
#include "support/heap.h"

#include "racer/game/state.h"

static const lam_archive_format format = {"TEST", 1, "race"};

static void save(const scene *race, lam_writer *bytes) {
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, bytes);
    game_transfer(race->game, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
}

/* Of a save that it makes of `source`. */
static lam_status load(scene *race, const scene *source) {
    lam_writer bytes = {0};
    save(source, &bytes);
    lam_archive archive;
    lam_archive_begin_load(&archive, &format, bytes.bytes, bytes.size, NULL);
    game_transfer(race->game, &archive);
    const lam_status status = lam_archive_end(&archive);
    lam_writer_release(&bytes);
    return status;
}

/* Eight cars head for one line, and then for the barrier. */
static scene *open_brawl(uint64_t seed) {
    scene *race =
        scene_open(&(scene_def){.cars = 8, .seed = seed, .weather = GAME_WEATHER_CHANGING});
    for (uint32_t i = 0; i < 8; i++) {
        scene_cruise(race, i, 60, 0);
    }
    return race;
}

void a_run_that_saves_goes_on_as_one_that_loads(void) {
    scene *saver = open_brawl(1);
    scene *twin = open_brawl(1);
    scene *loader = open_brawl(2);
    scene_run(saver, 3);
    scene_run(twin, 3);
    CHECK(scene_hash(saver) == scene_hash(twin));
    CHECK(scene_hash(saver) != scene_hash(loader));
    for (int round = 0; round < 8; round++) {
        CHECK_INT(load(loader, saver), LAM_OK);
        CHECK_INT(load(saver, saver), LAM_OK);
        scene_run(saver, 2.5f);
        scene_run(loader, 2.5f);
        CHECK(scene_hash(saver) == scene_hash(loader));
    }
    CHECK(saver->events[GAME_EVENT_CONTACT] > 3 && saver->events[GAME_EVENT_BARRIER] > 3);
    CHECK_TEXT(game_observe(loader->game).entries[7].driver,
               game_observe(saver->game).entries[7].driver);
    scene_close(saver);
    scene_close(twin);
    scene_close(loader);
}

/* False once there is no more harm to do. */
static bool damage(game_state *state, int harm) {
    float *numbers[] = {&state->cars[1].motion.velocity.x, &state->cars[2].motion.position.y,
                        &state->cars[0].motion.spin,       &state->cars[3].wear,
                        &state->cars[3].spot.along,        &state->progress.wetness};
    uint32_t *indices[] = {&state->order[2],         &state->cars[1].place,
                           &state->records[4].seat,  &state->cars[5].timing.sector,
                           &state->records[0].posts, &state->progress.tally.finished,
                           &state->progress.lights,  &state->events[0].car};
    const int number_count = (int)LAM_COUNT(numbers);
    state->event_count = 1;
    if (harm < 2 * number_count) {
        *numbers[harm / 2] = harm % 2 ? NAN : 1e20f;
    } else if (harm - 2 * number_count < (int)LAM_COUNT(indices)) {
        *indices[harm - 2 * number_count] = 99;
    } else {
        return false;
    }
    return true;
}

void a_damaged_state_is_refused_and_changes_nothing(void) {
    scene *source = open_brawl(1);
    scene *race = open_brawl(2);
    scene *smaller = scene_open(&(scene_def){0});
    scene_run(source, 1);
    const uint64_t before = scene_hash(race);
    const game_state sound = source->game->state;
    for (int harm = 0; damage(&source->game->state, harm); harm++) {
        CHECK_INT(load(race, source), LAM_BAD_DATA);
        source->game->state = sound;
    }
    CHECK_INT(load(race, smaller), LAM_BAD_DATA);
    CHECK(scene_hash(race) == before);
    CHECK_INT(load(race, source), LAM_OK);
    scene_close(source);
    scene_close(race);
    scene_close(smaller);
}

void running_out_of_memory_fails_cleanly_and_a_tick_asks_for_none(void) {
    scene *race = scene_open(&(scene_def){0});
    game_session *game = NULL;
    test_heap heap = {0};
    for (uint64_t request = 1; !game; request++) {
        CHECK_INT(heap.bytes, 0);
        heap = (test_heap){.fail_at = request};
        lam_error error = {0};
        game = game_create(&(game_def){1, documents_rules(race->data), scene_stadium(), .cars = 2,
                                       .allocator = test_heap_allocator(&heap)},
                           &error);
        REQUIRE(game || error.status == LAM_NO_MEMORY);
    }
    const uint64_t requests = heap.requests;
    game_step(game, &race->controls);
    CHECK_INT(heap.requests, requests);
    game_destroy(game);
    CHECK_INT(heap.bytes, 0);
    scene_close(race);
}
