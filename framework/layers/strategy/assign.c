/* The task `assign`. To the rest of the layer it is a play whose roles are its objectives. */
#include "plan.h"

#include <lamina/techniques/decide/forces.h>
#include <lamina/techniques/decide/leaves.h>

#include <string.h>

static const float usual_margin = 0.1f;
/* Lengths are the game's own, so by default stickiness is this share of the mean distance from
 * members to objectives. */
static const float usual_lead = 0.25f;

typedef struct objective_plan {
    const lam_expression *weight, *need, *least, *most;
    const lam_task *task;
    lam_variable strength;
    uint32_t strand;
} objective_plan;

typedef struct assign_plan {
    play_plan play;
    objective_plan objectives[LAM_MAX_ROLES];
    const survey *strength, *pinned;
    float margin;
} assign_plan;

static const lam_setting objective_settings[] = {
    {LAM_SETTING(lam_objective_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_objective_def, weight, LAM_SET_TEXT)},
    {LAM_SETTING(lam_objective_def, need, LAM_SET_TEXT)},
    {LAM_SETTING(lam_objective_def, least, LAM_SET_TEXT)},
    {LAM_SETTING(lam_objective_def, most, LAM_SET_TEXT)},
    {LAM_SETTING(lam_objective_def, target, LAM_SET_TEXT)},
    {LAM_SETTING(lam_objective_def, suits, LAM_SET_TEXT)},
    {LAM_SETTING(lam_objective_def, order, LAM_SET_TEXT)},
    {LAM_SETTING_TASK("do", lam_objective_def, task)},
};
static const lam_form objective_form = {
    LAM_FORM("objective", lam_objective_def, objective_settings), .key = "name"};

static const lam_setting assign_settings[] = {
    {LAM_SETTING_LIST("objectives", lam_assign_def, objectives, objective_count, LAM_SET_STRUCT),
     .required = true, .form = &objective_form},
    {LAM_SETTING(lam_assign_def, strength, LAM_SET_TEXT)},
    {LAM_SETTING(lam_assign_def, pinned, LAM_SET_TEXT)},
    {LAM_SETTING(lam_assign_def, stickiness, LAM_SET_NUMBER), .has_default = true},
    {LAM_SETTING(lam_assign_def, margin, LAM_SET_NUMBER), .has_default = true},
};
static const lam_form assign_form = {LAM_FORM("assign", lam_assign_def, assign_settings)};

static void compile_objective(lam_compiler *compiler, const lam_objective_def *def,
                              objective_plan *objective) {
    const lam_command_def order = {def->order, def->name, def->target, .keep = true};
    const lam_task_def both[] = {lam_command_use(&order), def->task};
    const lam_task_list list = {both, lam_task_is_given(&def->task) ? 2 : 1};
    const lam_task_def work = def->order ? lam_together_use(&list) : def->task;
    objective->weight = lam_compiler_bounded(compiler, "weight", def->weight, 0, FLT_MAX);
    objective->need = lam_compiler_bounded(compiler, "need", def->need, 0, FLT_MAX);
    objective->least = lam_compiler_bounded(compiler, "least", def->least, 0, FLT_MAX);
    objective->most = lam_compiler_bounded(compiler, "most", def->most, 0, FLT_MAX);
    objective->strength = lami_role_fact(compiler, def->name, "strength");
    objective->strand = lam_compiler_strand(compiler);
    objective->task = lam_compiler_task(compiler, &work);
}

static void probe_objective(lam_turn *turn, const void *plan, const void *item,
                            lam_part_info *info) {
    (void)plan;
    const objective_plan *objective = item;
    const double strength = lam_turn_get(turn, objective->strength);
    info->choice = info->has_score = true;
    info->score = lam_turn_value(turn, objective->weight, 1);
    info->status = strength > 0 ? LAM_PART_RUNNING : LAM_PART_IDLE;
    lam_part_note(info, "has %.3g of %.3g needed", strength,
                  (double)lam_turn_value(turn, objective->need, 1));
}

static void compile(lam_compiler *compiler, const void *settings, void *plan) {
    const lam_assign_def *def = settings;
    assign_plan *assign = plan;
    /* In the first pass too it goes on, since its objectives and tasks declare facts. */
    strategy_plan *layer = lami_strategy_plan(compiler);
    if (!layer && strcmp(lam_compiler_layer(compiler), STRATEGY_NAME) != 0) {
        return;
    }
    if (def->objective_count == 0) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "`assign` needs `objectives`");
    }
    if (def->objective_count == 0 || !lam_compiler_list(compiler, "objectives", def->objectives,
                                                        def->objective_count, LAM_MAX_ROLES)) {
        return;
    }
    lam_role_def roles[LAM_MAX_ROLES];
    for (uint32_t i = 0; i < def->objective_count; i++) {
        const lam_objective_def *given = &def->objectives[i];
        roles[i] = (lam_role_def){given->name, .most = LAM_MAX_CANDIDATES, .optional = true,
                                  .score = given->suits, .near = given->target};
    }
    const lam_cast_def cast = {roles, def->objective_count, def->stickiness};
    lam_compiler_enclose(compiler);
    assign->play.run = lam_compiler_state(compiler, "run", lam_type_table(LAM_UINT32), 1);
    assign->margin = lam_or_default(
        lam_compiler_number(compiler, "margin", &def->margin, 0, FLT_MAX), usual_margin);
    assign->strength = lami_survey_compile(compiler, def->strength);
    assign->pinned = lami_survey_compile(compiler, def->pinned);
    lami_cast_compile(compiler, &cast, &assign->play.cast);
    const play_plan *outer = layer ? layer->open_play : NULL;
    if (layer) {
        layer->open_play = &assign->play;
        lami_cast_enlist(compiler, layer, &cast, &assign->play.cast);
    }
    for (uint32_t i = 0; i < assign->play.cast.count; i++) {
        if (lam_compiler_enter(compiler, "objective", roles[i].name, &def->objectives[i])) {
            lam_compiler_probe(compiler, probe_objective, &assign->objectives[i]);
            compile_objective(compiler, &def->objectives[i], &assign->objectives[i]);
        }
        lam_compiler_leave(compiler);
    }
    if (layer) {
        layer->open_play = outer;
    }
}

typedef struct tables {
    lam_objective objectives[LAM_MAX_ROLES];
    lam_troop forces[LAM_MAX_CANDIDATES];
    float suitability[LAM_MAX_CANDIDATES * LAM_MAX_ROLES];
    float distances[LAM_MAX_CANDIDATES * LAM_MAX_ROLES];
} tables;

/* A member that lacks a fact gets 0. */
static void ask(lam_self *self, const survey *asked, float fallback, float *values) {
    if (asked) {
        lami_survey_run(self, asked, values);
    }
    for (uint32_t i = 0; i < seating_of(self).count; i++) {
        values[i] = asked ? lam_max(0, values[i]) : fallback;
    }
}

static void list_forces(lam_self *self, const assign_plan *assign, uint32_t run, tables *work) {
    const seating all = seating_of(self);
    const cast_plan *cast = &assign->play.cast;
    float strengths[LAM_MAX_CANDIDATES] = {0};
    float pins[LAM_MAX_CANDIDATES] = {0};
    ask(self, assign->strength, 1, strengths);
    ask(self, assign->pinned, 0, pins);
    for (uint32_t i = 0; i < all.count; i++) {
        const seat *member = &all.seats[i];
        lam_troop *force = &work->forces[i];
        *force = (lam_troop){.pinned = pins[i] > 0};
        if (!is_resting(member, self->tick) && (member->play == 0 || member->play == run) &&
            lami_member_position(self->world, member->agent, &force->position)) {
            force->strength = strengths[i];
        }
        for (uint32_t j = 0; member->play == run && j < cast->count; j++) {
            force->objective =
                lam_name_equal(cast->roles[j].name, member->part.role) ? j + 1 : force->objective;
        }
    }
}

/* Returns the sum of the members' distances from it. */
static float list_objective(lam_turn *turn, const assign_plan *assign, uint32_t index,
                            tables *work) {
    lam_self *self = lam_turn_self(turn);
    const objective_plan *objective = &assign->objectives[index];
    const role_plan *role = &assign->play.cast.roles[index];
    const lam_percept target = lam_self_target(self, &role->near);
    lam_objective *aim = &work->objectives[index];
    *aim = (lam_objective){0};
    if (target.known || role->near.kind == LAM_TARGET_NONE) {
        aim->weight = lam_max(0, lam_turn_value(turn, objective->weight, 1));
        aim->need = lam_max(0, lam_turn_value(turn, objective->need, 1));
        aim->least = lam_max(0, lam_turn_value(turn, objective->least, 0));
        aim->most = lam_max(0, lam_turn_value(turn, objective->most, 0));
    }
    float suits[LAM_MAX_CANDIDATES] = {0};
    float sum = 0;
    ask(self, role->score, 1, suits);
    for (uint32_t i = 0; i < seating_of(self).count; i++) {
        const size_t cell = (size_t)i * assign->play.cast.count + index;
        work->suitability[cell] = suits[i];
        work->distances[cell] =
            target.known
                ? lam_plane_distance(self->plane, work->forces[i].position, target.position)
                : 0;
        sum += work->distances[cell];
    }
    return sum;
}

static lam_result update(lam_turn *turn, const void *plan) {
    const assign_plan *assign = plan;
    const cast_plan *cast = &assign->play.cast;
    lam_self *self = lam_turn_self(turn);
    const seating all = seating_of(self);
    uint32_t *run = lam_turn_state(turn, assign->play.run);
    *run = *run != 0 ? *run : lami_strategy_draw_number(self);
    tables work;
    float distances = 0;
    list_forces(self, assign, *run, &work);
    for (uint32_t i = 0; i < cast->count; i++) {
        distances += list_objective(turn, assign, i, &work);
    }
    const float mean = distances / lam_max(1, (float)(all.count * cast->count));
    const lam_deployment deployment = {work.objectives,
                                       cast->count,
                                       work.forces,
                                       all.count,
                                       work.suitability,
                                       work.distances,
                                       lam_or_default(cast->stickiness, usual_lead * mean),
                                       assign->margin};
    lam_error error;
    if (lam_troops_assign(&deployment, &error) != LAM_OK) {
        lam_turn_fail(turn, "%s", error.message);
    }
    uint32_t joined = 0; /* a bit for each objective that has a new member */
    for (uint32_t i = 0; i < all.count && !turn->failed; i++) {
        const uint32_t aim = work.forces[i].objective;
        const lam_name role = aim != 0 ? cast->roles[aim - 1].name : (lam_name){0};
        if (aim != 0 && !lam_name_equal(all.seats[i].part.role, role)) {
            /* Or the new order would wait a tick for the old one to let go. */
            lami_seat_clear_order(&all.seats[i]);
            joined |= 1U << aim;
        }
        lami_seat_cast(&all.seats[i], role, *run, turn->tick);
    }
    lami_cast_publish(self, cast, *run);
    for (uint32_t i = 0; i < cast->count && !turn->failed; i++) {
        const objective_plan *objective = &assign->objectives[i];
        const float strength = work.objectives[i].strength;
        lam_turn_set(turn, objective->strength, (double)strength);
        if (joined >> (i + 1) & 1) {
            const lam_expression *grounds = objective->need ? objective->need : objective->weight;
            lam_strand_choose(turn, objective->strand,
                              &(lam_choice){"sent forces to", cast->roles[i].text, grounds, NULL,
                                            "strength", strength, LAM_CHOICE_NOTES});
        }
        if (strength > 0) {
            lam_strand_run(turn, objective->strand, objective->task);
        } else {
            lam_task_halt(objective->task, turn, LAM_RESULT_ABANDONED);
        }
    }
    return turn->failed ? LAM_RESULT_FAILED : LAM_RESULT_RUNNING;
}

static void stop(lam_turn *turn, const void *plan, lam_result result) {
    const assign_plan *assign = plan;
    const lam_self *self = lam_turn_self(turn);
    const seating all = seating_of(self);
    uint32_t *run = lam_turn_state(turn, assign->play.run);
    for (uint32_t i = assign->play.cast.count; i-- > 0;) {
        lam_task_halt(assign->objectives[i].task, turn, result);
        lam_turn_set(turn, assign->objectives[i].strength, 0);
    }
    if (*run != 0) {
        for (uint32_t i = 0; i < all.count; i++) {
            lami_seat_cast(&all.seats[i], (lam_name){0}, *run, turn->tick);
        }
        lami_cast_publish(self, &assign->play.cast, *run);
    }
    *run = 0;
}

static void describe(const lam_turn *turn, const void *plan, lam_writer *text) {
    const assign_plan *assign = plan;
    for (uint32_t i = 0; i < assign->play.cast.count; i++) {
        lam_write_text(text, "%s%s %g", i > 0 ? ", " : "", assign->play.cast.roles[i].text,
                       lam_turn_get(turn, assign->objectives[i].strength));
    }
}

lam_task_def lam_assign_use(const lam_assign_def *def) {
    static const lam_task_kind kind = {"assign",         &assign_form, sizeof(assign_plan), compile,
                                       .update = update, .stop = stop, .describe = describe};
    return (lam_task_def){&kind, def};
}
