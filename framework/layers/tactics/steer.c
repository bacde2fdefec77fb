/* The task `steer`: one pull among those that are summed into a course. */
#include "plan.h"

/* So that the sum of any number of pulls, and its square, stay finite. */
static const float heaviest = 1e6f;

typedef struct pull_plan {
    const errand_plan *errand;
    lam_target_slot target;
    const lam_expression *weight;
    float lead;
    float range;
    bool away;
    uint32_t state;
} pull_plan;

typedef struct pull_state {
    lam_vec2 pull;  /* to take back, if the task is halted later in the same turn */
    uint32_t asked; /* the tick of that pull, or 0 */
    lam_agent subject;
    lam_cause cause;
} pull_state;

static const lam_field pull_fields[] = {
    LAM_FIELD(pull_state, pull, LAM_VEC2),
    LAM_FIELD(pull_state, asked, LAM_UINT32),
    LAM_FIELD(pull_state, subject, LAM_HANDLE),
    LAM_FIELD(pull_state, cause, LAM_CAUSE),
};
static const lam_table pull_table = LAM_TABLE(pull_state, pull_fields);

static void compile(lam_compiler *compiler, const void *settings, void *plan) {
    const lam_pull_def *def = settings;
    pull_plan *pull = plan;
    if (!lami_tactics_plan(compiler)) {
        return;
    }
    if ((def->toward != NULL) + (def->away != NULL) + (def->point != NULL) != 1) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "give one of `toward`, `away` and `point`");
        return;
    }
    const char *entry = def->entry ? lam_compiler_resolve(compiler, def->entry) : "steer";
    pull->errand = lami_errand_bind(compiler, entry, def->entry, true, NULL);
    lami_errand_check_turns(compiler, "put it under `do`");
    pull->away = def->away != NULL;
    pull->target = lam_compiler_target(compiler, pull->away ? def->away : def->toward, def->point);
    pull->weight = lam_compiler_expression(compiler, def->weight);
    pull->lead = lam_compiler_number(compiler, "lead", &def->lead, 0, heaviest);
    pull->range = lam_compiler_number(compiler, "range", &def->range, 0, LAM_MAX_LENGTH);
    pull->state = lam_compiler_state(compiler, "pull", &pull_table, 1);
    lam_compiler_caption(compiler, "%s %s", pull->away ? "away from" : "toward",
                         def->point ? "a point" : pull->target.name);
}

/* Toward where it will be when the agent could get there. */
static lam_vec2 pull_toward(const lam_self *self, const pull_plan *pull, lam_vec2 offset,
                            lam_vec2 velocity) {
    const float distance = lam_vec2_length(offset);
    const float speed = lam_vec2_length(self->body->velocity);
    const float ahead = distance < speed * pull->lead ? distance / speed : pull->lead;
    const float share = distance < pull->range ? distance / pull->range : 1;
    return lam_vec2_scale(lam_vec2_normalize(lam_vec2_advance(offset, velocity, ahead)), share);
}

/* Away from where it will be, but no later than its closest approach: past that, away from it would
 * be into its path. */
static lam_vec2 push_away(const lam_self *self, const pull_plan *pull, lam_vec2 offset,
                          lam_vec2 velocity) {
    const float distance = lam_vec2_length(offset);
    const lam_vec2 closing = lam_vec2_subtract(velocity, self->body->velocity);
    const float rate = lam_vec2_length_squared(closing);
    const float nearest = rate > 0 ? -lam_vec2_dot(offset, closing) / rate : 0;
    lam_vec2 threat = offset;
    if (nearest >= pull->lead) {
        threat = lam_vec2_advance(offset, closing, pull->lead);
    } else if (nearest > 0) {
        const float side = lam_vec2_cross(closing, offset) < 0 ? -1 : 1;
        threat = lam_vec2_scale(lam_vec2_perpendicular(closing), side);
    }
    if (lam_vec2_length_squared(threat) == 0) {
        threat = lam_vec2_make(-1, 0);
    }
    const float share = pull->range > 0 ? lam_max(1 - distance / pull->range, 0) : 1;
    return lam_vec2_scale(lam_vec2_normalize(threat), -share);
}

static void take_back(const lam_self *self, const pull_plan *pull, pull_state *own) {
    errand_state *state = errand_of(self, pull->errand);
    if (own->asked == self->tick && state->askers > 0) {
        state->askers--;
        state->request.velocity = lam_vec2_subtract(state->request.velocity, own->pull);
    }
    own->asked = 0;
}

static lam_result update(lam_turn *turn, const void *plan) {
    const pull_plan *pull = plan;
    lam_self *self = lam_turn_self(turn);
    pull_state *own = lam_turn_state(turn, pull->state);
    const lam_percept seen = lam_self_target(self, &pull->target);
    const bool is_new = own->asked == 0 || !lam_agent_equal(own->subject, seen.agent);
    take_back(self, pull, own);
    if (!seen.known) {
        return LAM_RESULT_RUNNING;
    }
    const lam_vec2 place = pull->lead > 0 ? lam_self_foresee(self, &seen, 0) : seen.position;
    const lam_vec2 offset = lam_plane_offset(self->plane, self->body->position, place);
    const float weight = lam_clamp(lam_turn_value(turn, pull->weight, 1), -heaviest, heaviest);
    const lam_vec2 way = pull->away ? push_away(self, pull, offset, seen.velocity)
                                    : pull_toward(self, pull, offset, seen.velocity);
    own->pull = lam_vec2_scale(way, weight * turn->degree);
    own->asked = self->tick;
    own->subject = seen.agent;
    if (is_new || own->cause.id == 0) {
        const lam_reason reason = {pull->away ? "steered away from" : "steered toward",
                                   *pull->target.name ? pull->target.name : "a point",
                                   .subject = seen.agent};
        own->cause = lam_self_because_of(self, &reason, pull->target.fact);
    }
    errand_state *state = errand_of(self, pull->errand);
    const float strength = lam_vec2_length(own->pull);
    if (state->askers++ == 0 || strength > state->degree) {
        state->degree = strength;
        state->cause = own->cause;
    }
    state->request.velocity = lam_vec2_add(state->request.velocity, own->pull);
    return LAM_RESULT_RUNNING;
}

static void stop(lam_turn *turn, const void *plan, lam_result result) {
    (void)result;
    const pull_plan *pull = plan;
    take_back(lam_turn_self(turn), pull, lam_turn_state(turn, pull->state));
}

lam_task_def lam_pull_use(const lam_pull_def *def) {
    static const lam_setting settings[] = {
        {LAM_SETTING(lam_pull_def, toward, LAM_SET_TEXT)},
        {LAM_SETTING(lam_pull_def, away, LAM_SET_TEXT)},
        {LAM_SETTING(lam_pull_def, point, LAM_SET_VEC2), LAM_HELD_BY_POINTER},
        {LAM_SETTING(lam_pull_def, weight, LAM_SET_TEXT)},
        {LAM_SETTING(lam_pull_def, lead, LAM_SET_NUMBER)},
        {LAM_SETTING(lam_pull_def, range, LAM_SET_NUMBER)},
        {LAM_SETTING(lam_pull_def, entry, LAM_SET_TEXT)},
    };
    static const lam_form form = {LAM_FORM("steer", lam_pull_def, settings), .main = "toward"};
    static const lam_task_kind kind = {"steer",          &form,       sizeof(pull_plan), compile,
                                       .update = update, .stop = stop};
    return (lam_task_def){&kind, def};
}
