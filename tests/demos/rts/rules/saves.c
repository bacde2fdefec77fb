/* Saves, damaged ones, and running out of memory. */
#include "cases.h"
#include "puppets.h"

#include "support/heap.h"

#include "rts/game/state.h"

static const lam_archive_format format = {"TEST", 1, "save"};

static lam_writer save(game_session *game) {
    lam_writer bytes = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &bytes);
    game_transfer(game, &archive);
    REQUIRE(lam_archive_end(&archive) == LAM_OK);
    return bytes;
}

static lam_error load(game_session *game, const lam_writer *bytes) {
    lam_archive archive;
    lam_archive_begin_load(&archive, &format, bytes->bytes, bytes->size, NULL);
    game_transfer(game, &archive);
    lam_archive_end(&archive);
    return archive.error;
}

static uint64_t hash_of_sight(const scene *stage, uint32_t side) {
    const game_sight seen = game_observe(stage->game, side);
    uint64_t hash = lam_table_hash(&game_stock_table, &seen.stock, 1, seen.shot_count);
    hash = lam_table_hash(&game_thing_table, seen.others, seen.other_count, hash);
    hash = lam_table_hash(&game_inner_table, seen.inner, seen.slot_count, hash);
    return lam_table_hash(&game_event_table, seen.events, seen.event_count, hash);
}

void a_loaded_game_goes_on_as_the_saved_one_does(void) {
    scene *first = puppets_open_war(1), *second = puppets_open_war(2);
    lam_random random = lam_random_make(1, 0);
    CHECK(scene_hash(first) != scene_hash(second));
    for (uint32_t round = 0; round < 40; round++) {
        lam_writer bytes = save(first->game);
        CHECK_TEXT(load(second->game, &bytes).message, "");
        lam_writer_release(&bytes);
        second->controls = first->controls;
        for (uint32_t side = 0; side < GAME_SIDES; side++) {
            REQUIRE(hash_of_sight(first, side) == hash_of_sight(second, side));
        }
        for (uint32_t tick = 0; tick < 31; tick++) {
            lam_random copy = random;
            puppets_riot(first, &random);
            puppets_riot(second, &copy);
        }
        REQUIRE(scene_hash(first) == scene_hash(second));
    }
    scene_close(first);
    scene_close(second);
}

/* A word of the state that a save holds. */
static uint32_t *any_word(game_state *state, lam_random *random) {
    game_side *own = &state->sides[lam_random_below(random, GAME_SIDES)];
    const uint32_t slot = lam_random_below(random, own->slot_count);
    const struct {
        void *start;
        size_t size;
    } parts[] = {
        {&state->progress, offsetof(game_progress, sample_count)},
        {&state->progress.sample_ticks, sizeof(uint32_t)},
        {&own->account, offsetof(game_account, resigned)},
        {&own->things[slot], sizeof(game_thing)},
        {&own->secrets[slot], offsetof(game_secret, hands)},
        {own->inner[slot].orders, sizeof(game_order)},
        {own->inner[slot].works, sizeof(game_work)},
        {&own->inner[slot].progress, 4 * sizeof(uint32_t)},
        {&own->trails[slot].here, 4 * sizeof(uint32_t)},
        {own->memories, sizeof(game_thing)},
        {own->events, sizeof(game_event)},
        {state->missiles, sizeof(game_missile)},
    };
    const uint32_t part = lam_random_below(random, LAM_COUNT(parts));
    return (uint32_t *)parts[part].start + lam_random_below(random, (uint32_t)parts[part].size / 4);
}

void a_damaged_save_is_refused_or_harmless(void) {
    static const uint32_t values[] = {0,          1,          3,          9,         40,
                                      0x7FC00000, 0x7F000000, 0xC2000000, UINT32_MAX};
    scene *source = puppets_open_war(3), *target = puppets_open_war(3);
    lam_random random = lam_random_make(3, 0);
    uint32_t refused = 0;
    for (uint32_t trial = 0; trial < 300; trial++) {
        puppets_riot(source, &random);
        uint32_t *word = any_word(source->game->state, &random);
        const uint32_t kept = *word;
        *word = values[lam_random_below(&random, LAM_COUNT(values))];
        lam_writer bytes = save(source->game);
        *word = kept;
        const uint64_t before = scene_hash(target);
        const lam_error error = load(target->game, &bytes);
        lam_writer_release(&bytes);
        if (error.status != LAM_OK) {
            refused++;
            CHECK(error.status == LAM_BAD_DATA && scene_hash(target) == before);
        }
        for (uint32_t tick = 0; tick < 3; tick++) {
            puppets_riot(target, &random);
        }
    }
    CHECK_BETWEEN(refused, 40, 200);
    scene_close(source);
    scene_close(target);
}

static void rename_a_kind(game_tuning *tuning, model_rules *rules) {
    (void)tuning;
    rules->kinds[1].name[0] = 'x';
}

void a_save_of_another_map_or_other_kinds_is_refused(void) {
    scene *source = scene_open(&(scene_def){0}), *wider = scene_open(&(scene_def){.columns = 50});
    scene *renamed = scene_open(&(scene_def){.adjust = rename_a_kind});
    lam_writer bytes = save(source->game);
    CHECK_CONTAINS(load(wider->game, &bytes).message, "another map");
    CHECK_CONTAINS(load(renamed->game, &bytes).message, "other kinds");
    lam_writer_release(&bytes);
    scene_close(source);
    scene_close(wider);
    scene_close(renamed);
}

void any_allocation_may_fail_and_a_tick_makes_none(void) {
    scene *stage = puppets_open_war(4);
    lam_writer bytes = save(stage->game);
    test_heap heap = {0};
    const game_def def = {4, &stage->tuning, &stage->rules, &stage->level,
                          .allocator = test_heap_allocator(&heap)};
    game_destroy(stage->game);
    for (uint64_t failing = 1;; failing++) {
        lam_error error;
        heap = (test_heap){.fail_at = failing};
        stage->game = game_create(&def, &error);
        error = stage->game ? load(stage->game, &bytes) : error;
        if (heap.refused == 0) {
            REQUIRE(error.status == LAM_OK && failing > 5);
            break;
        }
        CHECK_INT(error.status, LAM_NO_MEMORY);
        game_destroy(stage->game);
        CHECK_INT(heap.bytes, 0);
    }
    heap.exhausted = true;
    lam_random random = lam_random_make(4, 0);
    for (uint32_t tick = 0; tick < 300; tick++) {
        puppets_riot(stage, &random);
    }
    CHECK_INT(heap.refused, 0);
    lam_writer_release(&bytes);
    scene_close(stage);
    CHECK_INT(heap.bytes, 0);
}
