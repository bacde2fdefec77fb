/* The behavior layer's action "lua". */
#include "host.h"

typedef struct action_plan {
    lami_script *script;
    bool resumes;
} action_plan;

static lam_source make_source(lam_builder *builder, const void *setup, lam_signal signal) {
    return lam_action_source(builder, setup, signal);
}

static void declare(lam_builder *builder, const lam_action_setup *setup) {
    action_plan *plan = setup->plan;
    const lam_lua_script_def *def = setup->settings;
    lam_error owner;
    lam_error_set(&owner, LAM_OK, "entry '%s'", setup->entry);
    plan->resumes = setup->resumes;
    plan->script =
        lami_script_load(setup->user, builder, LAMI_ACTION, def, setup->label, owner.message);
    if (plan->script) {
        lam_action_channels(setup, lami_bind_signals(plan->script, builder, make_source, setup));
    }
    if (def) {
        lam_action_variables(builder, def->variables, def->variable_count);
    }
    lam_builder_place(builder, "entry", setup->entry);
}

static void bind(lam_builder *builder, const lam_action_setup *setup) {
    lami_script *script = ((action_plan *)setup->plan)->script;
    if (!script) {
        return;
    }
    lami_bind_facts(script, builder);
    lami_bind_topics(script, builder);
    for (const lami_port *port = script->hearing; port; port = port->next) {
        lam_action_listen(builder, setup, (lam_topic){port->id});
    }
    lam_builder_place(builder, "entry", setup->entry);
}

static lami_call call_of(lam_self *self, const lam_activity *activity) {
    const action_plan *plan = activity->plan;
    return (lami_call){plan->script, self, activity->state, activity};
}

static void start(lam_self *self, const lam_activity *activity) {
    lami_call call = call_of(self, activity);
    call.standing->under_way &= activity->resumed;
    lami_call_begin(&call);
}

static void hear(lam_self *self, const lam_activity *activity, const lam_message *message) {
    lami_call call = call_of(self, activity);
    if (lami_call_begin(&call)) {
        lami_call_hear(&call, message);
    }
}

static lam_result update(lam_self *self, const lam_activity *activity) {
    lami_call call = call_of(self, activity);
    const lam_result result = lami_call_begin(&call) ? lami_call_resume(&call) : LAM_RESULT_FAILED;
    lami_call_publish(&call);
    return result;
}

static void stop(lam_self *self, const lam_activity *activity, lam_result result) {
    lami_call call = call_of(self, activity);
    if (result != LAM_RESULT_PREEMPTED || !((const action_plan *)activity->plan)->resumes) {
        lami_call_end(&call, result);
    }
}

static void discard(lam_self *self, const lam_activity *activity) {
    stop(self, activity, LAM_RESULT_ABANDONED);
}

static bool is_broken(const void *plan, const void *state) {
    const lami_script *script = ((const action_plan *)plan)->script;
    return !script || ((const lami_standing *)state)->broken == script->fingerprint;
}

static void outline(const lam_view *view, const void *memory, const void *state,
                    const lam_outline *rows) {
    const lami_script *script = ((const action_plan *)memory)->script;
    const lami_standing *standing = state;
    lam_error words;
    lami_script_whereabouts(script, standing, view->agent, words.message, sizeof words.message);
    lam_outline_add(rows,
                    &(lam_outline_row){"script", .mark = standing->broken == script->fingerprint
                                                             ? LAM_OUTLINE_TROUBLE
                                                             : LAM_OUTLINE_PLAIN},
                    "%s", words.message);
}

lam_status lami_register_action(lami_host *host) {
    const lam_action_def action = {
        .name = "lua",
        .plan_size = sizeof(action_plan),
        .state = lami_standing_table(),
        .lasting = true,
        .declare = declare,
        .bind = bind,
        .start = start,
        .update = update,
        .stop = stop,
        .hear = hear,
        .serial = true,
        .outline = outline,
        .user = host,
        .form = lami_role_form(LAMI_ACTION),
        .is_broken = is_broken,
        .discard = discard,
    };
    return lam_action_register(host->world, &action);
}
