/* A world has one crowd, which is made for the first archetype that wants it and filled each tick.
 * It is no part of the state. */
#include "../plan.h"

#include <lamina/core/resource.h>

enum {
    BATCH = 32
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

/* Also says whether the agent has slipped out of the crowd. */
static const lam_crowd_state *state_of(const lam_world *world, lam_agent agent, bool *is_out) {
    lam_view view;
    if (!lam_agent_view(world, agent, lam_motion_layer(), &view) || !view.running) {
        return NULL;
    }
    const avoiding_plan *plan = &((const motion_plan *)view.plan)->avoiding;
    *is_out = plan->may_slip && ((const avoiding_slip *)(view.state + plan->slip.offset))->out;
    return plan->crowd ? (const lam_crowd_state *)(view.state + plan->state.offset) : NULL;
}

typedef struct bodies {
    const lam_world *world;
    lam_roster roster;
    lam_selection in_full;
} bodies;

/* The states lie far apart, so all of a batch are sent for before the first is read. Returns the
 * index to go on from. */
static uint32_t add_batch(lam_crowd *crowd, const bodies *all, uint32_t index, uint32_t end) {
    const lam_roster *roster = &all->roster;
    const lam_crowd_state *states[BATCH];
    uint32_t indices[BATCH];
    uint32_t count = 0;
    for (; count < BATCH && lam_selection_seek(&all->in_full, &index) && index < end; index++) {
        bool is_out = !(roster->bodies[index].radius > 0);
        states[count] = is_out ? NULL : state_of(all->world, roster->agents[index], &is_out);
        if (states[count]) {
            lam_prefetch(states[count], 1);
            lam_prefetch(&states[count]->parting, 1);
        }
        indices[count] = index;
        count += !is_out;
    }
    for (uint32_t i = 0; i < count; i++) {
        const lam_crowd_body body =
            avoiding_body(roster->agents[indices[i]], &roster->bodies[indices[i]]);
        lam_crowd_add(crowd, &body, states[i]);
    }
    return count < BATCH ? end : index;
}

static void add_bodies(void *user, lam_crowd *crowd, uint32_t first, uint32_t end) {
    while (first < end) {
        first = add_batch(crowd, user, first, end);
    }
}

void lami_avoiding_before(lam_world *world, void *user) {
    (void)user;
    lam_crowd *crowd = lam_resource_find(world, KIND, NAME);
    if (!crowd) {
        return;
    }
    bodies all = {world, lam_world_roster(world), lam_world_in_full(world, "motion")};
    lam_error error;
    if (lam_crowd_build(crowd, all.roster.count, add_bodies, &all, lam_world_jobs(world), &error) !=
        LAM_OK) {
        lam_world_report(world, error.status, "%s, so agents avoid only walls for now",
                         error.message);
    }
}
