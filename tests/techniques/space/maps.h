/* What the tests of influence maps share. */
#ifndef TESTS_SPACE_MAPS_H
#define TESTS_SPACE_MAPS_H

#include <lamina/techniques/space/influence.h>

#include "scatter.h"
#include "support/harness.h"

static inline lam_influence *create_map(const lam_influence_def *def) {
    lam_influence *map = lam_influence_create(def, NULL);
    REQUIRE(map != NULL);
    return map;
}

/* One of sixteen maps: each kind, with each choice of wraps. */
static inline lam_influence *create_variant(uint32_t variant) {
    return create_map(&(lam_influence_def){(lam_influence_kind)(variant % 4),
                                           {-70, -20},
                                           {150, 45},
                                           .cell_size = 4,
                                           .wrap_x = (variant & 4) != 0,
                                           .wrap_y = (variant & 8) != 0});
}

static inline lam_plane plane_of(const lam_influence *map) {
    const lam_influence_def *def = lam_influence_definition(map);
    return (lam_plane){def->origin, {def->wrap_x ? def->size.x : 0, def->wrap_y ? def->size.y : 0}};
}

static inline int32_t cell_count(const lam_influence *map) {
    return lam_influence_cells(map)->columns * lam_influence_cells(map)->rows;
}

static inline lam_cell nth_cell(const lam_influence *map, int32_t index) {
    const int32_t columns = lam_influence_cells(map)->columns;
    return (lam_cell){index % columns, index / columns};
}

static inline float value_at(const lam_influence *map, float x, float y) {
    return lam_influence_value(map, lam_cells_at(lam_influence_cells(map), lam_vec2_make(x, y)));
}

static inline uint64_t hash_of(lam_influence *map) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    lam_influence_transfer(map, &archive);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    return archive.hash;
}

static inline lam_stamp random_stamp(lam_random *random, const lam_influence *map) {
    const bool is_signed = lam_influence_definition(map)->kind == LAM_INFLUENCE_CONTROL;
    lam_stamp stamp = {random_point(random, 90)};
    stamp.velocity = random_point(random, 200);
    stamp.radius = lam_max(lam_random_range(random, -4, 12), 0);
    stamp.reach = lam_max(lam_random_range(random, -20, 50), 0);
    stamp.strength = lam_random_range(random, is_signed ? -3.0f : 0.1f, 3);
    stamp.falloff = lam_random_below(random, 4);
    stamp.flags = lam_random_below(random, 256);
    return stamp;
}

#endif
