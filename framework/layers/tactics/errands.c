#include "plan.h"

#include <stdio.h>
#include <string.h>

/* The table of a request is the core's, so this one is put together as the layer compiles. */
static const lam_table *make_errand_table(lam_builder *builder) {
    const lam_field parts[] = {
        LAM_FIELD(errand_state, take, LAM_UINT32),
        LAM_FIELD(errand_state, ended, LAM_UINT32),
        LAM_FIELD(errand_state, result, LAM_UINT8),
        LAM_FIELD(errand_state, lingers_until, LAM_UINT32),
        LAM_FIELD(errand_state, askers, LAM_UINT32),
        LAM_FIELD(errand_state, degree, LAM_FLOAT),
        LAM_FIELD_STRUCT(errand_state, request, lam_request_table()),
        LAM_FIELD(errand_state, cause, LAM_CAUSE),
    };
    lam_field *fields = lam_builder_allocate(builder, LAM_COUNT(parts), sizeof *fields);
    lam_table *table = fields ? lam_builder_allocate(builder, 1, sizeof *table) : NULL;
    if (table) {
        memcpy(fields, parts, sizeof parts);
        *table = (lam_table){"errand_state", sizeof(errand_state), fields, LAM_COUNT(parts)};
    }
    return table;
}

tactics_plan *lami_tactics_plan(lam_compiler *compiler) {
    if (!lam_compiler_builder(compiler)) {
        return NULL;
    }
    if (strcmp(lam_compiler_layer(compiler), TACTICS_NAME) != 0) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "'%s' works only in the tactics layer",
                           lam_compiler_kind(compiler)->name);
        return NULL;
    }
    return lam_compiler_context(compiler);
}

static void report_unknown(lam_compiler *compiler, const char *entry, const void *about,
                           bool steered) {
    const lam_builder *builder = lam_compiler_builder(compiler);
    lam_draft *draft = lam_compiler_draft(compiler);
    lam_hint hint = {entry};
    uint32_t cursor = 0;
    for (const char *name; (name = lam_builder_next_offer(builder, LAM_ENTRY_OFFER, &cursor));) {
        lam_hint_offer(&hint, name);
    }
    /* A bare name may as well have been meant for a kind of task. */
    for (uint32_t i = 0; !steered && !*lam_hint_text(&hint) && lam_task_kind_at(i); i++) {
        lam_hint_offer(&hint, lam_task_kind_at(i)->name);
    }
    if (!steered && !*lam_hint_text(&hint)) {
        lam_draft_find(draft, LAM_TASK_CODE, entry, &hint);
    }
    if (*lam_hint_text(&hint)) {
        lam_compiler_fault(compiler, about, LAM_NOT_FOUND, "the behavior layer has no entry '%s'%s",
                           entry, lam_hint_text(&hint));
    } else {
        lam_compiler_fault(compiler, about, LAM_NOT_FOUND,
                           "the behavior layer has no entry '%s'; add {name: %s, do: %s, "
                           "requested: true}",
                           entry, entry, steered ? "steer" : "...");
    }
}

static errand_plan *add_errand(lam_builder *builder, const tactics_plan *plan, const char *entry,
                               bool steered) {
    const lam_table *table = make_errand_table(builder);
    errand_plan *errand = table ? lam_builder_allocate(builder, 1, sizeof *errand) : NULL;
    if (errand) {
        char label[LAM_NAME_LENGTH + sizeof "request."];
        snprintf(label, sizeof label, "request.%s", entry);
        errand->name = lam_builder_name(builder, entry);
        errand->text = lam_builder_text(builder, entry);
        errand->source = lam_builder_source(builder, LAM_SIGNAL_REQUEST, label, plan->priority);
        errand->state = lam_builder_state(builder, label, table, 1);
        errand->steered = steered;
        lam_builder_subscribe(builder, LAM_TOPIC_FINISHED);
    }
    return errand;
}

errand_plan *lami_errand_bind(lam_compiler *compiler, const char *entry, const void *about,
                              bool steered, lam_entry_offer *offer) {
    lam_builder *builder = lam_compiler_builder(compiler);
    tactics_plan *plan = lam_compiler_context(compiler);
    const lam_entry_offer *found = lam_builder_find_offer(builder, LAM_ENTRY_OFFER, entry);
    if (!found) {
        report_unknown(compiler, entry, about, steered);
        return NULL;
    }
    if (!found->requested) {
        lam_compiler_fault(
            compiler, about, LAM_INVALID,
            "the entry '%s' runs by itself; to ask for it, give it `requested: true`", entry);
        return NULL;
    }
    if (found->steers != steered) {
        lam_compiler_fault(compiler, about, LAM_INVALID,
                           steered ? "the entry '%s' cannot be steered; give it `do: steer` and no "
                                     "target"
                                   : "the entry '%s' follows `steer` tasks, and takes no other "
                                     "request",
                           entry);
        return NULL;
    }
    if (offer) {
        *offer = *found;
    }
    errand_plan **link = &plan->errands;
    while (*link && strcmp((*link)->text, entry) != 0) {
        link = &(*link)->next;
    }
    if (!*link) {
        *link = add_errand(builder, plan, entry, steered);
    }
    if (*link) {
        (*link)->needs_target = found->needs_target;
    }
    return *link;
}

void lami_errand_check_turns(lam_compiler *compiler, const char *advice) {
    if (lam_compiler_is_once(compiler)) {
        lam_compiler_fault(compiler, NULL, LAM_SUSPECT,
                           "a task here gets one turn, so its entry would never run; %s", advice);
    }
}

void lami_errands_open(lam_self *self) {
    const tactics_plan *plan = self->plan;
    for (const errand_plan *errand = plan->errands; errand; errand = errand->next) {
        errand_state *state = errand_of(self, errand);
        state->askers = 0;
        state->degree = 0;
        if (errand->steered) {
            state->request.velocity = lam_vec2_make(0, 0);
        }
    }
}

void lami_errands_hear(lam_self *self, const lam_message *message) {
    const tactics_plan *plan = self->plan;
    const lam_finish *finish = message->payload;
    /* A preempted entry runs again when its turn comes, so its request stands. */
    if (!lam_agent_equal(message->sender, self->agent) || finish->take == 0 ||
        finish->result == LAM_RESULT_PREEMPTED) {
        return;
    }
    for (const errand_plan *errand = plan->errands; errand; errand = errand->next) {
        errand_state *state = errand_of(self, errand);
        if (lam_name_equal(errand->name, finish->behavior) && finish->take == state->take) {
            state->ended = finish->take;
            state->result = (uint8_t)finish->result;
            state->lingers_until = 0;
        }
    }
}

static void write_request(lam_self *self, const errand_plan *errand) {
    errand_state *state = errand_of(self, errand);
    lam_request *request = &state->request;
    if (errand->steered) {
        *request = (lam_request){.position = self->body->position,
                                 .velocity = lam_vec2_limit(request->velocity, 1)};
    } else {
        request->take = state->take;
    }
    request->behavior = errand->name;
    /* One that only lingers must lapse on time, even between two updates. */
    const uint32_t lease = state->askers == 0 ? state->lingers_until - self->tick : 0;
    self->cause = state->cause;
    lam_self_write(self, errand->source,
                   &(lam_write){LAM_PAYLOAD(*request), (float)lease * self->tick_seconds});
}

void lami_errands_close(lam_self *self) {
    const tactics_plan *plan = self->plan;
    lam_tactics_summary summary = {0};
    const errand_state *foremost = NULL;
    for (const errand_plan *errand = plan->errands; errand; errand = errand->next) {
        const errand_state *state = errand_of(self, errand);
        if (state->askers == 0 && self->tick >= state->lingers_until) {
            lam_self_withdraw(self, errand->source);
            continue;
        }
        write_request(self, errand);
        if (errand->steered) {
            summary.course = state->request.velocity;
        }
        if (!foremost || state->degree > foremost->degree) {
            foremost = state;
            summary.request = errand->name;
        }
        summary.requests++;
    }
    *(lam_tactics_summary *)lam_self_edit(self, plan->summary) = summary;
    if (self->tracing) {
        self->cause = foremost ? foremost->cause : (lam_cause){0};
        lam_self_explain(self, plan->summary);
    }
}

uint32_t lami_errand_begin(const lam_self *self, const errand_plan *errand) {
    errand_state *state = errand_of(self, errand);
    /* Counting from the clock keeps takes new after the layer has been off. */
    state->take = state->take < self->tick ? self->tick : state->take + 1;
    state->lingers_until = 0;
    return state->take;
}

lam_result lami_errand_result(const lam_self *self, const errand_plan *errand, uint32_t since) {
    const errand_state *state = errand_of(self, errand);
    if (state->ended < since) {
        return LAM_RESULT_RUNNING;
    }
    return state->result == LAM_RESULT_SUCCEEDED ? LAM_RESULT_SUCCEEDED : LAM_RESULT_FAILED;
}
