/* Moving the slots along the way. Each makes for a lane: its own place in its row if there is
 * room, and otherwise one in the shorter rows that the row breaks into, middle first. A slot gives
 * way to those ahead of it in the order, and never goes back, so none changes hands in a gap. */
#include "parts.h"

/* Of the tight pitch: nearer than this, two slots are in each other's way. Below 1, so that
 * neighbours in a tight row are not. */
static const float CLASH_SHARE = 0.97f;

/* Of a slot's speed, sideways. The most leaves four fifths for going forward. A small change is
 * spread over a few steps of the way, so that a slanting wall is followed in a line and not in
 * stairs.
 */
static const float LEAST_SIDESTEP_SHARE = 0.04f;
static const float SIDESTEP_SHARE = 0.6f;
static const float SIDESTEP_STEPS = 2;

/* In tight pitches behind its slot: a member begins to hold that back, and slows it to a crawl. It
 * never stands, or one who cannot move would never fall far enough behind to be given up. */
static const float LEASH_SLACK = 0.3f;
static const float LEASH_LENGTH = 0.9f;
static const float CRAWL_SHARE = 0.05f;

/* In steps: a slot that a wall pushes further than this out of its row has narrowed the shape. */
static const float PINCH = 0.1f;

/* In steps: the difference that rounding may make. */
static const float ROUNDING = 1.0f / 1024;

enum {
    SETTLING_ROUNDS = 4 /* a slot that drops back may find other room there */
};

/* One pass from front to back. */
typedef struct sweep {
    const lam_formation *formation;
    const formation_file *file;
    float lanes[LAM_MAX_MARCHERS];
    float widest_clash;
    bool in_shape; /* all so far are where the shape has them, so none is in another's way */

    uint32_t row_first, row_end;

    /* Of the last stretch and radius that were asked about, which a row shares. */
    uint32_t stretch;
    float radius;
    formation_band band;
    formation_span here, next;
} sweep;

static lam_marcher_state *kept_at(const sweep *pass, uint32_t index) {
    return &pass->file->members[index]->kept;
}

static void look_round(sweep *pass, const lam_marcher_state *kept) {
    const lam_formation *formation = pass->formation;
    const float radius = kept->slot.radius;
    const uint32_t stretch = lami_way_stretch(formation, kept->along);
    if (stretch == pass->stretch && radius == pass->radius) {
        return;
    }
    pass->stretch = stretch;
    pass->radius = radius;
    pass->band = lami_room_band(formation, stretch, radius);
    pass->here = lami_room_at(formation, stretch, radius);
    pass->next = stretch + 1 < formation->state->crumb_count
                     ? lami_room_at(formation, stretch + 1, radius)
                     : pass->here;
}

static void find_row(sweep *pass, uint32_t index) {
    if (index < pass->row_end) {
        return;
    }
    pass->row_first = pass->row_end = index;
    while (pass->row_end < pass->file->count &&
           kept_at(pass, pass->row_end)->slot.offset.x == kept_at(pass, index)->slot.offset.x) {
        pass->row_end++;
    }
}

/* From the band's middle, in a row that is too wide for it. */
static float narrowed_lane(const sweep *pass, uint32_t index, float row_half_width) {
    const lam_formation_def *def = &pass->formation->def;
    const lam_formation_slot *slot = &kept_at(pass, index)->slot;
    const float width = 2 * pass->band.half_width;
    const float fitting = width / lami_formation_tight_pitch(def, slot->radius) + 1;
    if (fitting >= (float)(pass->row_end - pass->row_first)) {
        return slot->offset.y * (pass->band.half_width / row_half_width);
    }
    const uint32_t files = fitting >= 2 ? (uint32_t)fitting : 1;
    const uint32_t first = index - (index - pass->row_first) % files;
    const uint32_t end = first + files < pass->row_end ? first + files : pass->row_end;
    uint32_t beside = 0;
    for (uint32_t i = first; i < end; i++) {
        beside += kept_at(pass, i)->slot.offset.y < slot->offset.y;
    }
    const float pitch =
        files > 1 ? lam_min(width / (float)(files - 1), lami_formation_pitch(def, slot->radius))
                  : 0;
    return ((float)beside - (float)(end - first - 1) / 2) * pitch;
}

static float choose_lane(sweep *pass, uint32_t index) {
    const lam_marcher_state *kept = kept_at(pass, index);
    look_round(pass, kept);
    find_row(pass, index);
    const float row_half_width = fabsf(kept_at(pass, pass->row_end - 1)->slot.offset.y);
    const bool fits = row_half_width <= pass->band.half_width;
    const float lane = pass->band.middle +
                       (fits ? kept->slot.offset.y : narrowed_lane(pass, index, row_half_width));
    const float allowed = lam_clamp(lane, lam_max(pass->here.least, pass->next.least),
                                    lam_min(pass->here.most, pass->next.most));
    lam_formation_state *state = pass->formation->state;
    state->narrowed = state->narrowed || !fits || fabsf(allowed - lane) > PINCH * state->step;
    return allowed;
}

static float clash_between(const sweep *pass, const lam_marcher_state *first,
                           const lam_marcher_state *second) {
    const lam_formation_def *def = &pass->formation->def;
    return CLASH_SHARE / 2 *
           (lami_formation_tight_pitch(def, first->slot.radius) +
            lami_formation_tight_pitch(def, second->slot.radius));
}

static float home_of(const sweep *pass, uint32_t index) {
    return pass->formation->state->front -
           (kept_at(pass, 0)->slot.offset.x - kept_at(pass, index)->slot.offset.x);
}

/* How far along a slot may be: no further than the one before it, and clear of any whose lane it
 * is in, is making for, or has to cross. */
static float furthest_for(const sweep *pass, uint32_t index) {
    const lam_marcher_state *kept = kept_at(pass, index);
    float limit = home_of(pass, index);
    if (index == 0 || pass->in_shape) {
        return limit;
    }
    limit = lam_min(limit, kept_at(pass, index - 1)->along);
    for (uint32_t i = index; i-- > 0 && kept_at(pass, i)->along - limit < pass->widest_clash;) {
        const lam_marcher_state *other = kept_at(pass, i);
        const float now = kept->aside - other->aside;
        const float then = pass->lanes[index] - pass->lanes[i];
        const float apart = (now < 0) == (then < 0) ? lam_min(fabsf(now), fabsf(then)) : 0;
        const float clash = clash_between(pass, kept, other);
        if (apart < clash) {
            limit = lam_min(limit, other->along - sqrtf(clash * clash - apart * apart));
        }
    }
    return limit;
}

static bool would_bump(const sweep *pass, uint32_t index, float aside) {
    const lam_marcher_state *kept = kept_at(pass, index);
    const float rounding = ROUNDING * pass->formation->state->step;
    for (uint32_t i = index;
         i-- > 0 && kept_at(pass, i)->along - kept->along < pass->widest_clash;) {
        const lam_marcher_state *other = kept_at(pass, i);
        const lam_vec2 gap = {other->along - kept->along, other->aside - aside};
        const float clash = clash_between(pass, kept, other) - rounding;
        if (lam_vec2_length_squared(gap) < clash * clash &&
            fabsf(gap.y) < fabsf(other->aside - kept->aside)) {
            return true;
        }
    }
    return false;
}

static void begin_sweep(sweep *pass, const lam_formation *formation, const formation_file *file) {
    pass->formation = formation;
    pass->file = file;
    pass->widest_clash = 0;
    for (uint32_t i = 0; i < file->count; i++) {
        const lam_marcher_state *kept = kept_at(pass, i);
        pass->widest_clash = lam_max(pass->widest_clash, clash_between(pass, kept, kept));
    }
    pass->in_shape = true;
    pass->row_first = pass->row_end = pass->stretch = 0;
    formation->state->narrowed = false;
}

static void note_lane(sweep *pass, uint32_t index) {
    const lam_marcher_state *kept = kept_at(pass, index);
    pass->lanes[index] = choose_lane(pass, index);
    pass->in_shape = pass->in_shape && pass->lanes[index] == kept->slot.offset.y;
}

void lami_slots_settle(const lam_formation *formation, const formation_file *file) {
    sweep pass = {0};
    begin_sweep(&pass, formation, file);
    for (uint32_t i = 0; i < file->count; i++) {
        lam_marcher_state *kept = kept_at(&pass, i);
        kept->along = home_of(&pass, i);
        kept->along = i > 0 ? lam_min(kept->along, kept_at(&pass, i - 1)->along) : kept->along;
        for (uint32_t round = 0; round < SETTLING_ROUNDS; round++) {
            note_lane(&pass, i);
            kept->aside = pass.lanes[i];
            const float limit = furthest_for(&pass, i);
            if (limit >= kept->along) {
                break;
            }
            kept->along = limit;
        }
    }
}

/* How much further than the way a slot travels in its stretch, on the outside of a bend. */
static float detour_of(const sweep *pass, float aside) {
    const lam_crumb *end = &pass->formation->crumbs[pass->stretch];
    const lam_crumb *start = end - 1;
    const float length = end->along - start->along;
    const lam_vec2 turn = lam_vec2_subtract(end->direction, start->direction);
    if (formation_is_zero(turn) || !(length > 0)) {
        return 1;
    }
    const lam_vec2 travel = lam_vec2_advance(lam_vec2_subtract(end->position, start->position),
                                             lam_vec2_perpendicular(turn), aside);
    return lam_max(lam_vec2_length(travel) / length, 1);
}

/* It stops short of a stretch that has no room for it, until it has stepped aside. */
static float stop_for_walls(const sweep *pass, const lam_marcher_state *kept, float along) {
    const lam_formation *formation = pass->formation;
    for (uint32_t i = pass->stretch;
         i + 1 < formation->state->crumb_count && formation->crumbs[i].along < along; i++) {
        const formation_span room =
            i == pass->stretch ? pass->next : lami_room_at(formation, i + 1, kept->slot.radius);
        if (kept->aside < room.least || kept->aside > room.most) {
            return formation->crumbs[i].along;
        }
    }
    return along;
}

/* Out of shape, those behind have no room to pass one who is held up. So its slot waits for it, and
 * theirs wait for that, rather than lead them into a crush. */
static float leash_of(const sweep *pass, const lam_marcher *member) {
    const lam_formation *formation = pass->formation;
    if (!formation->state->narrowed || member->away || member->lost ||
        member->kept.along < formation->crumbs[0].along) {
        return 1;
    }
    const lam_vec2 lag =
        lam_plane_offset(formation_plane(formation), member->position, member->kept.spot);
    if (lam_vec2_dot(lag, lami_room_direction(formation, pass->stretch)) <= 0) {
        return 1;
    }
    const float pitches = lam_vec2_length(lag) /
                          lami_formation_tight_pitch(&formation->def, member->kept.slot.radius);
    return lam_clamp((LEASH_LENGTH - pitches) / (LEASH_LENGTH - LEASH_SLACK), CRAWL_SHARE, 1);
}

static void advance_slot(sweep *pass, uint32_t index, float reach, formation_stride *stride) {
    lam_marcher_state *kept = kept_at(pass, index);
    const lam_vec2 before = {kept->along, kept->aside};
    note_lane(pass, index);
    const float lane = pass->lanes[index];
    pass->in_shape = pass->in_shape && kept->aside == lane;
    const bool is_urgent = kept->aside < pass->next.least || kept->aside > pass->next.most;
    const float steps = fabsf(lane - kept->aside) / pass->formation->state->step;
    const float most =
        lam_clamp(is_urgent ? 1 : steps / SIDESTEP_STEPS, LEAST_SIDESTEP_SHARE, SIDESTEP_SHARE) *
        reach;
    const float aside = lam_clamp(lane, kept->aside - most, kept->aside + most);
    float forward = reach;
    if (aside != kept->aside && !would_bump(pass, index, aside)) {
        const float sidestep = aside - kept->aside;
        forward = sqrtf(lam_max(reach * reach - sidestep * sidestep, 0));
        kept->aside = aside;
    }
    kept->aside = lam_clamp(kept->aside, pass->here.least, pass->here.most);
    const float limit = furthest_for(pass, index);
    forward *= leash_of(pass, pass->file->members[index]);
    const float along = lam_min(limit, kept->along + forward / detour_of(pass, kept->aside));
    kept->along = lam_max(kept->along, stop_for_walls(pass, kept, along));
    pass->in_shape = pass->in_shape && kept->along == limit;
    stride->arrears = lam_max(stride->arrears, limit - kept->along);
    stride->moved = stride->moved || kept->along != before.x || kept->aside != before.y;
}

formation_stride lami_slots_advance(const lam_formation *formation, const formation_file *file,
                                    float reach) {
    sweep pass = {0};
    formation_stride stride = {0};
    begin_sweep(&pass, formation, file);
    for (uint32_t i = 0; i < file->count; i++) {
        advance_slot(&pass, i, reach, &stride);
    }
    return stride;
}

lam_vec2 lami_slots_facing(const lam_formation *formation, const lam_marcher_state *kept) {
    const uint32_t stretch = lami_way_stretch(formation, kept->along);
    const lam_crumb *end = &formation->crumbs[stretch];
    const lam_crumb *start = end - 1;
    const float length = end->along - start->along;
    const float share = length > 0 ? lam_clamp((kept->along - start->along) / length, 0, 1) : 0;
    const lam_vec2 before = lami_room_direction(formation, stretch - 1);
    const lam_vec2 turn = lam_vec2_subtract(lami_room_direction(formation, stretch), before);
    return lam_vec2_advance(before, turn, share);
}

lam_vec2 lami_slots_locate(const lam_formation *formation, const lam_marcher_state *kept) {
    const lam_vec2 point = lami_way_point(formation, kept->along);
    lam_vec2 out =
        lam_vec2_scale(lam_vec2_perpendicular(lami_slots_facing(formation, kept)), kept->aside);
    /* For a post that lay between the rays, or a wall that has been built since. */
    lam_hit hit;
    if (kept->aside != 0 && lam_walls_cast(formation->walls, formation->plane, point, out, &hit)) {
        const float margin = lam_max(kept->slot.radius, formation->state->step / 4);
        out = lam_vec2_scale(out, lam_max(hit.share - margin / fabsf(kept->aside), 0));
        formation->crumbs[lami_way_stretch(formation, kept->along)].measured = false;
    }
    return lam_plane_wrap(formation_plane(formation), lam_vec2_add(point, out));
}
