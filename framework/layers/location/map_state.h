/* What the layer keeps beside each of a world's influence maps. */
#ifndef LAMINA_LOCATION_MAP_STATE_H
#define LAMINA_LOCATION_MAP_STATE_H

#include <lamina/core/cause.h>
#include <lamina/core/message.h>
#include <lamina/layers/location.h>

enum {
    REMEMBERED_DEPOSITS = 16
};

typedef struct body_feed {
    lam_tags tags;
    lam_stamp_shape mark;
    const char *tag_names;
} body_feed;

typedef struct event_feed {
    struct map_state *map;
    lam_stamp_shape mark;
    lam_listener listener;
    bool has_position, has_scale;
    uint32_t position_offset, scale_offset;
} event_feed;

/* Only for causes, so it is no part of the world's state. */
typedef struct deposit_record {
    lam_vec2 position;
    float extent;
    lam_cause cause;
} deposit_record;

typedef struct map_state {
    struct map_state *next;
    struct map_list *list;
    lam_influence *influence;
    const lam_influence_def *settings; /* its own, kept to hand */
    const lam_cells *cells;
    lam_name name;
    uint32_t period; /* ticks */
    uint32_t team;
    body_feed *bodies;
    uint32_t body_count;
    event_feed *events;
    uint32_t event_count;
    const lam_formula *formula;
    uint32_t samples;
    lam_tags follows;
    void (*feed)(void *user, lam_influence *map);
    void *user;
    lam_restamp *changes; /* gathered and spent within one barrier */
    uint32_t change_count, change_capacity;
    uint32_t deposit_count; /* so far; the records are a ring */
    deposit_record deposits[REMEMBERED_DEPOSITS];
} map_state;

/* One for each world that has maps, as a resource. */
typedef struct map_list {
    lam_arena arena;
    map_state *first; /* in the order added */
    struct team_map *teams;
    uint32_t last_run; /* the tick; how a listener knows that the layer is switched off */
} map_list;

/* NULL if the world has none. */
map_list *lami_location_list(const lam_world *world);

/* Adds it if need be. NULL on failure, which is reported. */
map_list *lami_location_need_list(lam_world *world, const char *map_name);

/* Fits a map to the world's plane and allocator. False, as for the next, after setting `error`. */
bool lami_location_fit(const lam_world *world, lam_influence_def *def, lam_error *error);
bool lami_location_is_interval(float interval, lam_error *error);

/* The gauges and lists of a resource. Their names are suffixes. */
typedef struct location_parts {
    const lam_gauge *gauges;
    uint32_t gauge_count;
    const lam_places *lists;
    uint32_t list_count;
} location_parts;

bool lami_location_register(lam_world *world, const char *name, const void *source,
                            const location_parts *parts);

struct lam_analysis;
bool lami_location_register_land(lam_world *world, const char *name,
                                 const struct lam_analysis *land);

/* Compiles a formula over `own` gauges, and then the world's. */
const lam_formula *lami_location_formula(const lam_world *world, const char *text,
                                         const lam_gauge *own, uint32_t own_count,
                                         const lam_scope *others, lam_arena *arena,
                                         lam_error *error);

/* These two take NULL for a formula. The first is as lami_location_cause_at() for its maps. */
lam_cause lami_formula_cause_at(const lam_formula *formula, const lam_plane *plane, lam_vec2 point);
void lami_formula_draw(const lam_formula *formula, uint32_t team, const lam_draw *draw);

/* Draws the fog or the control map that a gauge reads, if it does. */
void lami_teams_draw(const lam_gauge *gauge, uint32_t team, const lam_draw *draw);

/* Feeds the fogs and control maps that are due. */
void lami_teams_run(lam_world *world, const map_list *list);

/* The layer's `before`: refreshes and steps the maps that are due. */
void lami_location_run_maps(lam_world *world, void *user);

/* The listener of an event feed. */
void lami_location_hear(void *user, lam_world *world, const lam_message *message);

/* Keeps the deposits' causes alive, and has the deposits saved and restored with them. */
void lami_location_hold_deposits(map_state *map, lam_archive *archive);

/* The cause of the newest deposit that was laid over a point, if it is remembered. */
lam_cause lami_location_cause_at(const map_state *map, const lam_plane *plane, lam_vec2 point);

/* 1 or -1 for a team's marks on a control map, and 0 for no team; 1 on other maps. */
static inline float lami_location_side(const map_state *map, uint32_t team) {
    if (map->settings->kind != LAM_INFLUENCE_CONTROL || team == map->team) {
        return 1;
    }
    return team == 0 ? 0 : -1;
}

static inline lam_stamp location_stamp(const lam_stamp_shape *mark) {
    return (lam_stamp){.radius = mark->radius,
                       .reach = mark->reach,
                       .strength = lam_or_default(mark->strength, 1),
                       .falloff = (uint32_t)mark->falloff,
                       .flags = mark->flags};
}

/* The stamp that a body makes. False if it makes none. */
static inline bool lami_location_body_stamp(const map_state *map, const lam_stamp_shape *mark,
                                            const lam_body *body, lam_stamp *stamp) {
    *stamp = location_stamp(mark);
    stamp->position = body->position;
    stamp->radius = lam_min(stamp->radius + body->radius, LAM_MAX_LENGTH);
    stamp->strength *= lami_location_side(map, body->team);
    if (map->settings->kind == LAM_INFLUENCE_DANGER) {
        stamp->velocity = body->velocity;
    }
    return stamp->strength != 0;
}

#endif
