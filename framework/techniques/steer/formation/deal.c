/* Handing out the slots. That is done only when something changes, so nobody dithers. */
#include "parts.h"

#include <lamina/base/stream.h>

#include <string.h>

/* In steps: how far outside the formation one who joins may be, and still be waited for. */
static const float WELCOME = 8;

static uint64_t pack(float first, float second) {
    uint32_t bits[2];
    memcpy(&bits[0], &first, sizeof first);
    memcpy(&bits[1], &second, sizeof second);
    return (uint64_t)bits[0] << 32 | bits[1];
}

static uint64_t hash_shape(const lam_formation_def *def) {
    uint64_t hash = lam_hash_uint64(0, (uint64_t)def->shape << 32 | def->files);
    hash = lam_hash_uint64(hash, pack(def->spacing, 0));
    for (uint32_t i = 0; i < def->slot_count; i++) {
        hash = lam_hash_uint64(hash, pack(def->slots[i].at.x, def->slots[i].at.y));
        hash = lam_hash_uint64(hash, pack(def->slots[i].rank, 0));
    }
    return hash;
}

/* A sum, since the members' order means nothing. */
static uint64_t hash_layout(const lam_formation *formation, uint64_t shape) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < formation->member_count; i++) {
        const lam_marcher *member = &formation->members[i];
        sum += lam_hash_uint64(shape, pack(member->radius, member->rank));
    }
    return sum;
}

static void take_measures(const lam_formation *formation) {
    lam_formation_state *state = formation->state;
    const uint32_t count = formation->member_count;
    lam_formation_slot slots[LAM_MAX_MARCHERS] = {0};
    lam_formation_arrange(&formation->def, formation->members, count, slots, NULL);
    state->radius = state->half_width = 0;
    for (uint32_t i = 0; i < count; i++) {
        state->radius = lam_max(state->radius, slots[i].radius);
        state->half_width = lam_max(state->half_width, fabsf(slots[i].offset.y));
    }
    state->nose = slots[0].offset.x;
    state->depth = slots[0].offset.x - slots[count - 1].offset.x;
    /* A custom shape may be far larger than its members need, and the crumbs must span it. */
    const float extent = state->depth + fabsf(state->nose);
    state->step = lam_max(lami_formation_pitch(&formation->def, state->radius),
                          extent / (float)(2 * count + 8));
    /* Along a wall, the whole width goes to the other side. */
    const float reach = 2 * state->half_width + state->step;
    for (uint32_t i = 0; reach > state->reach && i < state->crumb_count; i++) {
        formation->crumbs[i].measured = false;
    }
    state->reach = reach;
}

static bool is_length(float value) {
    return fabsf(value) <= LAM_MAX_LENGTH;
}

static bool is_sound_crumb(const lam_crumb *crumb, float least_along) {
    return formation_is_sound(crumb->position) && lam_vec2_length_squared(crumb->direction) < 2 &&
           crumb->along >= least_along && is_length(crumb->along) && is_length(crumb->room[0]) &&
           is_length(crumb->room[1]);
}

static bool is_sound_slot(const lam_marcher_state *kept) {
    return formation_is_sound(kept->slot.offset) && is_length(kept->slot.radius) &&
           is_length(kept->along) && is_length(kept->aside) && formation_is_sound(kept->spot);
}

/* Whether the state could have come from these functions, rather than from a damaged save. */
static bool is_whole(const lam_formation *formation) {
    const lam_formation_state *state = formation->state;
    const float lengths[] = {state->front,      state->step,  state->radius,
                             state->half_width, state->depth, state->reach,
                             state->nose,       state->share, state->held};
    bool whole = lami_way_exists(formation) && state->stage <= LAM_FORMATION_HALTED &&
                 state->crumb_count >= (state->stage == LAM_FORMATION_SCOUTING ? 1 : 2) &&
                 formation_is_sound(state->goal) && lam_vec2_length_squared(state->facing) < 2 &&
                 formation_is_sound(state->approach) && formation_is_sound(state->wanted_facing);
    for (uint32_t i = 0; whole && i < LAM_COUNT(lengths); i++) {
        whole = is_length(lengths[i]);
    }
    for (uint32_t i = 0; whole && i < state->crumb_count; i++) {
        whole = is_sound_crumb(&formation->crumbs[i], formation->crumbs[i > 0 ? i - 1 : 0].along);
    }
    for (uint32_t i = 0; whole && i < formation->member_count; i++) {
        whole = is_sound_slot(&formation->members[i].kept);
    }
    return whole;
}

static void start_over(const lam_formation *formation) {
    lam_formation_state *state = formation->state;
    const bool faces = lam_vec2_length_squared(state->facing) < 2;
    *state = (lam_formation_state){.facing = faces ? state->facing : lam_vec2_make(0, 0),
                                   .revision = state->revision};
    for (uint32_t i = 0; i < formation->member_count; i++) {
        formation->members[i].kept = (lam_marcher_state){.order = 0};
        formation->members[i].lost = false;
    }
}

lam_status lami_deal_review(const lam_formation *formation, lam_error *error) {
    if (!formation || !formation->state || !formation->crumbs) {
        return lam_error_set(error, LAM_INVALID, "a formation needs its state and its crumbs");
    }
    const uint32_t count = formation->member_count;
    lam_status status =
        lami_formation_check_members(&formation->def, formation->members, count, error);
    status = status == LAM_OK ? lam_plane_check(formation_plane(formation), error) : status;
    if (status != LAM_OK) {
        return status;
    }
    if (formation->crumb_capacity < LAM_FORMATION_CRUMBS(count)) {
        return lam_error_set(error, LAM_LIMIT, "a formation of %u needs %u crumbs, and has %u",
                             count, LAM_FORMATION_CRUMBS(count), formation->crumb_capacity);
    }
    lam_formation_state *state = formation->state;
    if (count == 0 || !is_whole(formation)) {
        start_over(formation);
    }
    const uint64_t shape = hash_shape(&formation->def);
    const uint64_t layout = hash_layout(formation, shape);
    if (count > 0 && (layout != state->layout || count != state->member_count)) {
        state->changed = true;
        state->reshaped = state->reshaped || shape != state->shape;
        state->shape = shape;
        state->layout = layout;
        state->member_count = count;
        take_measures(formation);
    }
    return LAM_OK;
}

bool lami_deal_line_up(const lam_formation *formation, formation_file *file) {
    file->count = formation->member_count;
    for (uint32_t i = 0; i < file->count; i++) {
        file->members[i] = NULL;
    }
    for (uint32_t i = 0; i < file->count; i++) {
        lam_marcher *member = &formation->members[i];
        const uint32_t at = member->kept.order - 1;
        if (at >= file->count || file->members[at] || member->rank != member->kept.slot.rank) {
            return false;
        }
        file->members[at] = member;
    }
    return true;
}

/* Slots along the way that nobody has yet. */
typedef struct vacancies {
    lam_marcher slots[LAM_MAX_MARCHERS];
} vacancies;

static void lay_out(const lam_formation *formation, vacancies *open) {
    lam_formation_slot slots[LAM_MAX_MARCHERS] = {0};
    formation_file file = {.count = formation->member_count};
    lam_formation_arrange(&formation->def, formation->members, file.count, slots, NULL);
    for (uint32_t i = 0; i < file.count; i++) {
        open->slots[i].kept = (lam_marcher_state){slots[i], i + 1};
        file.members[i] = &open->slots[i];
    }
    lami_slots_settle(formation, &file);
}

bool lami_deal_fits(const lam_formation *formation) {
    vacancies open = {0};
    lay_out(formation, &open);
    return open.slots[formation->member_count - 1].kept.along >= formation->crumbs[0].along;
}

/* A slot that has yet to come onto the way is taken to lie straight behind its start. */
static lam_vec2 whereabouts(const lam_formation *formation, const lam_marcher_state *slot) {
    const float short_of = lam_min(slot->along - formation->crumbs[0].along, 0);
    return lam_vec2_advance(slot->spot, lami_room_direction(formation, 0), short_of);
}

static void give(const lam_formation *formation, lam_marcher *member, const lam_marcher_state *slot,
                 bool afresh) {
    const lam_formation_state *state = formation->state;
    const bool joins = member->kept.order == 0;
    const lam_marcher_state was = member->kept;
    member->kept = *slot;
    member->kept.mark = member->position;
    member->kept.nearest =
        lam_plane_distance(formation_plane(formation), member->position, slot->spot);
    if (!afresh && !joins && member->lost) {
        member->kept.stalled = was.stalled;
        member->kept.late = was.late;
        return;
    }
    const float welcome = state->depth + 2 * state->half_width + WELCOME * state->step;
    member->lost = !afresh && member->kept.nearest > welcome;
    member->kept.late = member->lost ? LAM_MAX_LENGTH : 0;
}

static void deal_rank(const lam_formation *formation, const vacancies *open, float rank,
                      bool afresh) {
    lam_vec2 from[LAM_MAX_MARCHERS] = {0};
    lam_vec2 to[LAM_MAX_MARCHERS] = {0};
    uint16_t members[LAM_MAX_MARCHERS] = {0};
    uint16_t slots[LAM_MAX_MARCHERS] = {0};
    uint32_t chosen[LAM_MAX_MARCHERS] = {0};
    uint32_t count = 0;
    for (uint32_t i = 0, slot_count = 0; i < formation->member_count; i++) {
        const lam_marcher *member = &formation->members[i];
        if (member->rank == rank) {
            const bool has_slot = member->kept.order != 0 && formation_is_sound(member->kept.spot);
            from[count] =
                has_slot && !afresh ? whereabouts(formation, &member->kept) : member->position;
            members[count++] = (uint16_t)i;
        }
        if (open->slots[i].kept.slot.rank == rank) {
            to[slot_count] = whereabouts(formation, &open->slots[i].kept);
            slots[slot_count++] = (uint16_t)i;
        }
    }
    const bool is_paired =
        lam_formation_assign(formation->plane, from, to, count, chosen, NULL) == LAM_OK;
    for (uint32_t i = 0; i < count; i++) {
        give(formation, &formation->members[members[i]],
             &open->slots[slots[is_paired ? chosen[i] : i]].kept, afresh);
    }
}

void lami_deal(const lam_formation *formation, bool afresh, formation_file *file) {
    vacancies open = {0};
    lay_out(formation, &open);
    for (uint32_t i = 0; i < formation->member_count; i++) {
        open.slots[i].kept.spot = lami_slots_locate(formation, &open.slots[i].kept);
    }
    for (uint32_t i = 0; i < formation->member_count; i++) {
        const float rank = formation->members[i].rank;
        uint32_t first = 0;
        while (formation->members[first].rank != rank) {
            first++;
        }
        if (first == i) {
            deal_rank(formation, &open, rank, afresh);
        }
    }
    lami_deal_line_up(formation, file);
    formation->state->changed = formation->state->reshaped = false;
}
