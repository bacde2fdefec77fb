/* Running a decider for one agent: mail becomes news, and choices become causes. */
#include "decision.h"

#include <lamina/core/grounds.h>
#include <lamina/core/news.h>

#include <string.h>

/* More mail than this is taken in several turns of the same tick. */
enum {
    NEWS_IN_A_TURN = 32
};

lam_self *lam_turn_self(const lam_turn *turn) {
    return turn->host;
}

static void record_choice(lam_turn *turn, const lam_choice *choice) {
    static const lam_reason_kind kinds[] = {LAM_REASON_BEGAN, LAM_REASON_ENDED, LAM_REASON_NOTE};
    lam_self *self = turn->host;
    const lam_message *message = choice->news ? choice->news->source : NULL;
    lam_reason reason = {choice->verb,
                         choice->name,
                         self->cause,
                         .measure = choice->measure,
                         .value = choice->value,
                         .kind = kinds[(uint32_t)choice->kind % LAM_COUNT(kinds)],
                         .detail = choice->detail};
    if (message && message->cause.id != 0) {
        reason.parent = message->cause;
    } else {
        lam_self_ground(self, choice->condition, (lam_cause){0}, &reason);
    }
    lam_self_because(self, &reason);
}

static void explain_variable(lam_turn *turn, uint32_t offset) {
    lam_self_explain_at(turn->host, offset);
}

static void begin_turn(lam_self *self, const lam_decision *decision,
                       const lam_decision_turn *extras, lam_turn *turn, lam_error *error) {
    *turn = (lam_turn){
        .facts = self->facts,
        .state = lam_self_state(self, decision->state),
        .tick = self->tick,
        .random = self->random,
        .user = extras ? extras->user : NULL,
        .holder = (uint64_t)self->agent.generation << 32 | self->agent.index,
        .broker = extras ? extras->broker : NULL,
        .on_choice = self->tracing ? record_choice : NULL,
        .error = error,
        .host = self,
    };
    if (self->tracing) {
        turn->cause = &self->cause.id;
        turn->on_set = explain_variable;
        memcpy(&self->cause, lam_self_state(self, decision->cause), sizeof self->cause);
    }
}

static uint32_t gather_news(lam_self *self, const lam_decision_turn *extras, lam_message *messages,
                            lam_news *news) {
    uint32_t count = 0;
    while (self->has_mail && count < NEWS_IN_A_TURN && lam_self_receive(self, &messages[count])) {
        news[count] = lam_message_news(self->world, &messages[count]);
        count += !extras || !extras->hear ||
                 extras->hear(self, extras->user, &messages[count], &news[count]);
    }
    return count;
}

void lam_decision_start(lam_self *self, const lam_decision *decision) {
    if (decision) {
        lam_variables_prime(self, decision->variables);
    }
}

lam_result lam_decision_update(lam_self *self, const lam_decision *decision,
                               const lam_decision_turn *extras) {
    if (!decision || !decision->decider) {
        return LAM_RESULT_RUNNING;
    }
    lam_variables_prime(self, decision->variables);
    lam_message messages[NEWS_IN_A_TURN];
    lam_news news[NEWS_IN_A_TURN];
    lam_error error;
    lam_turn turn;
    lam_result result = LAM_RESULT_RUNNING;
    uint32_t count = gather_news(self, extras, messages, news);
    do {
        begin_turn(self, decision, extras, &turn, &error);
        turn.news = news;
        turn.news_count = count;
        result = lam_decider_update(decision->decider, &turn);
        if (self->tracing) {
            memcpy(lam_self_state(self, decision->cause), &self->cause, sizeof self->cause);
        }
        if (turn.failed) {
            lam_self_fail(self, "%s", error.message);
            return result;
        }
        count = count == NEWS_IN_A_TURN ? gather_news(self, extras, messages, news) : 0;
    } while (count > 0);
    return result;
}

void lam_decision_stop(lam_self *self, const lam_decision *decision,
                       const lam_decision_turn *extras) {
    lam_decision_retire(self, decision, NULL, extras);
}

void lam_decision_retire(lam_self *self, const lam_decision *decision, const lam_decision *next,
                         const lam_decision_turn *extras) {
    if (!decision || !decision->decider) {
        return;
    }
    lam_turn turn;
    begin_turn(self, decision, extras, &turn, NULL);
    if (next && next->decider) {
        lam_decider_retire(decision->decider, &turn, next->decider);
    } else {
        lam_decider_halt(decision->decider, &turn);
    }
}

const lam_decider *lam_decision_peek(const lam_view *view, const lam_decision *decision,
                                     lam_turn *turn) {
    *turn = (lam_turn){.tick = lam_world_tick(view->world),
                       .holder = (uint64_t)view->agent.generation << 32 | view->agent.index,
                       .degree = 1};
    if (!decision || !decision->decider) {
        return NULL;
    }
    /* A turn's pointers are for writing, which a view's are not. */
    const uint8_t *state = view->state + decision->state.offset;
    memcpy(&turn->facts, &view->facts, sizeof turn->facts);
    memcpy(&turn->state, &state, sizeof turn->state);
    return decision->decider;
}

void lam_decision_describe(const lam_view *view, const lam_decision *decision, lam_writer *text) {
    lam_turn turn;
    const lam_decider *decider = lam_decision_peek(view, decision, &turn);
    lam_write_text(text, "%s", "");
    if (decider) {
        lam_decider_describe(decider, &turn, text);
    }
}
