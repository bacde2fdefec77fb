/* The way: crumbs from behind the last slot to some distance ahead of the first. */
#include "parts.h"

#include <float.h>
#include <string.h>

/* The cosine of the sharpest turn that is wheeled through, 60 degrees. Past it, facing about on
 * the spot is the shorter walk. */
static const float WHEEL_COSINE = 0.5f;

/* In steps: a leg too short to have a direction, and a stretch short enough to be carried on. */
static const float NEGLIGIBLE = 1.0f / 256;
static const float SHORT_STRETCH = 0.5f;

/* In steps: how far a crumb may lie off the line between its neighbours and still be left out. */
static const float STRAIGHT = 1.0f / 32;

bool lami_way_exists(const lam_formation *formation) {
    return formation && formation->state && formation->crumbs &&
           (formation->members || formation->member_count == 0) &&
           formation->state->stage != LAM_FORMATION_IDLE && formation->state->crumb_count > 0 &&
           formation->state->crumb_count <= formation->crumb_capacity &&
           formation->crumb_capacity >= LAM_FORMATION_CRUMBS(0) && formation->state->step > 0;
}

uint32_t lami_way_stretch(const lam_formation *formation, float along) {
    uint32_t least = 1;
    for (uint32_t most = formation->state->crumb_count - 1; least < most;) {
        const uint32_t middle = (least + most) / 2;
        if (formation->crumbs[middle].along < along) {
            least = middle + 1;
        } else {
            most = middle;
        }
    }
    return least;
}

lam_vec2 lami_way_point(const lam_formation *formation, float along) {
    const lam_crumb *end = &formation->crumbs[lami_way_stretch(formation, along)];
    const lam_crumb *start = end - 1;
    const float length = end->along - start->along;
    const float share = length > 0 ? lam_clamp((along - start->along) / length, 0, 1) : 0;
    return lam_vec2_advance(start->position, lam_vec2_subtract(end->position, start->position),
                            share);
}

/* What is kept between the way and a wall that stops it. */
static float margin_of(const lam_formation_state *state) {
    return lam_max(state->radius, state->step / 4);
}

float lami_way_clear(const lam_formation *formation, lam_vec2 from, lam_vec2 direction,
                     float length) {
    const float margin = margin_of(formation->state);
    lam_hit hit;
    if (lam_walls_cast(formation->walls, formation->plane, from,
                       lam_vec2_scale(direction, length + margin), &hit)) {
        length = lam_max(hit.share * (length + margin) - margin, 0);
    }
    /* A little less than a body, which may be touching a wall that it walks along. */
    if (length > 0 && lam_walls_sweep(formation->walls, formation->plane, from,
                                      lam_vec2_scale(direction, length), 0.9f * margin, &hit)) {
        length *= hit.share;
    }
    return length;
}

/* ---- Keeping within the capacity ---- */

static void remove_crumbs(const lam_formation *formation, uint32_t first, uint32_t count) {
    formation->state->crumb_count -= count;
    memmove(formation->crumbs + first, formation->crumbs + first + count,
            (formation->state->crumb_count - first) * sizeof *formation->crumbs);
}

/* Counts from the first crumb again, so that no number grows on a long march. */
static void rebase(const lam_formation *formation) {
    const lam_crumb first = formation->crumbs[0];
    const lam_vec2 shift = lam_vec2_subtract(
        lam_plane_wrap(formation_plane(formation), first.position), first.position);
    for (uint32_t i = 0; i < formation->state->crumb_count; i++) {
        formation->crumbs[i].along -= first.along;
        formation->crumbs[i].position = lam_vec2_add(formation->crumbs[i].position, shift);
    }
    for (uint32_t i = 0; i < formation->member_count; i++) {
        formation->members[i].kept.along -= first.along;
    }
    formation->state->front -= first.along;
}

/* Twice the area that is lost if a crumb is left out. */
static float corner_area(lam_vec2 before, lam_vec2 corner, lam_vec2 after) {
    return fabsf(
        lam_vec2_cross(lam_vec2_subtract(corner, before), lam_vec2_subtract(after, corner)));
}

static void thin_out(const lam_formation *formation) {
    const lam_crumb *crumbs = formation->crumbs;
    uint32_t slightest = 1;
    float least = FLT_MAX;
    for (uint32_t i = 1; i + 1 < formation->state->crumb_count; i++) {
        const float length = crumbs[i + 1].along - crumbs[i - 1].along;
        const float loss =
            corner_area(crumbs[i - 1].position, crumbs[i].position, crumbs[i + 1].position) +
            STRAIGHT * length * length;
        slightest = loss < least ? i : slightest;
        least = lam_min(loss, least);
    }
    remove_crumbs(formation, slightest, 1);
    formation->crumbs[slightest].measured = false;
}

static void make_room(const lam_formation *formation) {
    const lam_formation_state *state = formation->state;
    float tail = state->front - state->depth;
    for (uint32_t i = 0; i < formation->member_count; i++) {
        if (formation->members[i].kept.order != 0) {
            tail = lam_min(tail, formation->members[i].kept.along);
        }
    }
    const uint32_t unused = lami_way_stretch(formation, tail - state->step) - 1;
    if (unused == 0 || state->stage == LAM_FORMATION_SCOUTING) {
        thin_out(formation);
        return;
    }
    /* Some are kept, in case the shape grows deeper. */
    remove_crumbs(formation, 0, (unused + 3) / 4);
    rebase(formation);
}

/* ---- Laying it ---- */

/* A leader that is followed adds a little in each update, which need not be a crumb each. */
static bool can_carry_on(const lam_formation *formation, lam_vec2 point, float length) {
    const lam_formation_state *state = formation->state;
    if (state->crumb_count < 2) {
        return false;
    }
    const lam_crumb *last = formation_last_crumb(formation);
    const lam_crumb *before = last - 1;
    const float whole = last->along + length - before->along;
    const float straight = lam_vec2_length(lam_vec2_subtract(point, before->position));
    return last->along - before->along < SHORT_STRETCH * state->step && whole <= state->step &&
           whole - straight < NEGLIGIBLE * state->step;
}

static void add_crumb(const lam_formation *formation, lam_vec2 offset, float length) {
    lam_formation_state *state = formation->state;
    if (state->crumb_count == formation->crumb_capacity) {
        make_room(formation);
    }
    const lam_crumb *last = formation_last_crumb(formation);
    const lam_crumb made = {lam_vec2_add(last->position, offset), .along = last->along + length};
    state->crumb_count += !can_carry_on(formation, made.position, length);
    *formation_last_crumb(formation) = made;
}

/* Into how many stretches a length falls. */
static uint32_t count_stretches(const lam_formation *formation, float length) {
    const uint32_t half = formation->crumb_capacity / 2;
    return (uint32_t)lam_clamp(ceilf(length / formation->state->step), 1, (float)half);
}

void lami_way_extend(const lam_formation *formation, lam_vec2 direction, float length) {
    const uint32_t count = count_stretches(formation, length);
    const float each = length / (float)count;
    for (uint32_t i = 0; i < count; i++) {
        add_crumb(formation, lam_vec2_scale(direction, each), each);
    }
}

void lami_way_lay_behind(const lam_formation *formation, lam_vec2 direction) {
    lam_formation_state *state = formation->state;
    const lam_crumb first = formation->crumbs[0];
    const lam_vec2 back = lam_vec2_scale(direction, -1);
    const float in_file = (float)formation->member_count * state->step;
    const float length = lami_way_clear(formation, first.position, back,
                                        lam_max(in_file, state->depth) + state->step);
    /* Even a way of no length has two crumbs. */
    if (length < NEGLIGIBLE * state->step && state->crumb_count > 1) {
        return;
    }
    const uint32_t count = count_stretches(formation, length);
    while (state->crumb_count + count > formation->crumb_capacity) {
        thin_out(formation);
    }
    memmove(formation->crumbs + count, formation->crumbs,
            state->crumb_count * sizeof *formation->crumbs);
    state->crumb_count += count;
    for (uint32_t i = 0; i < count; i++) {
        const float distance = length * (float)(count - i) / (float)count;
        formation->crumbs[i] = (lam_crumb){lam_vec2_advance(first.position, back, distance),
                                           .along = first.along - distance};
    }
}

void lami_way_reset(const lam_formation *formation, lam_vec2 point) {
    formation->crumbs[0] = (lam_crumb){lam_plane_wrap(formation_plane(formation), point)};
    formation->state->crumb_count = 1;
    formation->state->front = formation->state->nose;
}

/* Those who are away or lost count only if all are. */
static bool is_present(const lam_marcher *member, bool all) {
    return all || (!member->away && !member->lost);
}

/* Their mean position if the member nearest to that can walk there, and otherwise that member's.
 * A running mean holds across a seam. */
static lam_vec2 find_middle(const lam_formation *formation) {
    const lam_plane *plane = formation_plane(formation);
    const lam_marcher *members = formation->members;
    bool all = true;
    for (uint32_t i = 0; i < formation->member_count; i++) {
        all = all && !is_present(&members[i], false);
    }
    lam_vec2 mean = {0, 0};
    for (uint32_t i = 0, count = 0; i < formation->member_count; i++) {
        if (is_present(&members[i], all)) {
            const lam_vec2 offset = lam_plane_offset(plane, mean, members[i].position);
            mean = lam_vec2_advance(mean, offset, 1 / (float)++count);
        }
    }
    lam_vec2 nearest = mean;
    float least = FLT_MAX;
    for (uint32_t i = 0; i < formation->member_count; i++) {
        const float distance = lam_plane_distance(plane, members[i].position, mean);
        if (is_present(&members[i], all) && distance < least) {
            least = distance;
            nearest = members[i].position;
        }
    }
    const lam_vec2 offset = lam_plane_offset(plane, nearest, mean);
    const float length = lam_vec2_length(offset);
    return lami_way_clear(formation, nearest, lam_vec2_normalize(offset), length) < length ? nearest
                                                                                           : mean;
}

static void reopen(lam_formation_state *state) {
    state->revision++;
    state->finished = state->halting = state->blocked = state->arrived = false;
}

void lami_way_restart(const lam_formation *formation) {
    lam_formation_state *state = formation->state;
    lami_way_reset(formation, find_middle(formation));
    reopen(state);
    state->stage = LAM_FORMATION_SCOUTING;
    state->scouted = 0;
    state->redirected = state->stuck = false;
}

static void cut_after(const lam_formation *formation, uint32_t crumb) {
    lam_formation_state *state = formation->state;
    state->crumb_count = crumb + 1;
    state->redirected = true;
    reopen(state);
}

void lami_way_cut(const lam_formation *formation) {
    cut_after(formation, lami_way_stretch(formation, formation->state->front));
}

void lami_way_watch(const lam_formation *formation) {
    const lam_formation_state *state = formation->state;
    const uint32_t first = lami_way_stretch(formation, state->front);
    const float horizon = state->front + 2 * state->step;
    for (uint32_t i = first + 1; i < state->crumb_count && formation->crumbs[i].along <= horizon;
         i++) {
        const lam_vec2 from = formation->crumbs[i - 1].position;
        if (lam_walls_cast(formation->walls, formation->plane, from,
                           lam_vec2_subtract(formation->crumbs[i].position, from), NULL)) {
            cut_after(formation, first);
        }
    }
}

/* ---- The caller's side ---- */

lam_vec2 lam_formation_head(const lam_formation *formation) {
    return lami_way_exists(formation) ? lam_plane_wrap(formation_plane(formation),
                                                       formation_last_crumb(formation)->position)
                                      : lam_vec2_make(0, 0);
}

lam_vec2 lam_formation_middle(const lam_formation *formation) {
    if (!lami_way_exists(formation)) {
        return lam_vec2_make(0, 0);
    }
    const lam_formation_state *state = formation->state;
    const bool is_laid = state->stage != LAM_FORMATION_SCOUTING && state->crumb_count > 1;
    return lam_plane_wrap(formation_plane(formation),
                          is_laid ? lami_way_point(formation, state->front - state->nose)
                                  : formation->crumbs[0].position);
}

float lam_formation_wanted(const lam_formation *formation) {
    if (!lami_way_exists(formation) || formation->state->finished) {
        return 0;
    }
    /* What a slot heeds ahead of it must have its final direction. */
    const lam_formation_state *state = formation->state;
    const float lead = lami_room_foresight(state) + lami_room_smoothing(state) + 2 * state->step;
    const float lacking = state->front + lead - formation_last_crumb(formation)->along;
    return lacking > 0 ? lacking + state->step : 0;
}

static bool turns_back(const lam_formation *formation, lam_vec2 direction) {
    return formation->state->redirected &&
           lam_vec2_dot(direction, formation->state->facing) < WHEEL_COSINE;
}

bool lam_formation_lead(const lam_formation *formation, lam_vec2 point) {
    if (!lami_way_exists(formation) || !formation_is_sound(point) || formation->state->finished) {
        return false;
    }
    lam_formation_state *state = formation->state;
    const lam_vec2 head = formation_last_crumb(formation)->position;
    const lam_vec2 offset = lam_plane_offset(formation_plane(formation), head, point);
    const float distance = lam_vec2_length(offset);
    if (distance <= NEGLIGIBLE * state->step) {
        return true;
    }
    const lam_vec2 direction = lam_vec2_scale(offset, 1 / distance);
    if (turns_back(formation, direction)) {
        lami_way_restart(formation);
        return false;
    }
    float length = lam_min(distance, lam_formation_wanted(formation));
    if (length == 0) {
        return false;
    }
    /* The caller knows its bodies' clearance, so only a wall across the very line stops it. */
    state->blocked = lam_walls_cast(formation->walls, formation->plane, head,
                                    lam_vec2_scale(direction, length), NULL);
    length = state->blocked ? lami_way_clear(formation, head, direction, length) : length;
    if (length > NEGLIGIBLE * state->step) {
        lami_way_extend(formation, direction, length);
        state->redirected = false;
    }
    return length == distance;
}
