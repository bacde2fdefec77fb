#include "field.h"

#include <lamina/core/fact.h>

#include <string.h>

enum {
    COLUMNS = 96,
    ROWS = 64
};

fray *field_open(const field_def *def) {
    char marks[ROWS][COLUMNS + 1] = {{0}};
    const char *picture[ROWS + 1] = {0};
    for (int32_t row = 0; row < ROWS; row++) {
        picture[row] = memset(marks[row], '.', COLUMNS);
        for (const field_patch *patch = def->patches; patch->mark; patch++) {
            if (row >= patch->top && row <= patch->bottom) {
                memset(&marks[row][patch->left], patch->mark,
                       (size_t)(patch->right - patch->left) + 1);
            }
        }
    }
    marks[32][10] = '0';
    marks[32][76] = '1';
    const char *general = def->general ? def->general : FIELD_FOLDER "/figurehead.yaml";
    fray *fight = fray_open(&(fray_def){{picture, .seed = def->seed}, {general}});
    fray_put(fight, 0, "base", 1, at(10, 32));
    return fight;
}

lam_world *field_world(const fray *fight) {
    return assembly_world(fight->minds[0]);
}

void field_set_trait(fray *fight, const char *trait, float value) {
    lam_world *world = field_world(fight);
    REQUIRE(lam_fact_set_float(world, assembly_general(fight->minds[0]),
                               lam_fact_find(world, trait), value) == LAM_OK);
}

void field_reveal(fray *fight, lam_vec2 place) {
    const uint32_t spy = scene_put(fight->stage, 0, "worker", place.x, place.y);
    fray_play(fight, 0.3f);
    game_remove(fight->stage->game, spy);
}

static bool is_named(const lam_world *world, lam_agent agent, const char *fact, const char *name) {
    const lam_name *value =
        lam_fact_get(world, agent, lam_fact_find(world, fact), lam_type_table(LAM_NAME));
    return value && lam_name_equal(*value, lam_name_of(name));
}

bool field_commander_is(const fray *fight, uint32_t soldier, const char *fact, const char *state) {
    const lam_world *world = field_world(fight);
    return is_named(world, army_commander_of(staff_of(world), soldier), fact, state);
}

bool field_play_out(fray *fight, const fray_band *band, float most) {
    for (float seconds = 0; seconds < most && fray_living(fight, band) > 0;) {
        fray_play(fight, 1);
        seconds++;
    }
    return fray_living(fight, band) == 0;
}

uint32_t field_count_near(const fray *fight, const fray_band *band, lam_vec2 place, float range) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < band->count; i++) {
        const game_thing *thing = scene_thing(fight->stage, band->ids[i]);
        count += thing && apart(thing->position, place) <= range;
    }
    return count;
}

float field_nearest(const fray *fight, const fray_band *band, lam_vec2 place) {
    float least = INFINITY;
    for (uint32_t i = 0; i < band->count; i++) {
        const game_thing *thing = scene_thing(fight->stage, band->ids[i]);
        least = thing ? lam_min(least, apart(thing->position, place)) : least;
    }
    return least;
}

float field_health(const fray *fight, const fray_band *band) {
    float health = 0;
    for (uint32_t i = 0; i < band->count; i++) {
        const game_thing *thing = scene_thing(fight->stage, band->ids[i]);
        health += thing ? thing->health : 0;
    }
    return health;
}
