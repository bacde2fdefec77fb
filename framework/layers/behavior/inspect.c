/* Says why each entry runs or does not. It is worked out when asked, so an update pays nothing. */
#include "stack.h"

#include <string.h>

static const lam_color label_color = {255, 226, 130, 255};
static const lam_color target_color = {255, 226, 130, 110};

static const entry_state *state_in(const lam_view *view, const entry_plan *entry) {
    return (const void *)(view->state + entry->state.offset);
}

/* The entry that has any of these channels, or NULL. */
static const entry_plan *find_winner(const lam_view *view, uint32_t channels) {
    const stack_plan *stack = view->plan;
    const channel_winners *winners = (const void *)(view->facts + stack->winners.slot.offset);
    for (uint32_t i = 0; i < stack->entry_count; i++) {
        for (uint32_t j = 0; j < CHANNEL_COUNT; j++) {
            if (channels >> j & 1U && lam_name_equal(winners->names[j], stack->entries[i].name)) {
                return &stack->entries[i];
            }
        }
    }
    return NULL;
}

const char *lam_behavior_winner(const lam_world *world, lam_agent agent, lam_channel channel) {
    lam_view view;
    if (!lam_agent_view(world, agent, lam_behavior_layer(), &view) || !view.running) {
        return "";
    }
    const entry_plan *winner = find_winner(&view, channel);
    return winner ? winner->text : "";
}

static bool is_silenced(const lam_view *view, const entry_plan *entry, uint32_t channel) {
    lam_source_info source;
    for (uint32_t i = 0;
         entry->channel_sources[channel].id != 0 &&
         lam_signal_inspect(view->world, view->agent, channel_signal(channel), i, &source);
         i++) {
        if (strcmp(source.name, entry->text) == 0) {
            return source.standing == LAM_STANDING_INHIBITED;
        }
    }
    return false;
}

/* For an entry that has all it needs of the world: what else stands in its way. */
static lam_entry_status find_obstacle(const lam_view *view, const entry_plan *entry,
                                      lam_entry_info *info) {
    const uint32_t tick = lam_world_tick(view->world);
    const float tick_seconds = lam_world_tick_seconds(view->world);
    uint32_t open = entry->channels;
    uint32_t taken = 0;
    for (uint32_t i = 0; i < CHANNEL_COUNT; i++) {
        const entry_plan *winner = find_winner(view, 1U << i);
        const bool is_kept = winner && !entry->urgent && !inhibits(entry, winner) &&
                             is_committed(winner, view->facts, view->state);
        taken |= winner && (winner < entry || is_kept) ? 1U << i : 0;
        open &= is_silenced(view, entry, i) ? ~(1U << i) : ALL_CHANNELS;
    }
    const entry_plan *inhibitor = find_inhibitor(entry, view->state, tick);
    if (inhibitor || !can_run_with(entry, open)) {
        info->by = inhibitor ? inhibitor->text : "";
        return LAM_ENTRY_INHIBITED;
    }
    const entry_state *state = state_in(view, entry);
    if (tick < state->ready_at) {
        info->seconds = (float)(state->ready_at - tick) * tick_seconds;
        return LAM_ENTRY_COOLING;
    }
    if (can_run_with(entry, open & ~taken)) {
        return LAM_ENTRY_READY;
    }
    const entry_plan *winner =
        find_winner(view, taken & (taken & entry->needs ? entry->needs : open));
    info->by = winner ? winner->text : "";
    return LAM_ENTRY_SUPPRESSED;
}

static lam_entry_status find_status(const lam_view *view, const entry_plan *entry,
                                    lam_entry_info *info) {
    const entry_state *state = state_in(view, entry);
    const uint32_t tick = lam_world_tick(view->world);
    const bool requested = is_requested(entry, view->state);
    const bool holds = !entry->when || lam_expression_holds(entry->when, view->facts);
    lam_target target;
    if (!view->running) {
        return LAM_ENTRY_OFF;
    }
    if (state->phase == PHASE_RUNNING) {
        const bool may_hold = entry->hold > 0 || is_committed(entry, view->facts, view->state);
        return (requested && holds) || !may_hold ? LAM_ENTRY_RUNNING : LAM_ENTRY_HOLDING;
    }
    if (!(requested && holds) && !(state->phase == PHASE_PAUSED && tick < state->held_until)) {
        return requested ? LAM_ENTRY_CONDITION_FALSE : LAM_ENTRY_UNREQUESTED;
    }
    if (!find_target(current_step(entry, state), view->facts, view->state, &target)) {
        return LAM_ENTRY_NO_TARGET;
    }
    return state->phase == PHASE_DONE ? LAM_ENTRY_DONE : find_obstacle(view, entry, info);
}

bool lam_behavior_inspect(const lam_world *world, lam_agent agent, uint32_t index,
                          lam_entry_info *info) {
    lam_view view;
    if (!info || !lam_agent_view(world, agent, lam_behavior_layer(), &view)) {
        return false;
    }
    const stack_plan *stack = view.plan;
    if (index >= stack->entry_count) {
        return false;
    }
    const entry_plan *entry = &stack->entries[index];
    const entry_state *state = state_in(&view, entry);
    const step_plan *step = current_step(entry, state);
    *info = (lam_entry_info){
        .name = entry->text,
        .when = entry->when ? lam_expression_text(entry->when) : "",
        .action = step->action_name,
        .step = (uint32_t)(step - entry->steps),
        .priority = entry->priority,
        .channels = entry->channels,
        .by = "",
        .seconds = (float)state->ticks * lam_world_tick_seconds(world),
        .result =
            state->result <= LAM_RESULT_ABANDONED ? (lam_result)state->result : LAM_RESULT_RUNNING,
        .cause = lam_view_recall(&view, entry->cause),
        .condition = entry->when,
        .target = lam_world_name_text(world, step->target_name),
    };
    info->status = find_status(&view, entry, info);
    return true;
}

lam_entry_work lam_behavior_work(const lam_world *world, lam_agent agent, uint32_t index) {
    lam_view view;
    if (!lam_agent_view(world, agent, lam_behavior_layer(), &view) ||
        index >= ((const stack_plan *)view.plan)->entry_count) {
        return (lam_entry_work){0};
    }
    const entry_plan *entry = &((const stack_plan *)view.plan)->entries[index];
    const step_plan *step = current_step(entry, state_in(&view, entry));
    lam_entry_work work = {step->action, step->plan,
                           step->action->state ? view.state + step->state.offset : NULL,
                           .step_count = entry->step_count};
    find_target(step, view.facts, view.state, &work.target);
    return work;
}

const char *lam_entry_status_text(lam_entry_status status) {
    static const char *const texts[] = {
        [LAM_ENTRY_RUNNING] = "running",
        [LAM_ENTRY_HOLDING] = "holding",
        [LAM_ENTRY_OFF] = "layer off",
        [LAM_ENTRY_UNREQUESTED] = "not requested",
        [LAM_ENTRY_CONDITION_FALSE] = "condition false",
        [LAM_ENTRY_NO_TARGET] = "no target",
        [LAM_ENTRY_DONE] = "done",
        [LAM_ENTRY_INHIBITED] = "inhibited",
        [LAM_ENTRY_COOLING] = "cooling down",
        [LAM_ENTRY_SUPPRESSED] = "suppressed",
        [LAM_ENTRY_READY] = "ready",
    };
    return (uint32_t)status < LAM_COUNT(texts) ? texts[status] : "unknown status";
}

void lami_stack_draw(const lam_view *view, const lam_draw *draw) {
    const stack_plan *stack = view->plan;
    if (!lam_agent_body(view->world, view->agent)) {
        return;
    }
    const lam_vec2 position = view->body->position;
    lam_error label = {LAM_OK, ""};
    for (uint32_t i = 0; i < stack->entry_count; i++) {
        const entry_plan *entry = &stack->entries[i];
        const entry_state *state = state_in(view, entry);
        if (state->phase != PHASE_RUNNING && state->phase != PHASE_JUST_ENDED) {
            continue;
        }
        lam_error_set(&label, LAM_OK, "%s%s%s", label.message, label.message[0] ? " + " : "",
                      entry->text);
        const step_plan *step = current_step(entry, state);
        lam_target target;
        if (find_target(step, view->facts, view->state, &target) && target.known) {
            const lam_vec2 offset =
                lam_plane_offset(lam_world_plane(view->world), position, target.position);
            lam_draw_line(draw, position, lam_vec2_add(position, offset), target_color);
        }
        if (step->action->draw && state->phase == PHASE_RUNNING) {
            const void *own = step->action->state ? view->state + step->state.offset : NULL;
            step->action->draw(view, step->plan, own, draw);
        }
    }
    if (label.message[0]) {
        const lam_vec2 beside = {position.x + 1.5f * view->body->radius, position.y};
        lam_draw_text(draw, beside, label_color, "%s", label.message);
    }
}
