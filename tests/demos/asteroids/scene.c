#include "scene.h"

#include "addons/chipmunk/quiet.h"
#include "support/harness.h"

game_rules scene_rules(void) {
    static lam_data *files;
    lam_error error = {0};
    files = files ? files : documents_open(&(documents_def){.folder = DATA_FOLDER}, &error);
    CHECK_TEXT(error.message, "");
    REQUIRE(files != NULL);
    return documents_rules(files);
}

game_session *scene_start(const game_def *def) {
    quiet_chipmunk();
    game_def whole = *def;
    whole.rules.tuning = def->rules.tuning ? def->rules.tuning : scene_rules().tuning;
    whole.rules.waves = def->rules.waves ? def->rules.waves : scene_rules().waves;
    game_session *game = game_create(&whole, NULL);
    REQUIRE(game != NULL);
    return game;
}

game_session *scene_empty(bool gauntlet) {
    game_session *game = scene_start(&(game_def){.gauntlet = gauntlet});
    game_clear(game, true);
    game_place_ship(game, (model_motion){{500, 400}}, 0);
    return game;
}

void scene_run(game_session *game, game_ship_controls controls, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        game_step(game, &(game_controls){.ship = controls});
    }
}

game_thing scene_first(const game_session *game, game_kind kind) {
    const game_observation seen = game_observe(game);
    for (uint32_t i = 0; i < seen.thing_count; i++) {
        if (seen.things[i].kind == kind) {
            return seen.things[i];
        }
    }
    return (game_thing){0};
}

uint32_t scene_count(const game_session *game, game_kind kind) {
    const game_observation seen = game_observe(game);
    uint32_t count = 0;
    for (uint32_t i = 0; i < seen.thing_count; i++) {
        count += seen.things[i].kind == kind;
    }
    return count;
}

uint32_t scene_events(const game_session *game, game_event_kind what, game_kind kind) {
    const game_observation seen = game_observe(game);
    uint32_t count = 0;
    for (uint32_t i = 0; i < seen.event_count; i++) {
        count += seen.events[i].kind == what && seen.events[i].thing.kind == kind;
    }
    return count;
}

float scene_distance(lam_vec2 from, lam_vec2 to) {
    const lam_plane plane = {.wrap = {1000, 800}};
    return lam_plane_distance(&plane, from, to);
}
