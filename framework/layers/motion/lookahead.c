/* Keeps a look-ahead's plan for each agent whose vehicle model has foresight. */
#include "plan.h"

static const float DEFAULT_HORIZON = 1.5f;
static const float DEFAULT_LINGER = 0.5f;
static const float DEFAULT_RETHINK = 0.1f;

/* The goal that a plan serves. */
typedef struct lookahead_goal {
    lam_name source;
    uint32_t kind;
} lookahead_goal;

static const lam_setting settings[] = {
    {LAM_SETTING(lam_motion_lookahead_def, horizon, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_motion_lookahead_def, linger, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_motion_lookahead_def, rethink, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_motion_lookahead_def, greed, LAM_SET_NUMBER), .least = 1, .most = 100},
    {LAM_SETTING(lam_motion_lookahead_def, budget, LAM_SET_COUNT), .least = 1},
    {LAM_SETTING(lam_motion_lookahead_def, burst, LAM_SET_COUNT), .least = 1},
    {LAM_SETTING(lam_motion_lookahead_def, states, LAM_SET_COUNT), .least = 1},
};
const lam_form lami_lookahead_form = {LAM_FORM("lookahead", lam_motion_lookahead_def, settings)};

const lam_table *lam_outlook_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_outlook, arrives, LAM_BOOL),
        LAM_FIELD(lam_outlook, safe, LAM_BOOL),
        LAM_FIELD(lam_outlook, blocked, LAM_BOOL),
        LAM_FIELD(lam_outlook, trapped, LAM_BOOL),
    };
    static const lam_table table = LAM_TABLE(lam_outlook, fields);
    return &table;
}

/* At least one. */
static uint32_t steps_of(lam_builder *builder, const char *name, const float *seconds,
                         float fallback) {
    const float tick = lam_world_tick_seconds(lam_builder_world(builder));
    const float most = LAM_LOOKAHEAD_MAX_STEPS;
    const float given = lam_builder_setting(builder, name, seconds, 0, most * tick);
    return (uint32_t)lam_clamp(lam_or_default(given, fallback) / tick + 0.5f, 1, most);
}

static void release_room(void *room) {
    lam_lookahead_destroy(room);
}

static void make_room(lam_builder *builder, const lam_motion_lookahead_def *def) {
    motion_plan *plan = lam_builder_plan(builder);
    const lam_lookahead_def room = {plan->model->foresight.state_size, def->states,
                                    *lam_world_allocator(lam_builder_world(builder))};
    lam_error error;
    lam_lookahead *made = lam_lookahead_check(NULL, &plan->lookahead.effort, &error) == LAM_OK
                              ? lam_lookahead_create(&room, &error)
                              : NULL;
    if (!made && error.status == LAM_NO_MEMORY) {
        lam_builder_fail(builder, error.status, "%s", error.message);
    } else if (!made) {
        lam_builder_fault(builder, def, error.status, "%s", error.message);
    } else if (lam_builder_cleanup(builder, release_room, made)) {
        plan->lookahead.room = made;
    }
}

static bool is_given(const lam_motion_lookahead_def *def) {
    return def->horizon != 0 || def->linger != 0 || def->rethink != 0 || def->greed != 0 ||
           def->budget != 0 || def->burst != 0 || def->states != 0;
}

void lami_motion_declare_lookahead(lam_builder *builder, const lam_motion_def *motion) {
    static const lam_field goal_fields[] = {
        LAM_FIELD(lookahead_goal, source, LAM_NAME),
        LAM_FIELD(lookahead_goal, kind, LAM_UINT32),
    };
    static const lam_table goal_table = LAM_TABLE(lookahead_goal, goal_fields);
    motion_plan *plan = lam_builder_plan(builder);
    motion_lookahead *ahead = &plan->lookahead;
    const lam_motion_lookahead_def *def = &motion->lookahead;
    if (!plan->model->foresight.pose) {
        if (is_given(def) && plan->model->handling) {
            lam_builder_fault(builder, def, LAM_INVALID,
                              "the vehicle model '%s' has no foresight; leave out `lookahead`",
                              plan->model->name);
        }
        return;
    }
    if (lam_builder_longest_interval(builder) >
        lam_world_tick_seconds(lam_builder_world(builder))) {
        lam_builder_fault(builder, &motion->interval, LAM_INVALID,
                          "a look-ahead presses buttons in every tick; leave out `interval`");
    }
    ahead->effort.horizon = steps_of(builder, "lookahead.horizon", &def->horizon, DEFAULT_HORIZON);
    ahead->effort.linger = steps_of(builder, "lookahead.linger", &def->linger, DEFAULT_LINGER);
    ahead->effort.rethink = steps_of(builder, "lookahead.rethink", &def->rethink, DEFAULT_RETHINK);
    ahead->effort.greed = def->greed;
    ahead->effort.budget = def->budget;
    ahead->effort.burst = def->burst;
    ahead->plan = lam_builder_state(builder, "lookahead", lam_lookahead_plan_table(), 1);
    ahead->goal = lam_builder_state(builder, "lookahead goal", &goal_table, 1);
    ahead->outlook = lam_builder_fact(builder, "outlook", lam_outlook_table(), 1);
    lam_builder_serial(builder);
    lam_builder_note(builder, "look-ahead: moves tried %u ticks ahead through the game's own rules",
                     (unsigned)ahead->effort.horizon);
    make_room(builder, def);
}

static void publish(lam_self *self, const lam_lookahead_plan *kept) {
    const motion_plan *plan = self->plan;
    const uint32_t status = kept->status;
    const lam_outlook outlook = {
        .arrives = status == LAM_LOOKAHEAD_FOUND,
        .safe = status != LAM_LOOKAHEAD_NONE && status < LAM_LOOKAHEAD_TRAPPED,
        .blocked = status == LAM_LOOKAHEAD_PARTIAL || status == LAM_LOOKAHEAD_BLOCKED,
        .trapped = status == LAM_LOOKAHEAD_TRAPPED,
    };
    *(lam_outlook *)lam_self_edit(self, plan->lookahead.outlook) = outlook;
    lam_self_explain(self, plan->lookahead.outlook);
}

void lami_motion_drop_lookahead(lam_self *self) {
    const motion_plan *plan = self->plan;
    lam_lookahead_plan *kept = lam_self_state(self, plan->lookahead.plan);
    *kept = (lam_lookahead_plan){.debt = kept->debt};
    publish(self, kept);
}

uint32_t lami_motion_look_ahead(lam_self *self, const lam_vehicle *vehicle,
                                const motion_task *task) {
    const motion_plan *plan = self->plan;
    const motion_lookahead *ahead = &plan->lookahead;
    lam_lookahead_plan *kept = lam_self_state(self, ahead->plan);
    lookahead_goal *served = lam_self_state(self, ahead->goal);
    const lookahead_goal goal = {lam_name_of(task->winner.source), task->goal.kind};
    kept->stale |= goal.kind != served->kind || !lam_name_equal(goal.source, served->source);
    *served = goal;

    lam_lookahead_problem problem = {0};
    lam_error error;
    if (!plan->model->foresight.pose(self, vehicle, &problem, kept)) {
        lami_motion_drop_lookahead(self);
        return 0;
    }
    if (lam_lookahead_check(&problem, NULL, &error) != LAM_OK) {
        lam_self_fail(self, "vehicle model '%s': %s", plan->model->name, error.message);
        return 0;
    }
    const uint32_t buttons = lam_lookahead_tick(ahead->room, &problem, &ahead->effort, kept);
    publish(self, kept);
    return buttons;
}
