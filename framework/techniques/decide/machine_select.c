/* Choosing the transition that a machine takes next. Nothing here changes a state. */
#include "machine_plan.h"

typedef struct selection {
    const lami_run *run;
    lam_turn *turn;
    bool first_round;
    const lami_transitions *list; /* of the best so far */
    const lami_transition *best;
    const lam_news *news;
    uint64_t pinned; /* as it was for the best */
} selection;

/* ---- How states end ---- */

static lam_result region_result(const lam_turn *turn, const lami_region *region) {
    const lami_state *state = lami_region_current(turn, region);
    if (!state || (state->task && lami_region_place(turn, region)->result == LAM_RESULT_RUNNING)) {
        return LAM_RESULT_RUNNING;
    }
    return state->end;
}

lam_result lami_body_result(const lam_turn *turn, const lami_body *body) {
    lam_result all = body->region_count > 0 ? LAM_RESULT_SUCCEEDED : LAM_RESULT_RUNNING;
    for (uint32_t i = 0; i < body->region_count; i++) {
        const lam_result result = region_result(turn, &body->regions[i]);
        if (result == LAM_RESULT_FAILED) {
            return result;
        }
        all = result == LAM_RESULT_RUNNING ? result : all;
    }
    return all;
}

static bool task_ended_as(const lami_place *place, uint32_t results) {
    return !place->answered && place->result <= LAM_RESULT_FAILED &&
           ((results >> place->result) & 1U);
}

static bool body_ended_as(const lam_turn *turn, const lami_body *body, uint32_t results) {
    const lam_result result = lami_body_result(turn, body);
    for (uint32_t i = 0; ((results >> result) & 1U) && i < body->region_count; i++) {
        const lami_region *region = &body->regions[i];
        if (region_result(turn, region) == result && !lami_region_place(turn, region)->reported) {
            return true;
        }
    }
    return false;
}

static bool has_ended_as(const lam_turn *turn, const lami_region *region, uint32_t results) {
    const lami_state *state = lami_region_current(turn, region);
    return state && (task_ended_as(lami_region_place(turn, region), results) ||
                     body_ended_as(turn, &state->body, results));
}

/* An end is answered once, even by a transition that leaves its state where it is. */
static void answer_end(const lam_turn *turn, const lami_region *region, uint32_t results) {
    const lami_state *state = lami_region_current(turn, region);
    lami_place *place = lami_region_place(turn, region);
    if (!state) {
        return;
    }
    if (!task_ended_as(place, results)) {
        for (uint32_t i = 0; i < state->body.region_count; i++) {
            const lami_region *inner = &state->body.regions[i];
            lami_region_place(turn, inner)->reported =
                region_result(turn, inner) != LAM_RESULT_RUNNING;
        }
    } else if (state->end == LAM_RESULT_RUNNING) {
        place->result = LAM_RESULT_RUNNING;
    } else {
        place->answered = true;
    }
}

/* ---- Triggers ---- */

static bool is_due(const lami_run *run, const lami_transition *transition,
                   const lami_region *region) {
    const lami_place *place = lami_region_place(run->turn, region);
    const float after = lam_turn_value(run->turn, transition->after, 0);
    const float spread = lam_turn_value(run->turn, transition->spread, 0);
    const float seconds = after + spread * ((float)place->luck / UINT16_MAX);
    const uint32_t elapsed = run->turn->tick - place->since;
    /* Never at once, so that timers of no length cannot form an endless cycle. */
    return elapsed > 0 && elapsed >= lam_ticks_in(seconds, run->machine->tick_seconds);
}

static bool list_awaits_timer(const lami_run *run, const lami_transitions *list,
                              const lami_state *state) {
    const lami_place *place = lami_region_place(run->turn, state->region);
    const bool dwells = run->turn->tick - place->since < state->dwell;
    for (uint32_t i = 0; list->region == state->region && i < list->count; i++) {
        const lami_transition *transition = &list->items[i];
        if (task_ended_as(place, transition->results) &&
            (dwells || (transition->after && !is_due(run, transition, state->region))) &&
            lam_turn_holds(run->turn, transition->when)) {
            return true;
        }
    }
    return false;
}

bool lami_state_awaits_timer(const lami_run *run, const lami_state *state) {
    return list_awaits_timer(run, &state->transitions, state) ||
           list_awaits_timer(run, &state->region->transitions, state) ||
           list_awaits_timer(run, &run->machine->transitions, state);
}

static const lam_news *find_news(const lam_turn *turn, const lam_news *pattern) {
    for (uint32_t i = 0; i < turn->news_count; i++) {
        if (lam_news_matches(&turn->news[i], pattern)) {
            return &turn->news[i];
        }
    }
    return NULL;
}

static bool has_lasted(const lam_turn *turn, const lami_transition *transition) {
    if (transition->lasting == 0) {
        return true;
    }
    const uint32_t held = *(const uint32_t *)lam_turn_state(turn, transition->held);
    return held != 0 && turn->tick + 1 - held >= transition->lasting;
}

static bool is_in_a_source(const lam_turn *turn, const lami_transition *transition) {
    for (uint32_t i = 0; i < transition->from_count; i++) {
        if (lami_state_is_active(turn, transition->from[i])) {
            return true;
        }
    }
    return transition->from_count == 0;
}

static bool is_triggered(const lami_run *run, const lami_transitions *list,
                         const lami_transition *transition) {
    const lam_turn *turn = run->turn;
    return (!transition->results || has_ended_as(turn, list->region, transition->results)) &&
           is_in_a_source(turn, transition) && lam_turn_holds(turn, transition->when) &&
           has_lasted(turn, transition) &&
           (!transition->after || is_due(run, transition, list->region));
}

/* ---- What may hold a triggered transition back ---- */

static bool is_held(const lam_turn *turn, const lami_region *region) {
    const lami_state *state = lami_region_current(turn, region);
    if (!state) {
        return false;
    }
    if (turn->tick - lami_region_place(turn, region)->since < state->dwell ||
        (state->stay && lam_turn_holds(turn, state->stay))) {
        return true;
    }
    for (uint32_t i = 0; i < state->body.region_count; i++) {
        if (is_held(turn, &state->body.regions[i])) {
            return true;
        }
    }
    return false;
}

static bool is_cooling(const lam_turn *turn, const lami_state *target, const lami_state *entry) {
    for (const lami_state *state = target;; state = state->region->owner) {
        if (state->cooldown > 0) {
            const uint32_t left = *(const uint32_t *)lam_turn_state(turn, state->left);
            if (lami_state_is_active(turn, state) ||
                (left != 0 && turn->tick + 1 - left < state->cooldown)) {
                return true;
            }
        }
        if (state == entry) {
            return false;
        }
    }
}

/* Whether a change in the region ends the state whose transition it is. */
static bool ends_source(const lami_transitions *list, const lami_region *region) {
    return list->state && (region->subtree & list->region->bit);
}

static bool may_change(const selection *search, const lami_transitions *list,
                       const lami_transition *transition, const lami_region *region,
                       uint64_t pinned) {
    /* A region changes once a turn, except as its states end or pass the agent on. That keeps a
     * new state from being bounced by what was meant for the old one. */
    const bool follows_on =
        transition->results || (list->state && list->state->passes_on && ends_source(list, region));
    if (!follows_on && (search->run->changed & region->subtree)) {
        return false;
    }
    if (lami_transition_is_polled(transition) && (pinned & region->subtree)) {
        return false;
    }
    return transition->urgent || !is_held(search->turn, region);
}

/* Whether it waits for an interruption that still goes on. Once an ordinary transition has replaced
 * the state that interrupted, nothing may ever resume it, so it must stay within reach. */
static bool is_interrupted(const lami_run *run, const lami_state *state) {
    return lami_region_place(run->turn, state->region)->interrupts &&
           lami_state_is_waiting(run->machine, run->turn, state);
}

static bool is_open(const selection *search, const lami_transitions *list,
                    const lami_transition *transition, const lami_state *target, uint64_t pinned) {
    const lami_state *entry = lami_state_entry(search->turn, target);
    const bool is_entered =
        lami_state_is_active(search->turn, entry) || is_interrupted(search->run, entry);
    /* A condition that goes on holding would otherwise enter the state anew in each turn. */
    const bool repeats = lami_transition_is_polled(transition) && !ends_source(list, entry->region);
    if (is_entered &&
        (repeats || (transition->interrupt && !lami_state_is_active(search->turn, entry)))) {
        return false;
    }
    return may_change(search, list, transition, entry->region, pinned) &&
           !is_cooling(search->turn, target, entry);
}

static float weight_of(const selection *search, const lami_transitions *list,
                       const lami_transition *transition, uint32_t index, uint64_t pinned) {
    const lami_target *target = &transition->targets[index];
    const bool open = is_open(search, list, transition, target->state, pinned);
    const float weight = open ? lam_turn_value(search->turn, target->weight, 1) : 0;
    return weight > 0 ? weight : 0;
}

static const lami_region *resume_scope(const lami_transitions *list) {
    const bool is_the_machines = !list->state && (!list->region || !list->region->text);
    return is_the_machines ? NULL : list->region;
}

static bool leads_somewhere(const selection *search, const lami_transitions *list,
                            const lami_transition *transition, uint64_t pinned) {
    if (transition->resume) {
        const lami_region *region =
            lami_machine_resumable(search->run->machine, search->turn, resume_scope(list));
        if (region) {
            return may_change(search, list, transition, region, pinned);
        }
        if (transition->target_count == 0) {
            return list->state && is_open(search, list, transition, list->region->start, pinned);
        }
    }
    for (uint32_t i = 0; i < transition->target_count; i++) {
        if (weight_of(search, list, transition, i, pinned) > 0) {
            return true;
        }
    }
    return false;
}

/* A condition that has led the agent to a state, and still holds, keeps the conditions after it in
 * the list from leading it away: it would only lead it straight back. */
static uint64_t pins_of(const lami_run *run, const lami_transitions *list,
                        const lami_transition *transition) {
    uint64_t pins = 0;
    if (lami_transition_is_polled(transition) && !transition->resume) {
        for (uint32_t i = 0; i < transition->target_count; i++) {
            const lami_state *target = transition->targets[i].state;
            const lami_state *entry = lami_state_entry(run->turn, target);
            if (!ends_source(list, entry->region) &&
                (lami_state_is_active(run->turn, entry) || is_interrupted(run, entry))) {
                pins |= entry->region->bit;
            }
        }
    }
    return pins;
}

/* ---- The search ---- */

static void consider(selection *search, const lami_transitions *list) {
    const bool is_new = list->state && (search->run->changed & list->region->bit);
    const bool passes_on = list->state && list->state->passes_on;
    const bool polls = passes_on || (search->first_round && !is_new);
    uint64_t pinned = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const lami_transition *transition = &list->items[i];
        const lam_news *news = NULL;
        if (search->best && transition->priority <= search->best->priority) {
            return;
        }
        if (!polls && !transition->results) {
            continue;
        }
        if (transition->news.name.id != 0) {
            news = is_new ? NULL : find_news(search->turn, &transition->news);
            if (!news) {
                continue;
            }
        }
        if (!is_triggered(search->run, list, transition)) {
            continue;
        }
        const uint64_t pins = pins_of(search->run, list, transition);
        if (leads_somewhere(search, list, transition, pinned | pins)) {
            search->list = list;
            search->best = transition;
            search->news = news;
            search->pinned = pinned | pins;
            return;
        }
        pinned |= pins;
    }
}

static void consider_body(selection *search, const lami_body *body) {
    for (uint32_t i = 0; i < body->region_count; i++) {
        const lami_state *state = lami_region_current(search->turn, &body->regions[i]);
        consider(search, &body->regions[i].transitions);
        if (state) {
            consider(search, &state->transitions);
            consider_body(search, &state->body);
        }
    }
}

static const lami_state *pick_target(const selection *search) {
    const lami_transition *transition = search->best;
    if (transition->target_count == 0) {
        return search->list->state ? search->list->region->start : NULL;
    }
    if (transition->target_count == 1) {
        return transition->targets[0].state;
    }
    double total = 0;
    for (uint32_t i = 0; i < transition->target_count; i++) {
        total += (double)weight_of(search, search->list, transition, i, search->pinned);
    }
    double rest = total * (double)lam_random_unit(lam_turn_random(search->turn));
    const lami_state *picked = NULL;
    for (uint32_t i = 0; i < transition->target_count && rest >= 0; i++) {
        const float weight = weight_of(search, search->list, transition, i, search->pinned);
        picked = weight > 0 ? transition->targets[i].state : picked;
        rest -= (double)weight;
    }
    return picked;
}

bool lami_machine_select(lami_run *run, bool first_round, lami_change *change) {
    selection search = {run, run->turn, first_round};
    consider(&search, &run->machine->transitions);
    consider_body(&search, &run->machine->body);
    if (!search.best) {
        return false;
    }
    *change = (lami_change){.target = pick_target(&search),
                            .interrupt = search.best->interrupt,
                            .resume = search.best->resume,
                            .scope = resume_scope(search.list),
                            .transition = search.best,
                            .news = search.news};
    if (search.best->results) {
        answer_end(run->turn, search.list->region, search.best->results);
    }
    return true;
}
