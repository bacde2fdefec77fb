/* Choosing each agent's level of detail, and moving it from one to another. */
#include "detail.h"

enum {
    /* An agent that a viewpoint nears rises in that very tick. All else can wait for its review. */
    TICKS_TO_A_REVIEW = 8,
    LEAST_CAPACITY = 64,
};

static const lami_reach out_of_reach = {-1, -1};

/* ---- Memory ---- */

static void release_arrays(const lami_detail *detail) {
    const lam_allocator *allocator = &detail->allocator;
    const uint32_t count = detail->capacity;
    lam_release(allocator, detail->rises_at, count, sizeof *detail->rises_at);
    lam_release(allocator, detail->left_out, (size_t)count / 64 * LAMI_SETS, sizeof(uint64_t));
    lam_release(allocator, detail->dormitory.bunks, count, sizeof(lami_bunk));
    lam_release(allocator, detail->dormitory.buckets, count, sizeof(uint32_t));
}

static void destroy(void *data) {
    const lam_allocator allocator = ((lami_detail *)data)->allocator;
    release_arrays(data);
    lam_release(&allocator, data, 1, sizeof(lami_detail));
}

static bool grow(lami_detail *detail, uint32_t places) {
    const lam_allocator *allocator = &detail->allocator;
    lami_detail grown = *detail;
    for (grown.capacity = LEAST_CAPACITY; grown.capacity < places;) {
        grown.capacity *= 2;
    }
    const size_t count = grown.capacity;
    grown.rises_at = lam_allocate(allocator, count, sizeof *grown.rises_at);
    grown.left_out = lam_allocate(allocator, count / 64 * LAMI_SETS, sizeof(uint64_t));
    grown.dormitory.bunks = lam_allocate(allocator, count, sizeof(lami_bunk));
    grown.dormitory.buckets = lam_allocate(allocator, count, sizeof(uint32_t));
    if (!grown.rises_at || !grown.left_out || !grown.dormitory.bunks || !grown.dormitory.buckets) {
        release_arrays(&grown);
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        grown.rises_at[i] = i < detail->capacity ? detail->rises_at[i] : out_of_reach;
    }
    for (uint32_t set = 0; detail->capacity > 0 && set < LAMI_SETS; set++) {
        memcpy(lami_detail_set(&grown, set), lami_detail_set(detail, set), detail->capacity / 8);
    }
    release_arrays(detail);
    *detail = grown;
    return true;
}

bool lami_detail_reserve(lam_world *world, uint32_t places) {
    if (!world->detail || places <= world->detail->capacity) {
        return true;
    }
    if (!grow(world->detail, places)) {
        return false;
    }
    lami_dormitory_refill(world);
    return true;
}

lam_status lami_detail_open(lam_world *world) {
    if (world->detail) {
        return LAM_OK;
    }
    lami_detail *detail = lam_allocate(lami_allocator(world), 1, sizeof *detail);
    if (!detail) {
        return lami_out_of_memory(world, "preparing levels of detail");
    }
    detail->allocator = *lami_allocator(world);
    const lam_resource_def def = {"viewpoints", "detail", detail, lami_viewpoints_transfer,
                                  .destroy = destroy};
    const lam_status status = grow(detail, world->place_count)
                                  ? lam_resource_add(world, &def)
                                  : lami_out_of_memory(world, "preparing levels of detail");
    if (status == LAM_OK) {
        world->detail = detail;
    } else {
        destroy(detail);
    }
    return status;
}

/* ---- Changing level ---- */

static lami_rung *rung_of(const lami_place *place) {
    uint8_t *facts = lami_cell(&place->archetype->columns[LAMI_FACTS], place->row);
    return (lami_rung *)(facts + place->archetype->ladder->fact);
}

static uint32_t level_of(const lami_place *place) {
    return lami_level_of(place->archetype, place->row);
}

/* `sets` has a bit for each set that is to leave the agent out. */
static void leave_out(const lam_world *world, uint32_t agent, uint32_t sets) {
    lami_detail *detail = world->detail;
    const uint64_t bit = (uint64_t)1 << agent % 64;
    for (uint32_t i = 0; i <= world->layer_count; i++) {
        const uint32_t set = i < world->layer_count ? i : LAMI_DORMANT_SET;
        uint64_t *word = &lami_detail_set(detail, set)[agent / 64];
        const bool is_out = (sets >> set & 1U) != 0;
        if (is_out != ((*word & bit) != 0)) {
            *word ^= bit;
            detail->left_out_counts[set] += is_out ? 1 : UINT32_MAX;
        }
    }
}

/* Everything but the dormitory and the schedule. */
static void record_level(lam_world *world, uint32_t agent, uint32_t rank) {
    const lami_place *place = &world->places[agent];
    const lami_level *level = &place->archetype->ladder->levels[rank];
    place->archetype->columns[LAMI_LEVELS].rows[place->row] = (uint8_t)rank;
    rung_of(place)->level = level->name;
    world->detail->rises_at[agent] = level->rises_at;
    leave_out(world, agent, level->dormant ? UINT32_MAX : level->stand_ins);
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
        lami_index_note(world, agent);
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
    const lami_ladder *ladder = place->archetype ? place->archetype->ladder : NULL;
    if (!ladder) {
        return;
    }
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

/* A quick test that may err toward yes. */
static bool may_rise(const lam_world *world, const lami_sight *sight, uint32_t agent) {
    const lam_body *body = &world->bodies[agent];
    const float radius = lami_sight_radius(sight, world->detail->rises_at[agent]);
    const float reach = radius + body->radius;
    const lam_vec2 offset = lam_plane_offset(&world->def.plane, sight->position, body->position);
    return lam_vec2_length_squared(offset) <= reach * reach && radius >= 0;
}

static bool consider_waking(void *context, const lam_spatial_item *item, lam_vec2 offset) {
    (void)offset;
    lam_world *world = context;
    world->detail->reviews++;
    lami_detail_reconsider(world, item->id);
    return true;
}

static void wake_those_near(lam_world *world) {
    lami_reach reach = out_of_reach;
    for (uint32_t i = 0; i < world->archetype_count; i++) {
        const lami_ladder *ladder = world->archetypes[i]->ladder;
        for (uint32_t rank = 0; ladder && rank < ladder->count; rank++) {
            if (ladder->levels[rank].dormant) {
                reach = lami_reach_join(reach, ladder->levels[rank].rises_at);
            }
        }
    }
    for (uint32_t i = 0; i < world->detail->viewpoint_count; i++) {
        const lami_sight *sight = &world->detail->sights[i];
        const lam_spatial_filter around = {sight->position, lami_sight_radius(sight, reach)};
        lami_dormitory_query(world, &around, consider_waking, world);
    }
}

void lami_detail_review(lam_world *world) {
    lami_detail *detail = world->detail;
    const lam_selection awake = lam_world_awake(world);
    for (uint32_t agent = 0; lam_selection_seek(&awake, &agent); agent++) {
        detail->reviews++;
        if ((agent + world->tick) % TICKS_TO_A_REVIEW == 0) {
            review(world, agent);
            continue;
        }
        for (uint32_t i = 0; i < detail->viewpoint_count; i++) {
            if (may_rise(world, &detail->sights[i], agent)) {
                lami_detail_reconsider(world, agent);
                break;
            }
        }
    }
    wake_those_near(world);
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
        leave_out(world, agent, 0);
        world->detail->rises_at[agent] = out_of_reach;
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
            leave_out(world, agent, 0);
            world->detail->rises_at[agent] = out_of_reach;
        }
    }
    lami_dormitory_refill(world);
    world->index.whole_stale = true;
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

void lami_detail_reload(lam_world *world) {
    lami_detail_rebuild(world);
    for (uint32_t agent = 0; world->detail && agent < world->place_count; agent++) {
        if (lami_is_dormant(world, agent) &&
            world->places[agent].archetype->ladder->has_conditions) {
            lami_detail_reconsider(world, agent);
        }
    }
}

/* ---- Asking ---- */

static lam_selection selection_of(const lam_world *world, uint32_t set) {
    const lami_detail *detail = world->detail;
    const bool any = detail && detail->left_out_counts[set] > 0;
    return (lam_selection){any ? lami_detail_set(detail, set) : NULL, world->place_count};
}

lam_selection lam_world_awake(const lam_world *world) {
    return selection_of(world, LAMI_DORMANT_SET);
}

lam_selection lam_world_in_full(const lam_world *world, const char *layer) {
    const int32_t index = world->detail ? lami_layer_find(world, layer) : -1;
    return selection_of(world, index >= 0 ? (uint32_t)index : LAMI_DORMANT_SET);
}

static uint32_t lowest_bit(uint64_t bits) {
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(bits);
#else
    uint32_t bit = 0;
    while ((bits >> bit & 1U) == 0) {
        bit++;
    }
    return bit;
#endif
}

uint32_t lam_selection_find(const lam_selection *selection, uint32_t index) {
    while (selection->left_out && index < selection->count) {
        const uint64_t selected = ~selection->left_out[index / 64] >> index % 64;
        if (selected != 0) {
            index += lowest_bit(selected);
            break;
        }
        index = (index | 63U) + 1;
    }
    return index < selection->count ? index : selection->count;
}

const char *lam_agent_level(const lam_world *world, lam_agent agent) {
    const lami_place *place = lami_place_of(world, agent);
    const lami_ladder *ladder = place ? place->archetype->ladder : NULL;
    return ladder ? ladder->levels[level_of(place)].text : "";
}

lam_detail_statistics lam_world_detail_statistics(const lam_world *world) {
    lam_detail_statistics statistics = {0};
    if (!world || lami_is_updating(world)) {
        return statistics;
    }
    for (uint32_t i = 0; i < world->lane_count; i++) {
        statistics.turns += world->lanes[i].turns;
    }
    if (world->detail) {
        statistics.dormant = world->detail->left_out_counts[LAMI_DORMANT_SET];
        statistics.reviews = world->detail->reviews;
    }
    return statistics;
}
