/* A world has one crowd, which is made for the first archetype that wants it and filled each tick.
 * It is no part of the state. */
#include "../plan.h"

#include <lamina/core/resource.h>

enum {
    BATCH = 256,
    FETCHED_AHEAD = 16, /* bodies; their states lie far apart */
};

static const char KIND[] = "crowd";
static const char NAME[] = "bodies";

static const lam_setting settings[] = {
    {LAM_SETTING(lam_avoid_def, method, LAM_SET_CHOICE), .required = true,
     .choices = "nothing crowd"},
    {LAM_SETTING(lam_avoid_def, tags, LAM_SET_NAMES)},
    {LAM_SETTING(lam_avoid_def, ignore, LAM_SET_NAMES)},
    {LAM_SETTING(lam_avoid_def, horizon, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_avoid_def, unless, LAM_SET_TEXT)},
    {LAM_SETTING(lam_avoid_def, squeeze, LAM_SET_TEXT)},
};
const lam_form lami_avoiding_form = {LAM_FORM("avoid", lam_avoid_def, settings), .main = "method"};

static const lam_field jam_fields[] = {
    LAM_FIELD(avoiding_jam, place, LAM_VEC2),
    LAM_FIELD(avoiding_jam, remaining, LAM_FLOAT),
    LAM_FIELD(avoiding_jam, seconds, LAM_FLOAT),
    LAM_FIELD(avoiding_jam, stood, LAM_FLOAT),
};
static const lam_table jam_table = LAM_TABLE(avoiding_jam, jam_fields);

static const lam_field slip_fields[] = {
    LAM_FIELD(avoiding_slip, held, LAM_FLOAT),
    LAM_FIELD(avoiding_slip, left, LAM_FLOAT),
    LAM_FIELD(avoiding_slip, out, LAM_BOOL),
};
static const lam_table slip_table = LAM_TABLE(avoiding_slip, slip_fields);

static void destroy_crowd(void *crowd) {
    lam_crowd_destroy(crowd);
}

static const lam_crowd *crowd_of(lam_builder *builder) {
    lam_world *world = lam_builder_world(builder);
    lam_crowd *crowd = lam_resource_find(world, KIND, NAME);
    if (crowd) {
        return crowd;
    }
    const lam_crowd_def def = {*lam_world_plane(world), *lam_world_allocator(world)};
    crowd = lam_crowd_create(&def, NULL);
    const lam_resource_def resource = {KIND, NAME, crowd, .destroy = destroy_crowd};
    if (!crowd || lam_resource_add(world, &resource) != LAM_OK) {
        lam_crowd_destroy(crowd);
        lam_builder_fail(builder, LAM_NO_MEMORY, "out of memory making the crowd");
        return NULL;
    }
    return crowd;
}

void lami_avoiding_declare(lam_builder *builder, const lam_avoid_def *def) {
    avoiding_plan *plan = &((motion_plan *)lam_builder_plan(builder))->avoiding;
    if (def->method == LAM_AVOID_CROWD) {
        plan->crowd = crowd_of(builder);
        plan->state = lam_builder_state(builder, "crowd", lam_crowd_state_table(), 1);
        plan->jam = lam_builder_state(builder, "jam", &jam_table, 1);
        plan->horizon = lam_builder_setting(builder, "avoid.horizon", &def->horizon, 0, LAM_NEVER);
        plan->may_slip = def->unless || def->squeeze;
        if (plan->may_slip) {
            plan->slip = lam_builder_state(builder, "slip", &slip_table, 1);
        }
        lam_builder_note(builder, "avoidance: crowd");
    } else if (def->method != LAM_AVOID_NOTHING) {
        lam_builder_fault(builder, &def->method, LAM_INVALID,
                          "`avoid.method` is %u; use a lam_avoid_method", (unsigned)def->method);
    } else if ((def->tags || def->ignore) && !lam_builder_is_misread(builder, &def->method)) {
        lam_builder_fault(builder, def, LAM_SUSPECT,
                          "`avoid` names tags, but its `method` is to avoid nothing");
    }
}

void lami_avoiding_bind(lam_builder *builder, const lam_avoid_def *def) {
    avoiding_plan *plan = &((motion_plan *)lam_builder_plan(builder))->avoiding;
    if (def->method != LAM_AVOID_CROWD) {
        return;
    }
    plan->priority = lam_builder_bounded_trait(builder, "priority", 0, -AVOIDING_MOST_RIGHT,
                                               AVOIDING_MOST_RIGHT);
    plan->personal_space =
        lam_builder_bounded_trait(builder, "personal_space", 0, 0, LAM_MAX_LENGTH);
    plan->unless = lam_builder_expression(builder, def->unless);
    plan->squeeze = lam_builder_expression(builder, def->squeeze);
    plan->tags = def->tags ? lam_builder_tags(builder, def->tags) : 0;
    /* Bullets may be long in coming, which deserves no warning. */
    plan->ignored = def->ignore ? lam_world_tags(lam_builder_world(builder), def->ignore) : 0;
}

typedef struct bodies {
    const lam_world *world;
    lam_roster roster;
    lam_selection in_full;
} bodies;

static inline const lam_crowd_state *state_in(const lam_glimpse *glimpse) {
    const motion_plan *plan = glimpse->plan;
    return plan && plan->avoiding.crowd
               ? (const void *)(glimpse->state + plan->avoiding.state.offset)
               : NULL;
}

static inline bool has_slipped_out(const lam_glimpse *glimpse) {
    const motion_plan *plan = glimpse->plan;
    return plan && plan->avoiding.may_slip &&
           ((const avoiding_slip *)(glimpse->state + plan->avoiding.slip.offset))->out;
}

static inline void fetch_body(const lam_body *body, const lam_glimpse *glimpse) {
    const lam_crowd_state *state = state_in(glimpse);
    lam_prefetch(body, 1);
    if (state) {
        lam_prefetch(state, offsetof(lam_crowd_state, sight));
        lam_prefetch(&state->sight, 1);
    }
}

/* Returns the index to go on from. */
static uint32_t add_batch(lam_crowd *crowd, const bodies *all, uint32_t index, uint32_t end) {
    const lam_body *roster = all->roster.bodies;
    const lam_selection in_full = {all->in_full.left_out, end};
    uint32_t places[BATCH];
    uint32_t count = 0;
    for (; count < BATCH && lam_selection_seek(&in_full, &index); index++) {
        places[count++] = index;
    }
    lam_glimpse glimpses[BATCH];
    lam_world_glimpse(all->world, lam_motion_layer(), places, count, glimpses);
    for (uint32_t i = 0; i < count && i < FETCHED_AHEAD; i++) {
        fetch_body(&roster[places[i]], &glimpses[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (i + FETCHED_AHEAD < count) {
            fetch_body(&roster[places[i + FETCHED_AHEAD]], &glimpses[i + FETCHED_AHEAD]);
        }
        if (!has_slipped_out(&glimpses[i])) {
            const lam_crowd_body body = avoiding_body(places[i], &roster[places[i]]);
            lam_crowd_add(crowd, &body, state_in(&glimpses[i]));
        }
    }
    return index;
}

static void add_bodies(void *user, lam_crowd *crowd, uint32_t first, uint32_t end) {
    while (first < end) {
        first = add_batch(crowd, user, first, end);
    }
}

void lami_avoiding_gather(lam_world *world, const lam_jobs *jobs) {
    lam_crowd *crowd = lam_resource_find(world, KIND, NAME);
    if (!crowd) {
        return;
    }
    bodies all = {world, lam_world_roster(world), lam_world_in_full(world, "motion")};
    lam_error error;
    if (lam_crowd_build(crowd, all.roster.count, add_bodies, &all, jobs, &error) != LAM_OK) {
        lam_world_report(world, error.status, "%s, so agents avoid only walls for now",
                         error.message);
    }
}
