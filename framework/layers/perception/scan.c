/* Sight and polled touch: the senses that look at bodies.
 *
 * A scan first checks on what is in memory, then looks for newcomers. Rays cost most, so they come
 * last: newcomers are ranked first, and only one that would win a place in memory gets a ray.
 *
 * Most of those bodies come to nothing, in no order that a processor could predict. So each step
 * first sifts its bodies with no branch, and then works through the few that are left.
 */
#include "memories.h"

#include <lamina/techniques/space/fog.h>
#include <lamina/techniques/space/spatial_view.h>

#ifdef LAM_HAS_AVX2
#include <emmintrin.h>
#endif

enum {
    /* Newcomers ranked together, on the stack. More are taken in several batches. */
    BATCH_SIZE = 64,
    /* Walking through all agents beats the index while there are this few for each place in memory,
     * since it meets them in the order that memories are kept. */
    WALK_RATIO = 4,
};

typedef struct newcomer {
    worth claim;
    uint32_t index;
    float distance;
    lam_vec2 offset;
} newcomer;

/* The first of each pair is for gaining a thing, the second for keeping it. */
typedef struct scan {
    const mind *owner;
    surroundings *around;
    lam_roster roster;
    const lam_walls *walls; /* NULL if no rays are cast */
    lam_vec2 facing;        /* zero, like the cosines, with no cone */
    float cosine[2];
    float reach[2];

    bool has_checked;               /* on the memories */
    uint32_t watched[FEW_MEMORIES]; /* the indices of some subjects that exist, or else its own */
    bool watches_all;
    memory *weakest; /* with `bar`: while memory is full; NULL until it is needed */
    worth bar;
    newcomer *batch;
    uint32_t batch_count;
} scan;

static inline bool is_in_field(const scan *look, lam_vec2 offset, float distance, float radius,
                               bool held) {
    const bool is_near = distance - radius <= look->reach[held];
    const bool is_held = lam_cone_holds(look->facing, look->cosine[held], offset, distance, radius);
    return is_near & is_held;
}

static inline bool is_unblocked(const scan *look, lam_vec2 offset) {
    const lam_self *self = look->owner->self;
    const lam_fog *fog = look->owner->plan->fog;
    if (fog && lam_fog_at(fog, look->owner->team, lam_vec2_add(self->body->position, offset)) !=
                   LAM_FOG_VISIBLE) {
        return false;
    }
    if (look->walls == NULL) {
        return true;
    }
    const lam_vec2 eye = self->body->position;
    if (look->owner->wraps) {
        return !lam_walls_cast(look->walls, self->plane, eye, offset, NULL);
    }
    lam_hit unwanted;
    return !look->walls->cast(look->walls->user, eye, lam_vec2_add(eye, offset), &unwanted);
}

static inline void sense_body(const mind *owner, memory *item, const lam_body *body,
                              float distance) {
    const percept_plan *plan = owner->plan;
    const lam_self *self = owner->self;
    sensation felt = {body->position, body->velocity, body->radius, 1, 0, body->tags};
    if (plan->awareness_rise > 0) {
        const uint32_t ticks = item->present ? self->tick - item->sensed : owner->turn_ticks;
        felt.seconds = (float)ticks * self->tick_seconds;
    }
    if (plan->sense == LAM_SENSE_SIGHT && plan->range > 0) {
        felt.stimulus = lam_clamp(1 - (distance - body->radius) / plan->range, 0, 1);
    }
    memory_sense(owner, item, &felt);
}

/* Whether the agent was watching, and would be seeing it still had it kept its course. */
static bool vanished_in_view(const scan *look, const memory *item) {
    if (!item->present || look->owner->plan->sense != LAM_SENSE_SIGHT) {
        return false;
    }
    const lam_vec2 expected =
        lam_vec2_advance(item->position, item->velocity, memory_age(look->owner, item));
    const lam_self *self = look->owner->self;
    const lam_vec2 offset = lam_plane_offset(self->plane, self->body->position, expected);
    return lam_vec2_is_finite(offset) &&
           is_in_field(look, offset, lam_vec2_length(offset), item->radius, true) &&
           is_unblocked(look, offset);
}

/* A memory whose subject is in the field, or is no more. */
typedef struct follow_up {
    memory *item;
    const lam_body *body; /* NULL if it is no more */
    lam_vec2 offset;
    float distance;
} follow_up;

/* Lets the other memories pass out of view. In a plain world nothing wraps and none is dormant. */
LAM_ALWAYS_INLINE uint32_t sift_memories(scan *look, uint32_t first, uint32_t end, follow_up *kept,
                                         bool is_plain) {
    memory *items = look->owner->memories;
    const lam_plane *plane = look->owner->self->plane;
    const lam_vec2 eye = look->owner->self->body->position;
    const lam_roster roster = look->roster;
    follow_up *next = kept;
    for (uint32_t i = first; i < end; i++) {
        memory *item = &items[i];
        const lam_agent subject = item->subject;
        if (lam_agent_is_null(subject) || subject.index >= roster.count ||
            !lam_agent_equal(roster.agents[subject.index], subject)) {
            *next++ = (follow_up){item};
            continue;
        }
        const lam_body *body = &roster.bodies[subject.index];
        const lam_vec2 offset = offset_on(plane, !is_plain, eye, body->position);
        const float distance = lam_vec2_length(offset);
        const bool is_in = (is_plain || lam_selection_has(&look->around->awake, subject.index)) &&
                           is_in_field(look, offset, distance, body->radius, item->present);
        look->watched[i % FEW_MEMORIES] = subject.index;
        item->present &= is_in;
        *next = (follow_up){item, body, offset, distance};
        next += is_in;
    }
    return (uint32_t)(next - kept);
}

/* Returns whether the agent can see that the thing is gone, or is no longer of its kind. */
static inline bool check_on(const scan *look, const follow_up *thing) {
    const mind *owner = look->owner;
    memory *item = thing->item;
    if (thing->body == NULL || !is_unblocked(look, thing->offset)) {
        const bool vanished = thing->body == NULL && vanished_in_view(look, item);
        item->present = false;
        return vanished;
    }
    if (!percept_attends_to(owner->plan, owner->team, thing->body)) {
        return true;
    }
    sense_body(owner, item, thing->body, thing->distance);
    return false;
}

/* Once in a scan, and before any newcomer is considered. */
static void check_on_memories(scan *look) {
    if (look->has_checked) {
        return;
    }
    look->has_checked = true;
    const mind *owner = look->owner;
    const uint32_t count = owner->state->count;
    bool any_gone = false;
    look->watches_all = count <= FEW_MEMORIES;
    for (uint32_t i = 0; i < FEW_MEMORIES; i++) {
        look->watched[i] = owner->self->agent.index;
    }
    for (uint32_t first = 0; first < count; first += BATCH_SIZE) {
        follow_up kept[BATCH_SIZE];
        const uint32_t end = count - first < BATCH_SIZE ? count : first + BATCH_SIZE;
        const uint32_t left = owner->wraps || look->around->awake.left_out != NULL
                                  ? sift_memories(look, first, end, kept, false)
                                  : sift_memories(look, first, end, kept, true);
        for (uint32_t i = 0; i < left; i++) {
            if (check_on(look, &kept[i])) {
                lami_senses_share(owner, kept[i].item, true);
                lami_senses_forget(owner, kept[i].item);
                any_gone = true;
            }
        }
    }
    if (any_gone) {
        lami_senses_sweep(owner);
    }
}

static bool is_full(const mind *owner) {
    return owner->state->count == owner->plan->capacity;
}

static worth bar_to_clear(scan *look) {
    if (look->weakest == NULL) {
        look->weakest = lami_senses_weakest(look->owner, &look->bar);
    }
    return look->bar;
}

static bool wins_a_place(scan *look, worth claim) {
    return !is_full(look->owner) || worth_exceeds(claim, bar_to_clear(look));
}

static newcomer take_best(scan *look) {
    newcomer *best = look->batch;
    for (uint32_t i = 1; i < look->batch_count; i++) {
        newcomer *rival = &look->batch[i];
        if (worth_exceeds(rival->claim, best->claim) ||
            (!worth_exceeds(best->claim, rival->claim) && rival->index < best->index)) {
            best = rival;
        }
    }
    const newcomer taken = *best;
    *best = look->batch[--look->batch_count];
    return taken;
}

static void settle_batch(scan *look) {
    while (look->batch_count > 0) {
        const newcomer best = take_best(look);
        if (!wins_a_place(look, best.claim)) {
            look->batch_count = 0;
        } else if (is_unblocked(look, best.offset)) {
            if (is_full(look->owner)) {
                lami_senses_forget(look->owner, look->weakest);
                lami_senses_sweep(look->owner);
                look->weakest = NULL;
            }
            memory item = {.subject = look->roster.agents[best.index]};
            sense_body(look->owner, &item, &look->roster.bodies[best.index], best.distance);
            lami_senses_insert(look->owner, &item);
        }
    }
}

/* Takes a body that is in the field, of the right kind and not in memory. */
static void consider(scan *look, uint32_t index, lam_vec2 offset, float distance) {
    memory item = {0};
    sense_body(look->owner, &item, &look->roster.bodies[index], distance);
    const worth claim = lami_senses_claim(look->owner, &item);
    if (wins_a_place(look, claim)) {
        lam_prefetch(&look->roster.agents[index], 1);
        look->batch[look->batch_count++] = (newcomer){claim, index, distance, offset};
        if (look->batch_count == BATCH_SIZE) {
            settle_batch(look);
        }
    }
}

static inline bool is_watched(const scan *look, uint32_t index) {
#ifdef LAM_HAS_AVX2
    _Static_assert(sizeof look->watched == sizeof(__m128i), "they are compared all at once");
    const __m128i watched = _mm_loadu_si128((const void *)look->watched);
    return _mm_movemask_epi8(_mm_cmpeq_epi32(watched, _mm_set1_epi32((int)index))) != 0;
#else
    bool is = false;
    for (uint32_t i = 0; i < FEW_MEMORIES; i++) {
        is |= index == look->watched[i];
    }
    return is;
#endif
}

/* Keeps the bodies that are of the right kind, and neither the agent's own nor watched. The index
 * has seen to the tags that they need. */
static uint32_t sift_found(const scan *look, const uint32_t *ids, uint32_t count,
                           uint32_t *restrict kept) {
    const mind *owner = look->owner;
    const uint32_t standings = standings_for(owner->plan, owner->team);
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = ids[i];
        const lam_body *body = &look->roster.bodies[index];
        const bool is_new = (index != owner->self->agent.index) & !is_watched(look, index);
        const bool is_heeded = owner->plan->ignore == 0 || (body->tags & owner->plan->ignore) == 0;
        kept[left] = index;
        left += (uint32_t)(is_new & is_heeded) & has_standing(standings, owner->team, body);
    }
    return left;
}

static void take_found(void *context, const uint32_t *ids, uint32_t count) {
    scan *look = context;
    const lam_self *self = look->owner->self;
    for (uint32_t i = 0; i < count && look->roster.count >= AGENTS_TO_FETCH; i++) {
        prefetch_body(&look->roster.bodies[ids[i]]);
    }
    check_on_memories(look); /* while those are on their way */
    uint32_t kept[LAM_SPATIAL_BATCH];
    const uint32_t left = sift_found(look, ids, count, kept);
    for (uint32_t i = 0; i < left; i++) {
        const lam_body *body = &look->roster.bodies[kept[i]];
        const lam_vec2 offset =
            offset_on(self->plane, look->owner->wraps, self->body->position, body->position);
        const float distance = lam_vec2_length(offset);
        if (is_in_field(look, offset, distance, body->radius, false) &&
            (look->watches_all ||
             lami_senses_find(look->owner, look->roster.agents[kept[i]]) == NULL)) {
            consider(look, kept[i], offset, distance);
        }
    }
}

/* Whether the last look left no place for anything further away. */
static bool was_crowded(const mind *owner) {
    /* Going through a few empty places too makes a loop that can be predicted. */
    const uint32_t capacity = owner->plan->capacity;
    if (capacity > FEW_MEMORIES && owner->state->count < capacity) {
        return false;
    }
    bool is_taken = owner->state->count == capacity;
    for (uint32_t i = 0; i < capacity; i++) {
        is_taken &= (owner->memories[i].present | owner->memories[i].hold) != 0;
    }
    return is_taken;
}

static void search_index(scan *look) {
    const mind *owner = look->owner;
    const percept_plan *plan = owner->plan;
    lam_spatial_view view = {
        {owner->self->body->position, look->reach[0], plan->tags}, look->facing, look->cosine[0]};
    /* With memory full of things in view, only something nearer can matter. */
    if (plan->rank == LAM_RANK_NEAREST && plan->important == 0 && isinf(plan->important_above) &&
        was_crowded(owner)) {
        check_on_memories(look);
        if (is_full(owner) && bar_to_clear(look).tier == TIER_PRESENT) {
            view.filter.radius = lam_min(view.filter.radius, look->bar.cost);
        }
    }
    lam_spatial_look(index_of(owner->self, look->around), &view, take_found, look);
    check_on_memories(look);
}

static void walk_roster(scan *look) {
    const mind *owner = look->owner;
    const lam_self *self = owner->self;
    uint32_t cursor = 0;
    check_on_memories(look);
    for (uint32_t i = 0; i < look->roster.count; i++) {
        const lam_agent agent = look->roster.agents[i];
        if (cursor < owner->state->count &&
            lam_agent_equal(owner->memories[cursor].subject, agent)) {
            cursor++;
            continue;
        }
        const lam_body *body = &look->roster.bodies[i];
        if (!percept_attends_to(owner->plan, owner->team, body) || lam_agent_is_null(agent) ||
            i == self->agent.index || !lam_selection_has(&look->around->awake, i)) {
            continue;
        }
        /* The cursor is only a guess: memories of the removed, and settling a batch, upset it. */
        const memory *held = lami_senses_find(owner, agent);
        if (held != NULL) {
            cursor = (uint32_t)(held - owner->memories) + 1;
            continue;
        }
        const lam_vec2 offset = lam_plane_offset(self->plane, self->body->position, body->position);
        const float distance = lam_vec2_length(offset);
        if (is_in_field(look, offset, distance, body->radius, false) &&
            lam_agent_body(self->world, agent) != NULL) {
            consider(look, i, offset, distance);
        }
    }
}

static float reach_of(const mind *owner, float threshold) {
    const percept_plan *plan = owner->plan;
    if (plan->sense == LAM_SENSE_TOUCH) {
        return owner->self->body->radius + plan->range;
    }
    return plan->range > 0 ? plan->range * (1 - threshold) : INFINITY;
}

static bool needs_a_body(const percept_plan *plan) {
    return plan->sense == LAM_SENSE_TOUCH || plan->range > 0 || plan->angle > 0 ||
           !plan->through_walls;
}

void lami_senses_scan(const mind *owner, surroundings *around) {
    const percept_plan *plan = owner->plan;
    lam_self *self = owner->self;
    if (!owner->has_body && needs_a_body(plan)) {
        lam_self_fail(self,
                      "percept '%s' needs a body, and a group has none: use `sense: reports` "
                      "(LAM_SENSE_REPORTS), or "
                      "sight through walls with no range or angle",
                      plan->text);
        return;
    }
    const float threshold = mind_threshold(owner, false);
    /* A fog that is no longer fed would show whatever walks where the team once looked. */
    if (threshold >= 1 || (plan->fog && !lam_fog_is_current(plan->fog, self->tick)) ||
        !timing_allows(self, &plan->timing)) {
        for (uint32_t i = 0; i < owner->state->count; i++) {
            owner->memories[i].present = false;
        }
        return;
    }

    newcomer batch[BATCH_SIZE];
    const float reach = reach_of(owner, threshold);
    const bool has_cone = plan->angle > 0;
    scan look; /* an initialiser would clear it first, at a cost that shows */
    look.owner = owner;
    look.around = around;
    look.roster = around->roster;
    look.walls = plan->through_walls || self->stand_in ? NULL : around->walls;
    look.facing = has_cone ? lam_vec2_from_angle(self->body->heading) : (lam_vec2){0, 0};
    look.cosine[0] = has_cone ? plan->cone_cosine[0] : 0;
    look.cosine[1] = has_cone ? plan->cone_cosine[1] : 0;
    look.reach[0] = reach;
    look.reach[1] = reach * (1 + plan->hysteresis);
    look.has_checked = false;
    look.weakest = NULL;
    look.batch = batch;
    look.batch_count = 0;
    if (isinf(reach) || look.roster.count <= WALK_RATIO * plan->capacity) {
        walk_roster(&look);
    } else {
        search_index(&look);
    }
    settle_batch(&look);
}
