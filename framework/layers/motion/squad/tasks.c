/* The tasks `form_up` and `march_to`, through which any deciding layer commands a formation. They
 * speak to the motion layer over the bus alone. */
#include "ranks.h"

#include <lamina/base/number.h>
#include <lamina/core/target.h>
#include <lamina/techniques/decide/parts.h>

typedef struct drill_plan {
    lam_topic topic;
    lam_drill drill;
} drill_plan;

static const lam_setting drill_settings[] = {
    {LAM_SETTING(lam_drill, shape, LAM_SET_CHOICE), .choices = LAM_FORMATION_SHAPES},
    {LAM_SETTING(lam_drill, files, LAM_SET_COUNT), .has_default = true},
    {LAM_SETTING(lam_drill, spacing, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO},
    {LAM_SETTING(lam_drill, facing, LAM_SET_VEC2)},
    {LAM_SETTING(lam_drill, dismiss, LAM_SET_BOOL)},
};
static const lam_form drill_form = {LAM_FORM("form_up", lam_drill, drill_settings),
                                    .main = "shape"};

/* ---- form_up ---- */

static void compile_drill(lam_compiler *compiler, const void *settings, void *plan) {
    lam_compiler_probe(compiler, NULL, NULL);
    const lam_drill *drill = settings;
    lam_builder *builder = lam_compiler_builder(compiler);
    lam_error error;
    if (!builder) {
        return;
    }
    const squad_plan *own = lam_builder_find_offer(builder, SQUAD_OFFER, SQUAD_SUMMARY_FACT);
    if (lami_drill_check(own, drill, &error) != LAM_OK) {
        lam_compiler_fault(compiler, drill, error.status, "%s", error.message);
        return;
    }
    *(drill_plan *)plan = (drill_plan){lam_builder_topic(builder, LAM_DRILL_TOPIC), *drill};
    lam_builder_posts(builder, ((drill_plan *)plan)->topic);
    if (drill->shape != LAM_FORMATION_DEFAULT) {
        lam_compiler_caption(compiler, "%s",
                             lam_formation_shape_text((lam_formation_shape)drill->shape));
    }
}

static lam_result post_drill(lam_turn *turn, const void *plan) {
    const drill_plan *task = plan;
    lam_self *self = lam_turn_self(turn);
    const lam_agent squad = lam_agent_body(self->world, self->agent)
                                ? lam_agent_group(self->world, self->agent)
                                : self->agent;
    if (lam_agent_is_null(squad)) {
        return LAM_RESULT_FAILED;
    }
    lam_self_post(self, &(lam_post){task->topic, lam_to_agent(squad), LAM_PAYLOAD(task->drill)});
    return LAM_RESULT_SUCCEEDED;
}

lam_task_def lam_form_up_use(const lam_drill *drill) {
    static const lam_task_kind kind = {"form_up", &drill_form, sizeof(drill_plan), compile_drill,
                                       .update = post_drill};
    return (lam_task_def){&kind, drill};
}

/* ---- march_to ---- */

typedef struct march_plan {
    drill_plan drill;
    lam_target_slot target;
    lam_source source;
    lam_slot summary, arrived, stuck, unreachable;
    float distance, pace;
    bool keep;
    uint32_t state;
} march_plan;

typedef struct march_state {
    uint32_t since; /* the tick from which its goal has been the winner, or 0 */
    bool drilled;
    lam_cause cause;
} march_state;

static const lam_field march_fields[] = {
    LAM_FIELD(march_state, since, LAM_UINT32),
    LAM_FIELD(march_state, drilled, LAM_BOOL),
    LAM_FIELD(march_state, cause, LAM_CAUSE),
};
static const lam_table march_table = LAM_TABLE(march_state, march_fields);

static void bind_squad(lam_compiler *compiler, lam_builder *builder, march_plan *march) {
    if (!lam_builder_find_offer(builder, SQUAD_OFFER, SQUAD_SUMMARY_FACT)) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID,
                           "'march_to' is for a squad; give the archetype's motion a `formation`");
        return;
    }
    const lam_table *flag = lam_type_table(LAM_BOOL);
    march->summary = lam_builder_bind(builder, SQUAD_SUMMARY_FACT, &lami_squad_summary_table);
    march->arrived = lam_builder_bind(builder, "arrived", flag);
    march->stuck = lam_builder_bind(builder, "stuck", flag);
    march->unreachable = lam_builder_bind(builder, "unreachable", flag);

    char name[LAM_NAME_LENGTH + sizeof ".march"];
    lam_format(name, sizeof name, "%s.march", lam_compiler_layer(compiler));
    march->source = lam_builder_find_source(builder, LAM_SIGNAL_MOVE, name);
    if (march->source.id == 0) {
        march->source = lam_builder_source(builder, LAM_SIGNAL_MOVE, name, 0);
    }
}

static void compile_march(lam_compiler *compiler, const void *settings, void *plan) {
    lam_compiler_probe(compiler, NULL, NULL);
    const lam_march_def *def = settings;
    march_plan *march = plan;
    lam_builder *builder = lam_compiler_builder(compiler);
    if (!builder) {
        return;
    }
    if (!def->target && !def->point) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "'march_to' needs a `target` or a `point`");
    }
    if (def->drill.dismiss) {
        lam_compiler_fault(compiler, &def->drill.dismiss, LAM_INVALID,
                           "a squad on the march is not dismissed; use 'form_up' afterwards");
    }
    if (lam_compiler_is_once(compiler)) {
        lam_compiler_fault(compiler, NULL, LAM_SUSPECT,
                           "a task here gets one turn, so the squad would never set out; put it "
                           "under `do`");
    }
    compile_drill(compiler, &def->drill, &march->drill);
    bind_squad(compiler, builder, march);
    march->target = lam_compiler_target(compiler, def->target, def->point);
    march->distance = lam_compiler_number(compiler, "distance", &def->distance, 0, LAM_MAX_LENGTH);
    march->pace = lam_compiler_number(compiler, "pace", &def->pace, 0, 1);
    march->keep = def->keep;
    march->state = lam_compiler_state(compiler, "march", &march_table, 1);
    lam_compiler_caption(compiler, "%s", def->point ? "a point" : march->target.name);
}

static void start_march(lam_turn *turn, const void *plan) {
    *(march_state *)lam_turn_state(turn, ((const march_plan *)plan)->state) = (march_state){0};
}

static void stop_march(lam_turn *turn, const void *plan, lam_result result) {
    (void)result;
    lam_self_withdraw(lam_turn_self(turn), ((const march_plan *)plan)->source);
}

static bool is_raised(const lam_self *self, lam_slot flag) {
    return *(const bool *)lam_self_fact(self, flag);
}

static bool asks_anything(const lam_drill *drill) {
    return !lam_table_equal(&lami_drill_table, drill, &(lam_drill){0});
}

/* The flags speak of this goal only once motion has had an update with it. */
static lam_result outcome(const lam_self *self, const march_plan *march, march_state *own) {
    if (lam_self_standing(self, march->source) != LAM_STANDING_WINNING) {
        own->since = 0;
        return LAM_RESULT_RUNNING;
    }
    own->since = own->since != 0 ? own->since : self->tick;
    const lam_squad_summary *summary = lam_self_fact(self, march->summary);
    if (march->keep || summary->tick < own->since) {
        return LAM_RESULT_RUNNING;
    }
    if (is_raised(self, march->stuck) || is_raised(self, march->unreachable)) {
        return LAM_RESULT_FAILED;
    }
    return is_raised(self, march->arrived) && summary->formed ? LAM_RESULT_SUCCEEDED
                                                              : LAM_RESULT_RUNNING;
}

static lam_result update_march(lam_turn *turn, const void *plan) {
    const march_plan *march = plan;
    lam_self *self = lam_turn_self(turn);
    march_state *own = lam_turn_state(turn, march->state);
    const lam_percept seen = lam_self_target(self, &march->target);
    if (!seen.known) {
        own->since = 0;
        lam_self_withdraw(self, march->source);
        return march->keep ? LAM_RESULT_RUNNING : LAM_RESULT_FAILED;
    }
    if (!own->drilled && asks_anything(&march->drill.drill)) {
        post_drill(turn, &march->drill);
    }
    own->drilled = true;
    if (own->cause.id == 0) {
        const lam_reason reason = {"marched to",
                                   *march->target.name ? march->target.name : "a point",
                                   .subject = seen.agent};
        own->cause = lam_self_because_of(self, &reason, march->target.fact);
    }
    const lam_cause choice = self->cause;
    const lam_goal goal = {LAM_GOAL_ARRIVE, seen.agent,
                           seen.position,   seen.visible ? seen.velocity : lam_vec2_make(0, 0),
                           march->distance, march->pace};
    self->cause = own->cause;
    lam_self_write(self, march->source, &(lam_write){LAM_PAYLOAD(goal)});
    self->cause = choice;
    return outcome(self, march, own);
}

lam_task_def lam_march_use(const lam_march_def *def) {
    static const lam_setting settings[] = {
        {LAM_SETTING(lam_march_def, target, LAM_SET_TEXT)},
        {LAM_SETTING(lam_march_def, point, LAM_SET_VEC2), LAM_HELD_BY_POINTER},
        {LAM_SETTING(lam_march_def, drill, LAM_SET_STRUCT), LAM_HELD_INLINE, .form = &drill_form},
        {LAM_SETTING(lam_march_def, distance, LAM_SET_NUMBER)},
        {LAM_SETTING(lam_march_def, pace, LAM_SET_NUMBER), .least = LAM_ABOVE_ZERO, .most = 1},
        {LAM_SETTING(lam_march_def, keep, LAM_SET_BOOL)},
    };
    static const lam_form form = {LAM_FORM("march_to", lam_march_def, settings), .main = "target"};
    static const lam_task_kind kind = {"march_to",  &form,        sizeof(march_plan), compile_march,
                                       start_march, update_march, stop_march};
    return (lam_task_def){&kind, def};
}

lam_status lami_squad_attach(lam_world *world) {
    if (lam_topic_declare(world, &(lam_topic_def){LAM_DRILL_TOPIC, &lami_drill_table}).id == 0) {
        return lam_world_error(world)->status;
    }
    const lam_status status = lam_task_register(world, lam_form_up_use(NULL).kind);
    return status == LAM_OK ? lam_task_register(world, lam_march_use(NULL).kind) : status;
}
