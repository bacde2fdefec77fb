/* Which way a row faces at each crumb, and how much room it has there. Both are worked out when
 * they are first needed. */
#include "parts.h"

/* In steps. A wing needs as far to fold in as it is long, but a very wide line may wait for it. */
static const float LEAST_FORESIGHT = 2;
static const float MOST_FORESIGHT = 8;
static const float MOST_SMOOTHING = 12;

/* In radii, from a slot to a wall. A ray that meets the wall askew overstates the room. */
static const float WALL_MARGIN = 1.25f;

/* On the inside of a bend the rows close up. This is the share of the bend's radius that may be
 * used, which leaves them half their spacing. */
static const float INNER_SHARE = 0.5f;

/* In steps: how far apart the rays are that look for a wall across the way, such as a door's. */
static const float RAY_SPACING = 0.5f;

enum {
    HALVINGS = 3,    /* of that spacing, to find where such a wall ends */
    MOST_RAYS = 1024 /* to one side */
};

float lami_room_foresight(const lam_formation_state *state) {
    return lam_clamp(1.5f * state->half_width, LEAST_FORESIGHT * state->step,
                     MOST_FORESIGHT * state->step);
}

float lami_room_smoothing(const lam_formation_state *state) {
    return lam_clamp(state->half_width, state->step, MOST_SMOOTHING * state->step);
}

lam_vec2 lami_room_direction(const lam_formation *formation, uint32_t crumb) {
    lam_crumb *here = &formation->crumbs[crumb];
    if (formation_is_zero(here->direction)) {
        const float spread = lami_room_smoothing(formation->state);
        const lam_vec2 chord = lam_vec2_subtract(lami_way_point(formation, here->along + spread),
                                                 lami_way_point(formation, here->along - spread));
        const lam_vec2 direction = lam_vec2_normalize(chord);
        here->direction = formation_is_zero(direction) ? formation->state->facing : direction;
    }
    return here->direction;
}

/* One side of a stretch. */
typedef struct flank {
    const lam_formation *formation;
    lam_vec2 start, end;
    lam_vec2 start_out, end_out;
} flank;

static float look_out(const flank *side, lam_vec2 from, lam_vec2 out, float range) {
    lam_hit hit;
    return lam_walls_cast(side->formation->walls, side->formation->plane, from,
                          lam_vec2_scale(out, range), &hit)
               ? hit.share * range
               : range;
}

static bool is_barred(const flank *side, float out) {
    const lam_vec2 from = lam_vec2_advance(side->start, side->start_out, out);
    const lam_vec2 to = lam_vec2_advance(side->end, side->end_out, out);
    return lam_walls_cast(side->formation->walls, side->formation->plane, from,
                          lam_vec2_subtract(to, from), NULL);
}

static float measure_flank(const flank *side, float range) {
    range = look_out(side, side->start, side->start_out, range);
    range = look_out(side, side->end, side->end_out, range);
    const float spacing = lam_max(RAY_SPACING * side->formation->state->step, range / MOST_RAYS);
    for (uint32_t ray = 0; (float)ray * spacing < range; ray++) {
        float open = (float)ray * spacing;
        float barred = lam_min(open + spacing, range);
        if (!is_barred(side, barred)) {
            continue;
        }
        for (uint32_t i = 0; i < HALVINGS; i++) {
            const float middle = (open + barred) / 2;
            *(is_barred(side, middle) ? &barred : &open) = middle;
        }
        return open;
    }
    return range;
}

static void measure(const lam_formation *formation, uint32_t stretch) {
    lam_crumb *end = &formation->crumbs[stretch];
    const lam_crumb *start = end - 1;
    const lam_vec2 before = lami_room_direction(formation, stretch - 1);
    const lam_vec2 after = lami_room_direction(formation, stretch);
    const float turn = lam_vec2_length(lam_vec2_subtract(after, before));
    const uint32_t inner = lam_vec2_cross(before, after) > 0;
    const float usable = INNER_SHARE * (end->along - start->along);
    for (uint32_t i = 0; i < 2; i++) {
        const float sign = i == 0 ? -1.0f : 1.0f;
        const flank side = {formation, start->position, end->position,
                            lam_vec2_scale(lam_vec2_perpendicular(before), sign),
                            lam_vec2_scale(lam_vec2_perpendicular(after), sign)};
        float range = formation->state->reach;
        if (i == inner && usable > 0 && turn * range > usable) {
            range = lam_min(range, usable / turn + WALL_MARGIN * formation->state->radius);
        }
        end->room[i] = formation_has_walls(formation) ? measure_flank(&side, range) : range;
    }
    end->measured = true;
}

static float margin_for(const lam_formation *formation, float radius) {
    return WALL_MARGIN * (radius > 0 ? radius : formation->state->step / 4);
}

/* The way itself is taken to be passable, however near a wall it runs. */
static formation_span span_of(const lam_formation *formation, uint32_t stretch, float margin) {
    const lam_crumb *crumb = &formation->crumbs[stretch];
    if (!crumb->measured) {
        measure(formation, stretch);
    }
    return (formation_span){lam_min(margin - crumb->room[0], 0),
                            lam_max(crumb->room[1] - margin, 0)};
}

formation_span lami_room_at(const lam_formation *formation, uint32_t stretch, float radius) {
    const lam_crumb *crumbs = formation->crumbs;
    const float margin = margin_for(formation, radius);
    uint32_t first = stretch;
    while (first > 1 && crumbs[first - 1].along > crumbs[stretch - 1].along - margin) {
        first--;
    }
    formation_span room = span_of(formation, first, margin);
    for (uint32_t i = first + 1;
         i < formation->state->crumb_count && crumbs[i - 1].along < crumbs[stretch].along + margin;
         i++) {
        const formation_span here = span_of(formation, i, margin);
        room = (formation_span){lam_max(room.least, here.least), lam_min(room.most, here.most)};
    }
    return room;
}

formation_band lami_room_band(const lam_formation *formation, uint32_t stretch, float radius) {
    const lam_formation_state *state = formation->state;
    const float margin = margin_for(formation, radius);
    const float horizon = formation->crumbs[stretch].along + lami_room_foresight(state);
    const uint32_t first = stretch > 1 ? stretch - 1 : 1;
    const uint32_t last = lami_way_stretch(formation, horizon);
    formation_band band = {0, state->half_width};
    for (uint32_t i = first; i <= last; i++) {
        const formation_span room = span_of(formation, i, margin);
        band.half_width = lam_min(band.half_width, (room.most - room.least) / 2);
    }
    /* It keeps to the way unless a wall pushes it aside, and the nearest wall has the last word. */
    for (uint32_t i = last; i >= first; i--) {
        const formation_span room = span_of(formation, i, margin);
        band.middle =
            lam_clamp(band.middle, room.least + band.half_width, room.most - band.half_width);
    }
    return band;
}
