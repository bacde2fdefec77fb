#include "fray.h"

#include "support/harness.h"

#include <lamina/core/snapshot.h>

#include <stdio.h>

static void count_report(void *user, const lam_error *report) {
    printf("# %s\n", report->message);
    ((fray *)user)->reports++;
}

static void seat(fray *fight, const fray_def *def, uint32_t side) {
    const lam_world_def world = {def->scene.seed, .threads = def->threads,
                                 .on_report = count_report, .user = fight};
    const char *brain = side < GAME_PLAYERS ? def->brains[side] : NULL;
    lam_error error = {0};
    fight->by_hand[side] = !brain;
    fight->minds[side] =
        assembly_create(&(assembly_def){world, side, side % GAME_PLAYERS, &fight->stage->rules,
                                        &fight->stage->level.map},
                        &error);
    REQUIRE(fight->minds[side]);
    fight->data[side] =
        documents_open(&(documents_def){{assembly_world(fight->minds[side])}, DATA_FOLDER}, &error);
    REQUIRE(fight->data[side]);
    const assembly_cast cast = {fight->data[side], brain ? brain : "idle",
                                def->difficulty ? def->difficulty : "hard"};
    const bool loaded = assembly_load(fight->minds[side], &cast, &error);
    if (!loaded) {
        printf("# %s\n", error.message);
    }
    REQUIRE(loaded);
}

fray *fray_open(const fray_def *def) {
    fray *fight = lam_allocate(NULL, 1, sizeof *fight);
    REQUIRE(fight);
    fight->stage = scene_open(&def->scene);
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        seat(fight, def, side);
    }
    return fight;
}

void fray_close(fray *fight) {
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        lam_data_destroy(fight->data[side]);
        assembly_destroy(fight->minds[side]);
    }
    scene_close(fight->stage);
    lam_release(NULL, fight, 1, sizeof *fight);
}

fray_band fray_put(fray *fight, uint32_t side, const char *kind, uint32_t count, lam_vec2 place) {
    REQUIRE(count <= FRAY_MAX_BAND);
    const uint32_t files = (uint32_t)ceilf(sqrtf((float)count));
    const uint32_t rows = (count + files - 1) / files;
    fray_band band = {.count = count};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = i / files;
        band.ids[i] = scene_put(fight->stage, side, kind,
                                place.x + (float)(i % files) - (float)(files - 1) / 2,
                                place.y + (float)row - (float)(rows - 1) / 2);
    }
    return band;
}

fray_band fray_join(fray_band first, const fray_band *second) {
    REQUIRE(first.count + second->count <= FRAY_MAX_BAND);
    for (uint32_t i = 0; i < second->count; i++) {
        first.ids[first.count++] = second->ids[i];
    }
    return first;
}

game_command *fray_command(fray *fight, const fray_band *band, game_order order) {
    game_command *command = scene_command(fight->stage, band->ids[0], order);
    command->who = (game_selection){0};
    for (uint32_t i = 0; i < band->count; i++) {
        if (scene_thing(fight->stage, band->ids[i])) {
            game_select(&command->who, game_slot_of(band->ids[i]));
        }
    }
    return command;
}

void fray_step(fray *fight) {
    scene *stage = fight->stage;
    lam_status status = LAM_OK;
    for (uint32_t side = 0; status == LAM_OK && side < GAME_SIDES; side++) {
        const bool plays = side < GAME_PLAYERS;
        const game_sight seen = game_observe(stage->game, side);
        const game_sight foe = plays ? game_observe(stage->game, 1 - side) : (game_sight){0};
        const game_commands given = plays ? stage->controls.commands[side] : (game_commands){0};
        assembly_refresh(fight->minds[side], &seen, &foe);
        status = assembly_think(fight->minds[side], plays && fight->by_hand[side] ? &given : NULL,
                                &stage->controls, NULL);
    }
    if (status != LAM_OK || fight->reports > 0) {
        test_abandon("the minds think with no failure or warning", __FILE__, __LINE__);
    }
    scene_step(stage, 1);
}

void fray_play(fray *fight, float seconds) {
    for (uint32_t tick = 0; (float)tick < seconds * MODEL_TICK_RATE; tick++) {
        fray_step(fight);
    }
}

static bool is_busy(const fray *fight, const fray_band *band) {
    bool busy = false;
    for (uint32_t i = 0; i < band->count; i++) {
        busy = busy || (scene_thing(fight->stage, band->ids[i]) &&
                        scene_inner(fight->stage, band->ids[i])->order_count > 0);
    }
    return busy;
}

float fray_finish(fray *fight, const fray_band *band, float most) {
    uint32_t ticks = 0;
    do {
        fray_step(fight);
    } while ((float)++ticks < most * MODEL_TICK_RATE && is_busy(fight, band));
    return (float)ticks / MODEL_TICK_RATE;
}

uint32_t fray_living(const fray *fight, const fray_band *band) {
    uint32_t living = 0;
    for (uint32_t i = 0; i < band->count; i++) {
        living += scene_thing(fight->stage, band->ids[i]) != NULL;
    }
    return living;
}

lam_vec2 fray_middle(const fray *fight, const fray_band *band) {
    const float living = (float)fray_living(fight, band);
    lam_vec2 middle = {0, 0};
    for (uint32_t i = 0; i < band->count; i++) {
        const game_thing *thing = scene_thing(fight->stage, band->ids[i]);
        middle = thing ? lam_vec2_advance(middle, thing->position, 1 / living) : middle;
    }
    return middle;
}

uint64_t fray_hash(const fray *fight) {
    uint64_t hash = scene_hash(fight->stage);
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        hash = lam_hash_uint64(hash, lam_world_hash(assembly_world(fight->minds[side])));
    }
    return hash;
}

/* Both games are loaded, since that rebuilds Chipmunk's space. */
void fray_copy(fray *to, const fray *from) {
    static const lam_archive_format format = {"FRAY", 1, "staged game"};
    game_session *const games[] = {to->stage->game, from->stage->game};
    lam_writer bytes = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &bytes);
    game_transfer(from->stage->game, &archive);
    REQUIRE(lam_archive_end(&archive) == LAM_OK);
    for (uint32_t i = 0; i < LAM_COUNT(games); i++) {
        lam_archive_begin_load(&archive, &format, bytes.bytes, bytes.size, NULL);
        game_transfer(games[i], &archive);
        REQUIRE(lam_archive_end(&archive) == LAM_OK);
    }
    lam_writer_release(&bytes);
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        lam_writer mind = {0};
        REQUIRE(lam_world_save(assembly_world(from->minds[side]), &mind) == LAM_OK);
        REQUIRE(lam_world_restore(assembly_world(to->minds[side]), mind.bytes, mind.size) ==
                LAM_OK);
        lam_writer_release(&mind);
    }
}
