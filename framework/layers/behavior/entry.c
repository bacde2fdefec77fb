/* An entry's life: beginning, preempting, going from step to step and ending. */
#include "pass.h"

#include <lamina/core/grounds.h>

#include <string.h>

/* It has gone on ageing since its writer's last update. */
static bool describe_sensed_target(const lam_self *self, const step_plan *step,
                                   lam_target *target) {
    const bool found = find_target(step, self->facts, self->state, target);
    if (target->known) {
        const uint32_t sensed =
            step->target == TARGET_REQUEST
                ? request_in(step->entry, self->state)->last.tick
                : ((const lam_percept *)lam_self_fact(self, step->target_slot))->tick;
        if (sensed != 0 && sensed < self->tick) {
            target->age = (float)(self->tick - sensed) * self->tick_seconds;
        }
    }
    return found;
}

/* With all of the entry's channels. Returns whether the step has the target that it needs. */
static inline bool describe_step(const lam_self *self, const step_plan *step, uint32_t ticks,
                                 lam_activity *activity) {
    *activity = step->activity;
    activity->state = step->action->state ? lam_self_state(self, step->state) : NULL;
    activity->seconds = (float)ticks * self->tick_seconds;
    if (step->target == TARGET_VECTOR) {
        activity->target.position = *(const lam_vec2 *)lam_self_fact(self, step->target_slot);
    } else if (step->target == TARGET_PERCEPT || step->target == TARGET_REQUEST) {
        return describe_sensed_target(self, step, &activity->target);
    }
    return true;
}

static inline bool has_time_left(const step_plan *step, const entry_state *state) {
    return step->timeout == 0 || state->ticks < step->timeout;
}

/* Those of the channels whose sources nobody has silenced from outside. */
static inline uint32_t unsilenced(const lam_self *self, const entry_plan *entry,
                                  uint32_t channels) {
    const uint32_t with_sources = channels & ~(uint32_t)LAM_CHANNEL_ACT;
    for (uint32_t i = 0; with_sources >> i != 0; i++) {
        if (with_sources >> i & 1U && lam_self_is_inhibited(self, entry->channel_sources[i])) {
            channels &= ~(1U << i);
        }
    }
    return channels;
}

static bool describe_activity(const lam_self *self, const entry_plan *entry,
                              lam_activity *activity) {
    const entry_state *state = state_of(self, entry);
    const bool found = describe_step(self, current_step(entry, state), state->ticks, activity);
    activity->channels &= state->channels;
    return found;
}

static void switch_subscriptions(lam_self *self, const step_plan *step, bool on) {
    for (const step_topic *topic = step->topics; topic; topic = topic->next) {
        lam_self_listen(self, topic->subscription, on);
    }
}

static void start_step(lam_self *self, const entry_plan *entry, lam_activity *activity,
                       bool resumed) {
    const step_plan *step = current_step(entry, state_of(self, entry));
    const lam_action_def *action = step->action;
    if (action->state && !action->lasting && !resumed) {
        memset(lam_self_state(self, step->state), 0, action->state->size);
    }
    switch_subscriptions(self, step, true);
    activity->resumed = resumed;
    if (action->start) {
        action->start(self, activity);
    }
    activity->resumed = false;
}

static void stop_step(lam_self *self, const entry_plan *entry, lam_result result) {
    const entry_state *state = state_of(self, entry);
    const step_plan *step = current_step(entry, state);
    self->cause = cause_of(self, entry);
    if (step->action->stop) {
        lam_activity activity;
        describe_activity(self, entry, &activity);
        activity.ending = true;
        step->action->stop(self, &activity, result);
    }
    switch_subscriptions(self, step, false);
    for (const entry_source *own = entry->sources; own; own = own->next) {
        lam_self_withdraw(self, own->source);
    }
}

void lami_entry_announce(lam_self *self, const entry_plan *entry, lam_result result) {
    const lam_finish finish = {entry->name, result, standing_take(entry, self->state)};
    if (self->tracing) {
        static const char *const verbs[] = {
            "ran", "finished", "failed at", "ran out of time for", "had to break off", "gave up"};
        lam_self_because(self, &(lam_reason){verbs[result], entry->text, cause_of(self, entry),
                                             .kind = LAM_REASON_ENDED});
    }
    lam_self_post(self,
                  &(lam_post){LAM_TOPIC_FINISHED, lam_to_agent(self->agent), LAM_PAYLOAD(finish)});
}

/* Records the end of an entry whose action has stopped. */
static void settle(lam_self *self, const entry_plan *entry, lam_result result, uint32_t rest) {
    entry_state *state = state_of(self, entry);
    if (entry->inhibits && state->phase == PHASE_RUNNING) {
        *(uint32_t *)lam_self_state(self, entry->inhibit_until) = self->tick + entry->inhibit_for;
    }
    state->result = (uint8_t)result;
    state->channels = 0;
    if (result == LAM_RESULT_PREEMPTED && entry->resume) {
        state->phase = PHASE_PAUSED;
        return;
    }
    state->phase = PHASE_IDLE;
    state->step = 0;
    state->ticks = 0;
    state->held_until = 0;
    state->ready_at = self->tick + rest;
}

static void discard_step(lam_self *self, const entry_plan *entry) {
    const lam_action_def *action = current_step(entry, state_of(self, entry))->action;
    if (action->discard) {
        lam_activity activity;
        describe_activity(self, entry, &activity);
        action->discard(self, &activity);
    }
}

void lami_entry_interrupt(lam_self *self, const entry_plan *entry, lam_result result) {
    if (state_of(self, entry)->phase == PHASE_RUNNING) {
        stop_step(self, entry, result);
    } else if (result != LAM_RESULT_PREEMPTED) {
        discard_step(self, entry);
    }
    settle(self, entry, result, result == LAM_RESULT_PREEMPTED ? 0 : entry->cooldown);
    lami_entry_announce(self, entry, result);
}

static void claim_channels(stack_pass *pass, uint32_t channels, lam_name name) {
    pass->free &= ~channels;
    for (uint32_t i = 0; i < CHANNEL_COUNT; i++) {
        pass->winners.names[i] = channels >> i & 1U ? name : pass->winners.names[i];
    }
}

/* Stops whatever an entry displaces, before it does anything with its new channels. */
static void make_way(stack_pass *pass, const entry_plan *entry, uint32_t channels) {
    lam_self *self = pass->self;
    for (const entry_link *victim = entry->victims; victim; victim = victim->next) {
        const entry_state *state = state_of(self, victim->entry);
        if (state->phase == PHASE_RUNNING) {
            if (victim->entry < entry) {
                claim_channels(pass, state->channels, (lam_name){0});
                pass->free |= state->channels;
            }
            lami_entry_interrupt(self, victim->entry, LAM_RESULT_PREEMPTED);
        }
    }
    const entry_plan *end = pass->stack->entries + pass->stack->entry_count;
    for (const entry_plan *lower = entry + 1; lower != end; lower++) {
        if (state_of(self, lower)->phase == PHASE_RUNNING &&
            !can_run_with(lower, lower->channels & pass->free & ~channels)) {
            lami_entry_interrupt(self, lower, LAM_RESULT_PREEMPTED);
        }
    }
}

/* A new link is made only as the entry begins or its trigger changes. */
static void explain(const stack_pass *pass, const entry_plan *entry, const lam_activity *activity,
                    const char *verb) {
    lam_self *self = pass->self;
    const entry_state *state = state_of(self, entry);
    const step_plan *step = current_step(entry, state);
    const lam_cause trigger = lam_self_recall(self, entry->trigger);
    lam_reason reason = {verb ? verb : "went on with", entry->text,
                         .subject = activity->target.agent,
                         .kind = verb ? LAM_REASON_BEGAN : LAM_REASON_NOTE};
    reason.parent = entry->requested ? request_in(entry, self->state)->cause : (lam_cause){0};
    if (reason.parent.id == 0) {
        lam_self_ground(self, entry->when, verb ? (lam_cause){0} : trigger, &reason);
    }
    if (reason.parent.id == 0 && step->target_slot.id != 0) {
        reason.parent = lam_self_fact_cause(self, step->target_slot);
    }
    /* While it is only held, the reason is still what set it off. */
    const bool changed = reason.parent.id != trigger.id && reason.parent.id != 0 &&
                         state->held_until == self->tick + entry->hold;
    self->cause = cause_of(self, entry);
    if (verb || changed || self->cause.id == 0) {
        lam_self_keep(self, entry->cause, lam_self_because(self, &reason));
        lam_self_keep(self, entry->trigger, reason.parent);
    }
}

static lam_result update_step(lam_self *self, const entry_plan *entry,
                              const lam_activity *activity) {
    return current_step(entry, state_of(self, entry))->action->update(self, activity);
}

/* Takes what the current step's update returned and, as each succeeds, updates the next. Any result
 * but LAM_RESULT_RUNNING leaves the action stopped. */
static lam_result run_steps(lam_self *self, const entry_plan *entry, lam_activity *activity,
                            lam_result result) {
    entry_state *state = state_of(self, entry);
    for (;; result = update_step(self, entry, activity)) {
        const step_plan *step = current_step(entry, state);
        if (result == LAM_RESULT_RUNNING) {
            if (has_time_left(step, state)) {
                return result;
            }
            result = LAM_RESULT_TIMED_OUT;
        } else if (result != LAM_RESULT_SUCCEEDED && result != LAM_RESULT_FAILED) {
            lam_self_fail(self,
                          "the action '%s' of entry '%s' returned %d; an update must return "
                          "LAM_RESULT_RUNNING, _SUCCEEDED or _FAILED",
                          step->action_name, entry->text, (int)result);
            result = LAM_RESULT_FAILED;
        }
        if (result == LAM_RESULT_FAILED && self->cause.id != 0) {
            lam_self_keep(self, entry->cause, self->cause); /* the action may have said why */
        }
        stop_step(self, entry, result);
        if (result != LAM_RESULT_SUCCEEDED || state->step + 1U >= entry->step_count) {
            return result;
        }
        state->step++;
        state->ticks = 0;
        if (!describe_activity(self, entry, activity)) {
            return LAM_RESULT_FAILED;
        }
        start_step(self, entry, activity, false);
    }
}

static void withdraw_channels(lam_self *self, const entry_plan *entry, uint32_t channels) {
    for (uint32_t i = 0; i < CHANNEL_COUNT; i++) {
        if (channels >> i & 1U && entry->channel_sources[i].id != 0) {
            lam_self_withdraw(self, entry->channel_sources[i]);
        }
    }
}

/* Follows up what the first update of an entry's turn returned. */
static void conclude(stack_pass *pass, const entry_plan *entry, lam_activity *activity,
                     entry_phase was, lam_result first) {
    lam_self *self = pass->self;
    entry_state *state = state_of(self, entry);
    const uint32_t channels = activity->channels;
    const lam_result result = run_steps(self, entry, activity, first);
    /* A success keeps its channels for this update, or an agent that is where it should be would
     * be pulled away by the next entry between one arrival and the next. */
    if (result == LAM_RESULT_RUNNING || result == LAM_RESULT_SUCCEEDED) {
        claim_channels(pass, channels, entry->name);
        for (const entry_source *other = entry->silenced; other; other = other->next) {
            const float lasting = (float)entry->inhibit_for * self->tick_seconds;
            lam_self_inhibit(self, other->source, self->interval + lasting);
        }
    }
    if (result != LAM_RESULT_RUNNING) {
        const bool retries = result != LAM_RESULT_SUCCEEDED && entry->retry > entry->cooldown;
        if (was != PHASE_JUST_ENDED || result != state->result) {
            lami_entry_announce(self, entry, result);
        }
        settle(self, entry, result, retries ? entry->retry : entry->cooldown);
        state->phase = entry->once ? PHASE_DONE : PHASE_JUST_ENDED;
    }
}

static void run_entry(stack_pass *pass, const entry_plan *entry, lam_activity *activity,
                      entry_phase was) {
    lam_self *self = pass->self;
    entry_state *state = state_of(self, entry);
    const uint32_t channels = activity->channels;
    if (was != PHASE_RUNNING || channels != state->channels) {
        make_way(pass, entry, channels);
        withdraw_channels(self, entry, state->channels & ~channels);
        state->phase = PHASE_RUNNING;
        state->channels = (uint8_t)channels;
    }
    if (self->tracing) {
        const char *verb = was == PHASE_PAUSED ? "resumed" : "began";
        const bool goes_on = was == PHASE_RUNNING ||
                             (was == PHASE_JUST_ENDED && state->result == LAM_RESULT_SUCCEEDED);
        explain(pass, entry, activity, goes_on ? NULL : verb);
    }
    if (was != PHASE_RUNNING) {
        start_step(self, entry, activity, was == PHASE_PAUSED);
    }
    conclude(pass, entry, activity, was, update_step(self, entry, activity));
}

/* The channels that the entries below one will not give up to it. */
static uint32_t committed_below(const stack_pass *pass, const entry_plan *entry) {
    const lam_self *self = pass->self;
    const entry_plan *end = pass->stack->entries + pass->stack->entry_count;
    uint32_t channels = 0;
    for (const entry_plan *lower = entry + 1; lower != end; lower++) {
        if (is_committed(lower, self->facts, self->state) && !inhibits(entry, lower)) {
            channels |= state_of(self, lower)->channels;
        }
    }
    return channels;
}

static uint32_t open_channels(const stack_pass *pass, const entry_plan *entry) {
    uint32_t channels = entry->channels & pass->free;
    if (pass->stack->commits && !entry->urgent) {
        channels &= ~committed_below(pass, entry);
    }
    return unsilenced(pass->self, entry, channels);
}

bool lami_entry_is_broken(const lam_self *self, const entry_plan *entry) {
    for (uint32_t i = 0; i < entry->step_count; i++) {
        const step_plan *step = &entry->steps[i];
        if (step->action->is_broken &&
            step->action->is_broken(step->plan, lam_self_state(self, step->state))) {
            return true;
        }
    }
    return false;
}

void lami_entry_consider(stack_pass *pass, const entry_plan *entry, bool wanted) {
    lam_self *self = pass->self;
    entry_state *state = state_of(self, entry);
    const entry_phase was = (entry_phase)state->phase;
    const bool under_way = is_under_way(state);
    if (!under_way) {
        /* A take is answered once, whatever the entry's condition does meanwhile. */
        const bool done = was == PHASE_DONE && (wanted || standing_take(entry, self->state) != 0);
        state->phase = done ? PHASE_DONE : PHASE_IDLE;
        if (!wanted || state->phase == PHASE_DONE || self->tick < state->ready_at ||
            (entry->may_break && lami_entry_is_broken(self, entry))) {
            return;
        }
    } else if (!wanted && self->tick > state->held_until &&
               !is_committed(entry, self->facts, self->state)) {
        lami_entry_interrupt(self, entry, LAM_RESULT_ABANDONED);
        return;
    }
    if (wanted) {
        state->held_until = self->tick + entry->hold;
    }
    if (was == PHASE_RUNNING) {
        state->ticks += ticks_elapsed(self);
    }
    lam_activity activity;
    if (!describe_activity(self, entry, &activity)) {
        if (under_way) {
            lami_entry_interrupt(self, entry, LAM_RESULT_FAILED);
        }
        return;
    }
    activity.channels = open_channels(pass, entry);
    if (can_run_with(entry, activity.channels) && !find_inhibitor(entry, self->state, self->tick)) {
        run_entry(pass, entry, &activity, was);
    } else if (was == PHASE_RUNNING) {
        lami_entry_interrupt(self, entry, LAM_RESULT_PREEMPTED);
    }
}

bool lami_entry_carry_on(stack_pass *pass, const entry_plan *entry, uint32_t ticks) {
    lam_self *self = pass->self;
    entry_state *state = state_of(self, entry);
    const step_plan *step = current_step(entry, state);
    lam_activity activity;
    if (unsilenced(self, entry, entry->channels) != entry->channels ||
        !describe_step(self, step, ticks, &activity)) {
        return false;
    }
    note_running(self, entry, state, ticks);
    const lam_result result = step->action->update(self, &activity);
    if (result == LAM_RESULT_RUNNING && has_time_left(step, state)) {
        claim_all_channels(pass, entry);
    } else {
        conclude(pass, entry, &activity, PHASE_RUNNING, result);
    }
    return true;
}

void lami_entry_deliver(lam_self *self, const entry_plan *entry, const lam_message *message) {
    const entry_state *state = state_of(self, entry);
    const step_plan *step = current_step(entry, state);
    if (state->phase != PHASE_RUNNING || !step->action->hear) {
        return;
    }
    for (const step_topic *topic = step->topics; topic; topic = topic->next) {
        lam_activity activity;
        if (topic->topic.id == message->topic.id && describe_activity(self, entry, &activity)) {
            self->cause = message->cause;
            step->action->hear(self, &activity, message);
        }
    }
}
