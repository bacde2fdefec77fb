#include "scene.h"

#include "support/harness.h"

#include <stdio.h>
#include <string.h>

static void read_files(scene *stage) {
    lam_error error;
    lam_data *data = documents_open(&(documents_def){.folder = DATA_FOLDER}, &error);
    if (!data) {
        printf("# %s\n", error.message);
    }
    REQUIRE(data);
    stage->tuning = *documents_tuning(data);
    stage->rules = *documents_rules(data);
    lam_data_destroy(data);
}

static void paint(scene *stage, const char *const *picture) {
    static const char marks[] = ".=~T#"; /* in the order of model_ground */
    model_map *map = &stage->level.map;
    for (int32_t row = 0; row < map->rows; row++) {
        REQUIRE(strlen(picture[row]) == (size_t)map->columns);
        for (int32_t column = 0; column < map->columns; column++) {
            const char mark = picture[row][column], *found = strchr(marks, mark);
            REQUIRE(found || mark == '0' || mark == '1');
            if (found) {
                stage->ground[row * map->columns + column] = (uint8_t)(found - marks);
            } else {
                stage->sites[mark - '0'].position = lam_vec2_make((float)column, (float)row);
            }
        }
    }
}

static void lay_out(scene *stage, const scene_def *def) {
    int32_t columns = def->columns ? def->columns : 48, rows = def->rows ? def->rows : 48;
    if (def->picture) {
        columns = (int32_t)strlen(def->picture[0]);
        for (rows = 0; def->picture[rows];) {
            rows++;
        }
    }
    REQUIRE(columns <= MODEL_MAX_SIDE && rows <= MODEL_MAX_SIDE);
    stage->sites[0] = (model_site){{floorf((float)columns / 4), floorf((float)rows / 2)}, true};
    stage->sites[1] = stage->sites[0];
    stage->sites[1].position.x = (float)columns - stage->sites[0].position.x;
    stage->level = (game_level){
        "A scene", {columns, rows, stage->ground, stage->sites, GAME_PLAYERS}, .scale = 1};
    if (def->picture) {
        paint(stage, def->picture);
    }
}

scene *scene_open(const scene_def *def) {
    scene *stage = lam_allocate(NULL, 1, sizeof *stage);
    REQUIRE(stage);
    read_files(stage);
    if (def->adjust) {
        def->adjust(&stage->tuning, &stage->rules);
    }
    lay_out(stage, def);
    stage->game = game_create(&(game_def){def->seed, &stage->tuning, &stage->rules, &stage->level,
                                          .bare = !def->with_towns},
                              NULL);
    REQUIRE(stage->game);
    return stage;
}

void scene_close(scene *stage) {
    game_destroy(stage->game);
    lam_release(NULL, stage, 1, sizeof *stage);
}

uint32_t scene_kind(const scene *stage, const char *name) {
    const int32_t kind = model_kind_named(&stage->rules, name);
    REQUIRE(kind >= 0);
    return (uint32_t)kind;
}

uint32_t scene_tech(const scene *stage, const char *name) {
    const int32_t tech = model_tech_named(&stage->rules, name);
    REQUIRE(tech >= 0);
    return (uint32_t)tech;
}

const model_kind *scene_numbers(const scene *stage, const char *name) {
    return &stage->rules.kinds[scene_kind(stage, name)];
}

uint32_t scene_put(scene *stage, uint32_t side, const char *kind, float x, float y) {
    const uint32_t id = game_put(stage->game, side, scene_kind(stage, kind), lam_vec2_make(x, y));
    REQUIRE(id != 0);
    return id;
}

const game_thing *scene_thing(const scene *stage, uint32_t id) {
    const game_thing *thing = &game_observe(stage->game, game_side_of(id)).own[game_slot_of(id)];
    return id != 0 && thing->id == id ? thing : NULL;
}

const game_inner *scene_inner(const scene *stage, uint32_t id) {
    return &game_observe(stage->game, game_side_of(id)).inner[game_slot_of(id)];
}

game_command *scene_command(scene *stage, uint32_t id, game_order order) {
    game_commands *commands = &stage->controls.commands[game_side_of(id)];
    REQUIRE(commands->count < GAME_MAX_COMMANDS);
    game_command *command = &commands->items[commands->count++];
    *command = (game_command){order};
    game_select(&command->who, game_slot_of(id));
    return command;
}

game_deed *scene_deed(scene *stage, uint32_t id) {
    return &stage->controls.deeds[game_side_of(id)][game_slot_of(id)];
}

void scene_step(scene *stage, uint32_t ticks) {
    for (uint32_t tick = 0; tick < ticks; tick++) {
        game_step(stage->game, &stage->controls);
        for (uint32_t side = 0; tick == 0 && side < GAME_PLAYERS; side++) {
            stage->controls.commands[side].count = 0;
            for (uint32_t slot = game_observe(stage->game, side).slot_count; slot-- > 0;) {
                stage->controls.deeds[side][slot].outcome = GAME_GOING;
            }
        }
    }
}

const game_event *scene_event(const scene *stage, uint32_t side, game_event_kind kind) {
    const game_sight seen = game_observe(stage->game, side);
    for (uint32_t i = 0; i < seen.event_count; i++) {
        if (seen.events[i].kind == kind) {
            return &seen.events[i];
        }
    }
    return NULL;
}

uint64_t scene_hash(const scene *stage) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    game_transfer(stage->game, &archive);
    lam_archive_end(&archive);
    return archive.hash;
}
