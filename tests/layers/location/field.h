/* A wrapping field of 40 by 30 cells with the location layer alone. */
#ifndef TESTS_LOCATION_FIELD_H
#define TESTS_LOCATION_FIELD_H

#include <lamina/core/fact.h>
#include <lamina/core/snapshot.h>
#include <lamina/core/standard.h>
#include <lamina/layers/location.h>

#include "support/harness.h"

static inline lam_world_def field_def(float scale) {
    return (lam_world_def){.layers = {{lam_location_layer()}},
                           .plane.wrap = {40 * scale, 30 * scale}};
}

static inline lam_world *create_field(void) {
    const lam_world_def def = field_def(1);
    lam_world *world = lam_world_create(&def, NULL);
    REQUIRE(world != NULL);
    return world;
}

/* Its cells are 1 wide unless the definition says otherwise. */
static inline lam_influence *add_map(lam_world *world, lam_map_def def) {
    def.influence.cell_size = lam_or_default(def.influence.cell_size, 1);
    lam_influence *map = lam_location_add_map(world, &def);
    CHECK_TEXT(map ? "" : lam_world_error(world)->message, "");
    REQUIRE(map != NULL);
    return map;
}

/* Its name is its tag too. It has no layers if `places` is NULL. */
static inline lam_archetype add_kind(lam_world *world, const char *name,
                                     const lam_location_def *places) {
    const lam_archetype_def def = {
        name, name, .layers = {places ? lam_location_use(places) : (lam_layer_use){0}}};
    const lam_archetype kind = lam_archetype_create(world, &def);
    CHECK_TEXT(kind.id != 0 ? "" : lam_world_error(world)->message, "");
    return kind;
}

static inline void run(lam_world *world, int ticks) {
    for (int i = 0; i < ticks; i++) {
        CHECK_INT(lam_world_step(world), LAM_OK);
    }
}

static inline float cell_value(const lam_influence *map, int32_t column, int32_t row) {
    return lam_influence_value(map, (lam_cell){column, row});
}

static inline int marked_cells(const lam_influence *map) {
    int count = 0;
    for (int32_t i = 0; i < 40 * 30; i++) {
        count += cell_value(map, i % 40, i / 40) != 0;
    }
    return count;
}

static inline float float_fact(const lam_world *world, lam_agent agent, const char *name) {
    return lam_fact_get_float(world, agent, lam_fact_find(world, name));
}

static inline lam_percept spot_fact(const lam_world *world, lam_agent agent, const char *name) {
    const lam_percept *spot =
        lam_fact_get(world, agent, lam_fact_find(world, name), lam_percept_table());
    REQUIRE(spot != NULL);
    return *spot;
}

static inline void make_sound(lam_world *world, lam_vec2 position, float loudness,
                              lam_cause cause) {
    const lam_sound sound = {.position = position, .loudness = loudness};
    lam_bus_post(world, &(lam_post){LAM_TOPIC_SOUND, lam_to_area(position, 1), LAM_PAYLOAD(sound),
                                    .cause = cause});
}

#endif
