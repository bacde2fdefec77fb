/* The tasks `request` and `obey`. */
#include "plan.h"

#include <lamina/techniques/decide/parts.h>

/* What one task keeps of its share in an errand. */
typedef struct asker {
    uint32_t since; /* the take that it began */
    uint32_t asked; /* the tick in which it last asked, or 0 */
    lam_cause cause;
} asker;

static const lam_field asker_fields[] = {
    LAM_FIELD(asker, since, LAM_UINT32),
    LAM_FIELD(asker, asked, LAM_UINT32),
    LAM_FIELD(asker, cause, LAM_CAUSE),
};
static const lam_table asker_table = LAM_TABLE(asker, asker_fields);

static void ask(const lam_turn *turn, const errand_plan *errand, asker *own,
                const lam_request *request) {
    const lam_self *self = lam_turn_self(turn);
    errand_state *state = errand_of(self, errand);
    if (state->askers == 0 || turn->degree > state->degree) {
        state->request = *request;
        state->degree = turn->degree;
        state->cause = own->cause;
    }
    state->askers += own->asked != self->tick;
    own->asked = self->tick;
}

static void stop_asking(const lam_self *self, const errand_plan *errand, asker *own) {
    errand_state *state = errand_of(self, errand);
    if (own->asked == self->tick && state->askers > 0) {
        state->askers--;
    }
    own->asked = 0;
}

/* Of several askers, only the first in a turn is likely to be the one that was served. */
static bool is_retargeted(const lam_self *self, const errand_plan *errand, lam_agent target) {
    const errand_state *state = errand_of(self, errand);
    return state->askers == 0 && !lam_agent_equal(state->request.target, target);
}

/* ---- request ---- */

typedef struct request_plan {
    const errand_plan *errand;
    lam_target_slot target;
    uint32_t state;
    uint32_t linger; /* in ticks */
    bool keep;
} request_plan;

static void check_target(lam_compiler *compiler, const lam_request_def *def, const char *entry,
                         const lam_entry_offer *offer) {
    const bool is_given = def->target || def->point;
    if (!is_given && offer->needs_target) {
        lam_compiler_fault(compiler, def->entry, LAM_INVALID,
                           "'%s' needs a target; give one to the entry, or write {request: %s, "
                           "target: ...}",
                           entry, entry);
    } else if (is_given && !offer->takes_target) {
        lam_compiler_fault(compiler, def->target ? (const void *)def->target : def->point,
                           LAM_SUSPECT,
                           "the entry '%s' has a target of its own, so this is not used", entry);
    }
}

static void compile_request(lam_compiler *compiler, const void *settings, void *plan) {
    lam_compiler_probe(compiler, NULL, NULL);
    const lam_request_def *def = settings;
    request_plan *request = plan;
    const char *entry = lam_compiler_resolve(compiler, def->entry);
    if (!lami_tactics_plan(compiler)) {
        return;
    }
    if (!entry) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "a request needs the name of an entry");
        return;
    }
    lam_entry_offer offer = {0};
    lam_compiler_shape(compiler, entry);
    request->errand = lami_errand_bind(compiler, entry, def->entry, false, &offer);
    request->target = lam_compiler_target(compiler, def->target, def->point);
    request->state = lam_compiler_state(compiler, "asker", &asker_table, 1);
    request->linger = lam_compiler_ticks(compiler, "linger", &def->linger);
    request->keep = def->keep;
    lam_compiler_caption(compiler, "%s%s%s", entry, *request->target.name ? " at " : "",
                         request->target.name);
    if (request->errand) {
        check_target(compiler, def, entry, &offer);
    }
    if (request->linger == 0) {
        lami_errand_check_turns(compiler, "give it a `linger`, or put it under `do`");
    }
    if (def->keep && request->linger > 0) {
        lam_compiler_fault(compiler, &def->linger, LAM_INVALID,
                           "give `keep` or `linger`, not both");
    }
}

static void start_request(lam_turn *turn, const void *plan) {
    /* The take begins only once there is a target, so that a request which fails for want of one
     * disturbs no other. */
    ((asker *)lam_turn_state(turn, ((const request_plan *)plan)->state))->since = 0;
}

static lam_result update_request(lam_turn *turn, const void *plan) {
    const request_plan *request = plan;
    const errand_plan *errand = request->errand;
    lam_self *self = lam_turn_self(turn);
    asker *own = lam_turn_state(turn, request->state);
    const lam_result result =
        own->since != 0 ? lami_errand_result(self, errand, own->since) : LAM_RESULT_RUNNING;
    if (result != LAM_RESULT_RUNNING && !request->keep) {
        return result;
    }
    const lam_percept seen = lam_self_target(self, &request->target);
    if (!seen.known && request->target.kind != LAM_TARGET_NONE) {
        own->since = 0;
        return request->keep ? LAM_RESULT_RUNNING : LAM_RESULT_FAILED;
    }
    const bool begins = own->since == 0 || result != LAM_RESULT_RUNNING;
    if (begins) {
        own->since = lami_errand_begin(self, errand);
    }
    if (self->tracing &&
        (begins || own->cause.id == 0 || is_retargeted(self, errand, seen.agent))) {
        const lam_reason reason = {"requested", errand->text, .subject = seen.agent};
        own->cause = lam_self_because_of(self, &reason, request->target.fact);
    }
    const lam_request made = {
        .target = seen.agent,
        .position = seen.position,
        .velocity = seen.velocity,
        .radius = seen.radius,
        .tick = seen.tick,
        .remembered = seen.known && !seen.visible,
        .aimless = !seen.known,
        .prompt = !request->keep && request->linger == 0,
    };
    ask(turn, errand, own, &made);
    if (request->linger == 0) {
        return LAM_RESULT_RUNNING;
    }
    errand_of(self, errand)->lingers_until = self->tick + request->linger;
    return LAM_RESULT_SUCCEEDED;
}

static void stop_request(lam_turn *turn, const void *plan, lam_result result) {
    (void)result;
    const request_plan *request = plan;
    stop_asking(lam_turn_self(turn), request->errand, lam_turn_state(turn, request->state));
}

lam_task_def lam_request_use(const lam_request_def *def) {
    static const lam_setting settings[] = {
        {LAM_SETTING(lam_request_def, entry, LAM_SET_TEXT), .required = true},
        {LAM_SETTING(lam_request_def, target, LAM_SET_TEXT)},
        {LAM_SETTING(lam_request_def, point, LAM_SET_VEC2), LAM_HELD_BY_POINTER},
        {LAM_SETTING(lam_request_def, keep, LAM_SET_BOOL)},
        {LAM_SETTING(lam_request_def, linger, LAM_SET_NUMBER)},
    };
    static const lam_form form = {LAM_FORM("request", lam_request_def, settings), .main = "entry"};
    static const lam_task_kind kind = {"request",       &form,         sizeof(request_plan),
                                       compile_request, start_request, update_request,
                                       stop_request};
    return (lam_task_def){&kind, def};
}

/* ---- obey ---- */

typedef struct obey_plan {
    const tactics_plan *layer;
    uint32_t asker;
    uint32_t taken; /* which of the agent's orders it is carrying out */
    uint32_t entry; /* and its name */
} obey_plan;

static void compile_obey(lam_compiler *compiler, const void *settings, void *plan) {
    lam_compiler_probe(compiler, NULL, NULL);
    (void)settings;
    obey_plan *obey = plan;
    obey->layer = lami_tactics_plan(compiler);
    if (!obey->layer) {
        return;
    }
    if (!obey->layer->follower) {
        lam_compiler_fault(
            compiler, NULL, LAM_INVALID,
            "an earlier layer takes this archetype's orders, so tactics cannot obey");
    }
    lam_builder *builder = lam_compiler_builder(compiler);
    lam_follower_heed(builder);
    lami_errand_check_turns(compiler, "put it under `do`");
    uint32_t cursor = 0;
    uint32_t entries = 0;
    for (const char *name; (name = lam_builder_next_offer(builder, LAM_ENTRY_OFFER, &cursor));) {
        const lam_entry_offer *offer = lam_builder_find_offer(builder, LAM_ENTRY_OFFER, name);
        if (offer->requested && !offer->steers) {
            lami_errand_bind(compiler, name, NULL, false, NULL);
            lam_builder_define(builder, LAM_TERMS_OBEYED, name);
            entries++;
        }
    }
    if (entries == 0) {
        lam_compiler_fault(
            compiler, NULL, LAM_INVALID,
            "no entry of the behavior layer is `requested`, so no order can be obeyed");
    }
    obey->asker = lam_compiler_state(compiler, "asker", &asker_table, 1);
    obey->taken = lam_compiler_state(compiler, "taken", lam_type_table(LAM_UINT32), 1);
    obey->entry = lam_compiler_state(compiler, "entry", lam_type_table(LAM_NAME), 1);
}

static const errand_plan *find_errand(const tactics_plan *layer, lam_name name) {
    const errand_plan *errand = layer->errands;
    while (errand && (errand->steered || !lam_name_equal(errand->name, name))) {
        errand = errand->next;
    }
    return errand;
}

static void stop_obey(lam_turn *turn, const void *plan, lam_result result) {
    (void)result;
    const obey_plan *obey = plan;
    asker *own = lam_turn_state(turn, obey->asker);
    const errand_plan *errand =
        find_errand(obey->layer, *(lam_name *)lam_turn_state(turn, obey->entry));
    if (errand) {
        stop_asking(lam_turn_self(turn), errand, own);
    }
    own->since = 0;
}

static lam_result conclude(lam_self *self, const obey_plan *obey, lam_result result,
                           lam_cause cause) {
    const lam_cause choice = self->cause;
    lam_self_because(self, &(lam_reason){result == LAM_RESULT_SUCCEEDED ? "carried out its order"
                                                                        : "failed at its order",
                                         "", cause});
    lam_follower_report(self, obey->layer->follower,
                        result == LAM_RESULT_SUCCEEDED ? "done" : "failed", 1);
    self->cause = choice;
    return result;
}

static void warn_of_order(lam_self *self, lam_name order, const char *reason) {
    const char *text = lam_world_name_text(self->world, order);
    lam_self_warn(self, "it cannot obey the order '%s', as %s", *text ? text : "?", reason);
}

static lam_result update_obey(lam_turn *turn, const void *plan) {
    const obey_plan *obey = plan;
    lam_self *self = lam_turn_self(turn);
    asker *own = lam_turn_state(turn, obey->asker);
    uint32_t *taken = lam_turn_state(turn, obey->taken);
    const lam_duty duty = lam_follower_duty(self, obey->layer->follower);
    const lam_order *order = &duty.order;
    if (order->name.id == 0) {
        return LAM_RESULT_FAILED;
    }
    const errand_plan *errand = find_errand(obey->layer, order->name);
    if (!errand) {
        warn_of_order(self, order->name, "no requested entry of its behavior layer has that name");
        return conclude(self, obey, LAM_RESULT_FAILED, duty.cause);
    }
    const bool begins = own->since == 0 || *taken != duty.taken;
    if (begins) {
        *taken = duty.taken;
        *(lam_name *)lam_turn_state(turn, obey->entry) = order->name;
        own->since = lami_errand_begin(self, errand);
    }
    if (begins && order->aimless && errand->needs_target) {
        warn_of_order(self, order->name, "its entry needs a target; give the order one");
    }
    if (self->tracing &&
        (begins || own->cause.id == 0 || is_retargeted(self, errand, order->target))) {
        const lam_reason reason = {"requested", errand->text, duty.cause, order->target};
        own->cause = lam_self_because_of(self, &reason, (lam_slot){0});
    }
    const lam_result result = lami_errand_result(self, errand, own->since);
    if (result != LAM_RESULT_RUNNING) {
        return conclude(self, obey, result, own->cause);
    }
    const lam_request made = {
        .target = order->target,
        .position = order->position,
        .velocity = order->velocity,
        .radius = order->radius,
        .tick = order->tick,
        .remembered = order->remembered,
        .aimless = order->aimless,
        .prompt = true,
    };
    ask(turn, errand, own, &made);
    return LAM_RESULT_RUNNING;
}

lam_task_def lam_obey_use(void) {
    static const lam_task_kind kind = {
        "obey", NULL, sizeof(obey_plan), compile_obey, .update = update_obey, .stop = stop_obey};
    return (lam_task_def){&kind};
}
