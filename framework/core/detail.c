/* Choosing each agent's level of detail, and moving it from one to another. */
#include "detail.h"
#include "../techniques/bits.h"

#include <lamina/techniques/space/spatial_view.h>

enum {
    /* An agent that a viewpoint nears rises in that very tick. All else can wait for its review. */
    TICKS_TO_A_REVIEW = 8,
};

/* ---- Changing level ---- */

static lami_rung *rung_of(const lami_place *place) {
    uint8_t *facts = lami_cell(&place->archetype->columns[LAMI_FACTS], place->row);
    return (lami_rung *)(facts + place->archetype->ladder->fact);
}

static uint32_t level_of(const lami_place *place) {
    return lami_level_of(place->archetype, place->row);
}

/* `sets` has a bit for each set that is to hold the agent. */
static void put_in_sets(const lam_world *world, uint32_t agent, uint32_t sets) {
    lami_detail *detail = world->detail;
    const uint64_t bit = (uint64_t)1 << agent % 64;
    for (uint32_t set = 0; set < LAMI_SETS; set++) {
        uint64_t *word = &lami_detail_set(detail, set)[agent / 64];
        const bool is_in = (sets >> set & 1U) != 0;
        if (is_in != ((*word & bit) != 0)) {
            *word ^= bit;
            detail->set_counts[set] += is_in ? 1 : UINT32_MAX;
        }
    }
}

/* Everything but the dormitory and the schedule. */
static void record_level(lam_world *world, uint32_t agent, uint32_t rank) {
    const lami_place *place = &world->places[agent];
    const lami_ladder *ladder = place->archetype->ladder;
    const lami_level *level = &ladder->levels[rank];
    place->archetype->columns[LAMI_LEVELS].rows[place->row] = (uint8_t)rank;
    rung_of(place)->level = level->name;
    world->detail->rises_at[agent] = level->rises_at;
    const uint32_t unsettled = 1U << LAMI_UNSETTLED_SET;
    const bool is_settled = rank + 1 == ladder->count && !ladder->has_conditions;
    put_in_sets(world, agent,
                level->dormant ? ~unsettled : level->stand_ins | (is_settled ? 0 : unsettled));
}

/* No update is put off, since the layer chose its last step to last just that long. */
static void reschedule(const lam_world *world, const lami_place *place, const lami_stage *stage) {
    lami_turn *turn = lami_turn_of(stage, place->row);
    const uint32_t soonest = lami_next_pass(world, stage);
    if (turn->running && !lami_pace_of(place->archetype, stage, place->row)->sleeps) {
        const uint32_t due = lami_due_from(place->archetype, stage, place->row, soonest);
        if (turn->due < soonest) {
            turn->due = due; /* it slept through its turn, and its signals are to stay lapsed */
            turn->napping = false;
        } else if (due < turn->due && !turn->napping) {
            lami_turn_postpone(place->archetype, stage, place->row, due);
        }
    }
    lami_turn_arm(world, place->archetype, stage, place->row);
}

static void reschedule_all(const lam_world *world, const lami_place *place) {
    for (uint32_t layer = 0; layer < world->layer_count; layer++) {
        if (place->archetype->stages[layer]) {
            reschedule(world, place, place->archetype->stages[layer]);
        }
    }
}

static void keep_level(const lam_world *world, const lami_place *place, uint32_t ticks) {
    lami_rung *rung = rung_of(place);
    rung->until = world->tick + ticks > rung->until ? world->tick + ticks : rung->until;
}

static void change_level(lam_world *world, uint32_t agent, uint32_t rank) {
    const lami_place *place = &world->places[agent];
    const bool was_dormant = lami_is_dormant(world, agent);
    record_level(world, agent, rank);
    keep_level(world, place, place->archetype->ladder->linger);
    if (place->has_body && was_dormant != lami_is_dormant(world, agent)) {
        (was_dormant ? lami_dormitory_leave : lami_dormitory_enter)(world, agent);
        lami_index_note_member(world, agent);
    }
    reschedule_all(world, place);
}

/* ---- Choosing ---- */

static bool passes(const lam_world *world, uint32_t agent, const lami_level *level, bool holds_it) {
    const lami_place *place = &world->places[agent];
    lami_reach limits = level->limits;
    if (holds_it) {
        limits.within += level->slack.within;
        limits.margin += level->slack.margin;
    }
    const bool asks_viewpoints = place->has_body && (limits.within > 0 || limits.margin > 0);
    return (!asks_viewpoints || lami_viewpoints_reach(world, &world->bodies[agent], limits)) &&
           (!level->when ||
            lam_expression_holds(level->when,
                                 lami_cell(&place->archetype->columns[LAMI_FACTS], place->row)));
}

/* The first level before `end` that it passes, or else `end`. From `held` on it gets the slack. */
static uint32_t choose(const lam_world *world, uint32_t agent, uint32_t held, uint32_t end) {
    const lami_level *levels = world->places[agent].archetype->ladder->levels;
    uint32_t rank = 0;
    while (rank < end && !passes(world, agent, &levels[rank], rank >= held)) {
        rank++;
    }
    return rank;
}

void lami_detail_reconsider(lam_world *world, uint32_t agent) {
    const uint32_t held = level_of(&world->places[agent]);
    const uint32_t wanted = held > 0 ? choose(world, agent, held, held) : 0;
    if (wanted < held) {
        change_level(world, agent, wanted);
    }
}

static bool has_mail(const lam_world *world, const lami_place *place) {
    for (uint32_t layer = 0; layer < world->layer_count; layer++) {
        const lami_stage *stage = place->archetype->stages[layer];
        if (stage && lami_turn_of(stage, place->row)->mail != 0) {
            return true;
        }
    }
    return false;
}

static void review(lam_world *world, uint32_t agent) {
    const lami_place *place = &world->places[agent];
    const lami_ladder *ladder = place->archetype->ladder;
    const uint32_t held = level_of(place);
    const uint32_t last = ladder->count - 1;
    const uint32_t wanted = choose(world, agent, held, last);
    if (wanted == held) {
        if (held < last) {
            keep_level(world, place, ladder->linger + TICKS_TO_A_REVIEW);
        }
    } else if (wanted < held || (world->tick >= rung_of(place)->until &&
                                 !(ladder->levels[wanted].any_sleeps && has_mail(world, place)))) {
        change_level(world, agent, wanted);
    }
}

/* Those whose level may change though no viewpoint nears them take turns. */
static void review_some(lam_world *world) {
    const uint64_t every_eighth = 0x0101010101010101U;
    const uint64_t *unsettled = lami_detail_set(world->detail, LAMI_UNSETTLED_SET);
    for (uint32_t first = 0; first < world->place_count; first += 64) {
        uint64_t due = unsettled[first / 64] & every_eighth << world->tick % TICKS_TO_A_REVIEW;
        for (; due != 0; due &= due - 1) {
            world->detail->reviews++;
            review(world, first + (uint32_t)lowest_bit(due));
        }
    }
}

typedef struct approach {
    lam_world *world;
    const lami_sight *sight;
} approach;

static inline bool may_rise(lami_reach rises_at) {
    return lam_max(rises_at.within, rises_at.margin) >= 0;
}

static inline void consider_raising(const approach *near, uint32_t agent, lam_vec2 offset,
                                    float radius) {
    lami_detail *detail = near->world->detail;
    if (lami_sight_reaches(near->sight, near->world->def.plane.wrap, offset, radius,
                           detail->rises_at[agent])) {
        detail->reviews++;
        lami_detail_reconsider(near->world, agent);
    }
}

static bool consider_dormant(void *context, const lam_spatial_item *item, lam_vec2 offset) {
    consider_raising(context, item->id, offset, item->radius);
    return true;
}

/* Most are at their first level already, in no order that a processor could predict. So they are
 * sifted out with no branch. */
static void consider_awake(void *context, const uint32_t *agents, uint32_t count) {
    const approach *near = context;
    const lam_world *world = near->world;
    const lami_reach *rises_at = world->detail->rises_at;
    uint32_t kept[LAM_SPATIAL_BATCH];
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        kept[left] = agents[i];
        left += may_rise(rises_at[agents[i]]);
    }
    for (uint32_t i = 0; i < left; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): `left` are written */
        lam_prefetch(&world->bodies[kept[i]], 1);
    }
    for (uint32_t i = 0; i < left; i++) {
        const lam_body *body = &world->bodies[kept[i]];
        consider_raising(near, kept[i],
                         lam_plane_offset(&world->def.plane, near->sight->position, body->position),
                         body->radius);
    }
}

static void raise_those_near(lam_world *world, bool dormant) {
    lami_reach reach = lami_out_of_reach();
    for (uint32_t i = 0; i < world->archetype_count; i++) {
        const lami_ladder *ladder = world->archetypes[i]->ladder;
        for (uint32_t rank = 0; ladder && rank < ladder->count; rank++) {
            if (ladder->levels[rank].dormant == dormant) {
                reach = lami_reach_join(reach, ladder->levels[rank].rises_at);
            }
        }
    }
    for (uint32_t i = 0; i < world->detail->viewpoint_count; i++) {
        approach near = {world, &world->detail->sights[i]};
        const lam_spatial_filter around = {near.sight->position,
                                           lami_sight_radius(near.sight, reach)};
        if (dormant) {
            lami_dormitory_query(world, &around, consider_dormant, &near);
        } else if (around.radius >= 0) {
            lami_index_refresh(world);
            lam_spatial_look(world->index.whole, &(lam_spatial_view){around}, consider_awake,
                             &near);
        }
    }
}

/* The index is asked last, when no more will enter or leave it, so the layers can use it too. */
void lami_detail_review(lam_world *world) {
    review_some(world);
    raise_those_near(world, true);
    raise_those_near(world, false);
}

/* ---- Waking ---- */

static void hasten(const lam_world *world, const lami_place *place, const lami_stage *stage,
                   uint32_t due) {
    const lami_turn *turn = lami_turn_of(stage, place->row);
    if (turn->running && !turn->napping && due < turn->due) {
        lami_turn_postpone(place->archetype, stage, place->row, due);
        lami_turn_arm(world, place->archetype, stage, place->row);
    }
}

static void rise_and_run(lam_world *world, uint32_t agent, uint32_t rank) {
    const lami_place *place = &world->places[agent];
    change_level(world, agent, rank);
    for (uint32_t layer = 0; layer < world->layer_count; layer++) {
        const lami_stage *stage = place->archetype->stages[layer];
        if (stage) {
            hasten(world, place, stage, lami_next_pass(world, stage));
        }
    }
}

/* The later layers that have been slowed run too, so that a message still becomes a drive command
 * within a tick. */
void lami_detail_note_mail(lam_world *world, const lami_archetype *archetype,
                           const lami_stage *stage, uint32_t row) {
    const uint32_t agent = lami_identity_of(archetype, row)->agent.index;
    const lami_place *place = &world->places[agent];
    const lami_level *levels = archetype->ladder->levels;
    uint32_t rank = level_of(place);
    while (rank > 0 && levels[rank].any_sleeps) {
        rank--;
    }
    if (rank != level_of(place)) {
        rise_and_run(world, agent, rank);
        return;
    }
    for (uint32_t layer = (uint32_t)stage->layer + 1; layer < world->layer_count; layer++) {
        const lami_stage *later = archetype->stages[layer];
        if (later && later->paces[rank].interval > later->interval) {
            hasten(world, place, later, lami_next_pass(world, stage));
        }
    }
}

lam_status lam_agent_wake(lam_world *world, lam_agent agent, float seconds) {
    lami_place *place = NULL;
    const lam_status status = lami_guard_agent(world, __func__, agent, &place);
    if (status == LAM_OK && !lami_is_duration(seconds)) {
        return lam_world_report(world, LAM_INVALID, "%s: it cannot stay awake for %g seconds",
                                __func__, (double)seconds);
    }
    if (status == LAM_OK && place->archetype->ladder) {
        rise_and_run(world, agent.index, 0);
        keep_level(world, place, lam_world_ticks_in(world, seconds) + 1);
    }
    return status;
}

/* ---- Coming and going ---- */

void lami_detail_admit(lam_world *world, uint32_t agent) {
    const lami_ladder *ladder = world->places[agent].archetype->ladder;
    if (ladder) {
        change_level(world, agent, choose(world, agent, ladder->count, ladder->count - 1));
    }
}

void lami_detail_dismiss(lam_world *world, uint32_t agent) {
    if (world->detail) {
        if (lami_is_dormant(world, agent) && world->places[agent].has_body) {
            lami_dormitory_leave(world, agent);
        }
        put_in_sets(world, agent, 0);
        world->detail->rises_at[agent] = lami_out_of_reach();
    }
}

/* A level whose name is gone gives way to the first, from which a review soon moves it. */
static uint32_t rank_by_name(const lami_place *place) {
    const lami_ladder *ladder = place->archetype->ladder;
    uint32_t rank = ladder->count - 1;
    while (rank > 0 && !lam_name_equal(ladder->levels[rank].name, rung_of(place)->level)) {
        rank--;
    }
    return rank;
}

static void rebuild_levels(lam_world *world) {
    for (uint32_t agent = 0; agent < world->detail->capacity; agent++) {
        const lami_place *place = agent < world->place_count ? &world->places[agent] : NULL;
        if (place && place->archetype && place->archetype->ladder) {
            record_level(world, agent, rank_by_name(place));
        } else {
            put_in_sets(world, agent, 0);
            world->detail->rises_at[agent] = lami_out_of_reach();
        }
    }
    lami_dormitory_refill(world);
    lami_index_note_all(world);
}

void lami_detail_rebuild(lam_world *world) {
    if (world->detail) {
        rebuild_levels(world);
    }
    for (uint32_t i = 0; i < world->archetype_count; i++) {
        const lami_archetype *archetype = world->archetypes[i];
        for (uint32_t layer = 0; layer < world->layer_count; layer++) {
            for (uint32_t row = 0; archetype->stages[layer] && row < archetype->rows; row++) {
                lami_turn_arm(world, archetype, archetype->stages[layer], row);
            }
        }
    }
}

/* Whether it may pass a test that neither a review nor a viewpoint's search would put to it. */
static bool is_overlooked(const lam_world *world, const lami_place *place,
                          const lami_ladder *ladder) {
    if (ladder->has_conditions) {
        return ladder->levels[level_of(place)].dormant;
    }
    return !place->has_body || !world->detail->has_viewpoints;
}

void lami_detail_reload(lam_world *world) {
    lami_detail_rebuild(world);
    for (uint32_t agent = 0; world->detail && agent < world->place_count; agent++) {
        const lami_place *place = &world->places[agent];
        const lami_ladder *ladder = place->archetype ? place->archetype->ladder : NULL;
        if (ladder && is_overlooked(world, place, ladder)) {
            lami_detail_reconsider(world, agent);
        }
    }
}
