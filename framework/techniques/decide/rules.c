/* Running rules: look at them all, fire the foremost that is ready, and look again. */
#include "rules_plan.h"

#include <string.h>

/* What one turn's chain has done with a rule. */
typedef struct rule_visit {
    uint32_t next_news; /* the first that it has not fired on */
    uint32_t firings;
} rule_visit;

typedef struct chain {
    lam_turn *turn;
    const rules_plan *plan;
    rule_visit *visits;
} chain;

static rule_record *record_of(const lam_turn *turn, const rule *one) {
    return lam_turn_state(turn, one->record);
}

static bool is_enabled(const lam_turn *turn, const rule *one) {
    const uint8_t setting = record_of(turn, one)->setting;
    return setting == SWITCH_UNTOUCHED ? !one->disabled : setting == SWITCH_ON;
}

static void clear_flags(rule_record *record, unsigned flags) {
    record->flags = (uint8_t)(record->flags & ~flags);
}

/* ---- Timers and tasks ---- */

static void switch_timer(const lam_turn *turn, const rule_timer *timer, rule_switch setting) {
    *(timer_record *)lam_turn_state(turn, timer->record) =
        (timer_record){turn->tick, (uint8_t)setting};
}

static bool has_run_out(lam_turn *turn, const rules_plan *plan, const rule_timer *timer) {
    const timer_record *record = lam_turn_state(turn, timer->record);
    const uint32_t ticks = turn->tick - record->began;
    return record->setting == SWITCH_ON && ticks > 0 && !timer->seconds.endless &&
           ticks >= lam_ticks_in(lami_quantity_value(turn, &timer->seconds), plan->tick_seconds);
}

static void halt(lam_turn *turn, const rule *one, lam_result why) {
    clear_flags(record_of(turn, one), RULE_ACTING);
    lam_task_halt(one->task, turn, why);
}

static void act(lam_turn *turn, const rule *one) {
    if (one->task && !turn->failed && lam_turn_holds(turn, one->as_long_as) &&
        lam_strand_run(turn, one->strand, one->task) == LAM_RESULT_RUNNING) {
        record_of(turn, one)->flags |= RULE_ACTING;
    } else {
        halt(turn, one, LAM_RESULT_ABANDONED);
    }
}

/* ---- Matching ---- */

/* Brings the rule's record up to date with the facts. */
static void look_at(const chain *run, const rule *one, uint32_t stamp) {
    lam_turn *turn = run->turn;
    rule_record *record = record_of(turn, one);
    if (record->flags & RULE_ACTING && !lam_turn_holds(turn, one->as_long_as)) {
        halt(turn, one, LAM_RESULT_ABANDONED);
    }
    if (!is_enabled(turn, one) || !lam_turn_holds(turn, one->when) ||
        (one->after && !has_run_out(turn, run->plan, one->after))) {
        clear_flags(record, RULE_HOLDS | RULE_SPENT);
    } else if (!(record->flags & RULE_HOLDS)) {
        record->flags |= RULE_HOLDS;
        record->held_since = turn->tick;
        record->stamp = run->plan->resolve == LAM_RESOLVE_RECENT ? stamp : record->stamp;
    }
}

static const lam_news *waiting_news(const lam_turn *turn, const rule *one, rule_visit *visit) {
    for (; one->on.name.id != 0 && visit->next_news < turn->news_count; visit->next_news++) {
        if (lam_news_matches(&turn->news[visit->next_news], &one->on)) {
            return &turn->news[visit->next_news];
        }
    }
    return NULL;
}

static bool is_ready(const lam_turn *turn, const rule *one, rule_visit *visit) {
    const rule_record *record = record_of(turn, one);
    if ((record->flags & (RULE_HOLDS | RULE_ACTING)) != RULE_HOLDS ||
        turn->tick - record->held_since < one->held_for ||
        (record->flags & RULE_FIRED && turn->tick - record->fired_at < one->cooldown) ||
        (one->fires == LAM_FIRES_TURN && visit->firings > 0)) {
        return false;
    }
    if (one->on.name.id != 0) {
        return waiting_news(turn, one, visit) != NULL;
    }
    return one->fires != LAM_FIRES_RISE || !(record->flags & RULE_SPENT);
}

/* Among equal priorities, the highest goes first. Ages stay right when the stamps wrap round. */
static uint32_t standing_of(const chain *run, const rule *one, uint32_t stamp) {
    const rule_record *record = record_of(run->turn, one);
    switch (run->plan->resolve) {
    case LAM_RESOLVE_SPECIFIC:
        return one->specificity;
    case LAM_RESOLVE_RECENT:
        return UINT32_MAX - (one->on.name.id != 0 ? 0 : stamp - record->stamp);
    case LAM_RESOLVE_ROTATE:
        return record->flags & RULE_FIRED ? stamp - record->stamp : UINT32_MAX;
    case LAM_RESOLVE_RANDOM:
        return lam_random_next(lam_turn_random(run->turn));
    default:
        return 0;
    }
}

static const rule *foremost(const chain *run, uint32_t stamp) {
    const rule *best = NULL;
    uint32_t highest = 0;
    for (uint32_t i = 0; i < run->plan->rule_count; i++) {
        const rule *one = &run->plan->rules[i];
        look_at(run, one, stamp);
        if ((best && one->priority < best->priority) ||
            !is_ready(run->turn, one, &run->visits[i])) {
            continue;
        }
        const uint32_t standing = standing_of(run, one, stamp);
        if (!best || one->priority > best->priority || standing > highest) {
            best = one;
            highest = standing;
        }
    }
    return best;
}

/* ---- Firing ---- */

static void throw_switches(lam_turn *turn, const rules_plan *plan, const rule *one) {
    for (uint32_t i = 0; i < one->stop.count; i++) {
        switch_timer(turn, &plan->timers[one->stop.items[i]], SWITCH_OFF);
    }
    for (uint32_t i = 0; i < one->start.count; i++) {
        switch_timer(turn, &plan->timers[one->start.items[i]], SWITCH_ON);
    }
    for (uint32_t i = 0; i < one->disable.count; i++) {
        const rule *other = &plan->rules[one->disable.items[i]];
        record_of(turn, other)->setting = SWITCH_OFF;
        halt(turn, other, LAM_RESULT_PREEMPTED);
    }
    for (uint32_t i = 0; i < one->enable.count; i++) {
        record_of(turn, &plan->rules[one->enable.items[i]])->setting = SWITCH_ON;
    }
}

static void fire(const chain *run, const rule *one, uint32_t stamp) {
    lam_turn *turn = run->turn;
    rule_record *record = record_of(turn, one);
    rule_visit *visit = &run->visits[one - run->plan->rules];
    const lam_news *news = waiting_news(turn, one, visit);
    if (news || !(record->flags & RULE_SPENT)) {
        lam_strand_choose(turn, one->strand, &(lam_choice){"fired", one->name, one->when, news});
    }
    visit->next_news += news != NULL;
    visit->firings++;
    record->flags |= RULE_SPENT | RULE_FIRED;
    record->fired_at = turn->tick;
    record->stamp = run->plan->resolve == LAM_RESOLVE_ROTATE ? stamp : record->stamp;
    record->setting = one->fires == LAM_FIRES_ONCE ? (uint8_t)SWITCH_OFF : record->setting;
    lam_strand_run(turn, one->strand, one->set);
    throw_switches(turn, run->plan, one);
    act(turn, one);
}

/* Rules that only led up to the loop fired once or so, and are left out. */
static void fail_as_endless(const chain *run) {
    const uint32_t most_named = 6;
    uint32_t most = 0;
    for (uint32_t i = 0; i < run->plan->rule_count; i++) {
        most = run->visits[i].firings > most ? run->visits[i].firings : most;
    }
    lam_error names = {0};
    uint32_t named = 0;
    for (uint32_t i = 0; i < run->plan->rule_count && named <= most_named; i++) {
        if (run->visits[i].firings > most / 8) {
            const bool fits = named++ < most_named;
            lam_error_set(&names, LAM_OK, "%s%s%s", names.message, named > 1 ? ", " : "",
                          fits ? run->plan->rules[i].name : "...");
        }
    }
    lam_turn_fail(run->turn,
                  "an endless chain: rules fired %d times in one turn. Give one a 'cooldown' or "
                  "'fires: turn', or mend a condition, among: %s",
                  LAM_MAX_FIRINGS, names.message);
}

/* Returns whether it went on until no rule was ready. */
static bool run_chain(const chain *run) {
    lam_turn *turn = run->turn;
    const rules_plan *plan = run->plan;
    uint32_t *stamps = lam_turn_state(turn, plan->stamps);
    uint32_t unprompted = 0;
    for (uint32_t firings = 0; !turn->failed; firings++) {
        const rule *next = foremost(run, ++*stamps);
        if (!next || turn->failed || (plan->limit > 0 && firings == plan->limit)) {
            return !next;
        }
        unprompted += next->on.name.id == 0;
        if (unprompted > LAM_MAX_FIRINGS) {
            fail_as_endless(run);
        } else {
            fire(run, next, *stamps);
        }
    }
    return false;
}

static bool is_acting(const lam_turn *turn, const rule *one) {
    return record_of(turn, one)->flags & RULE_ACTING;
}

static lam_result update(lam_turn *turn, const void *memory) {
    const rules_plan *plan = memory;
    for (uint32_t i = 0; i < plan->timer_count; i++) {
        const timer_record *record = lam_turn_state(turn, plan->timers[i].record);
        if (plan->timers[i].running && record->setting == SWITCH_UNTOUCHED) {
            switch_timer(turn, &plan->timers[i], SWITCH_ON);
        }
    }
    for (uint32_t i = 0; i < plan->rule_count; i++) {
        if (is_acting(turn, &plan->rules[i])) {
            act(turn, &plan->rules[i]);
        }
    }
    rule_visit visits[LAM_MAX_RULES];
    memset(visits, 0, plan->rule_count * sizeof *visits);
    bool is_done = run_chain(&(chain){turn, plan, visits}) && plan->once;
    for (uint32_t i = 0; is_done && i < plan->rule_count; i++) {
        is_done = !is_acting(turn, &plan->rules[i]);
    }
    return turn->failed ? LAM_RESULT_FAILED : is_done ? LAM_RESULT_SUCCEEDED : LAM_RESULT_RUNNING;
}

/* Switches, cooldowns and timers stay, but conditions count as new when it starts again. */
static void stop(lam_turn *turn, const void *memory, lam_result result) {
    const rules_plan *plan = memory;
    for (uint32_t i = plan->rule_count; i-- > 0;) {
        halt(turn, &plan->rules[i], result > LAM_RESULT_FAILED ? result : LAM_RESULT_ABANDONED);
        clear_flags(record_of(turn, &plan->rules[i]), RULE_HOLDS | RULE_SPENT);
    }
}

static void describe(const lam_turn *turn, const void *memory, lam_writer *text) {
    const rules_plan *plan = memory;
    uint32_t enabled = 0;
    for (uint32_t i = 0; i < plan->rule_count; i++) {
        enabled += is_enabled(turn, &plan->rules[i]);
    }
    lam_write_text(text, "%u of %u enabled", enabled, plan->rule_count);
    for (uint32_t i = 0; i < plan->rule_count; i++) {
        const rule *one = &plan->rules[i];
        if (record_of(turn, one)->flags & (RULE_ACTING | RULE_SPENT)) {
            lam_write_text(text, ", %s %s", one->name, is_acting(turn, one) ? "acts" : "has fired");
        }
    }
}

void lami_rule_probe(lam_turn *turn, const void *memory, const void *item, lam_part_info *info) {
    const rules_plan *plan = memory;
    const rule *one = item;
    const rule_record *record = record_of(turn, one);
    const uint32_t since = turn->tick - record->fired_at;
    info->choice = true;
    info->condition = one->when;
    if (is_acting(turn, one)) {
        info->status = LAM_PART_RUNNING;
        info->seconds = (float)since * plan->tick_seconds;
    } else if (!is_enabled(turn, one)) {
        info->status = LAM_PART_BARRED;
        lam_part_note(info, "disabled");
    } else if (record->flags & RULE_FIRED && since < one->cooldown) {
        info->status = LAM_PART_BARRED;
        info->seconds = (float)(one->cooldown - since) * plan->tick_seconds;
        lam_part_note(info, "cooling down");
    } else if (record->flags & RULE_HOLDS && turn->tick - record->held_since < one->held_for) {
        info->status = LAM_PART_BARRED;
        info->seconds =
            (float)(one->held_for - (turn->tick - record->held_since)) * plan->tick_seconds;
        lam_part_note(info, "must hold");
    } else if (record->flags & RULE_FIRED) {
        lam_part_note(info, "fired %.1f s ago", (double)((float)since * plan->tick_seconds));
    }
}

void lami_rule_timer_probe(lam_turn *turn, const void *memory, const void *item,
                           lam_part_info *info) {
    const rules_plan *plan = memory;
    const rule_timer *timer = item;
    const timer_record *record = lam_turn_state(turn, timer->record);
    if (has_run_out(turn, plan, timer)) {
        lam_part_note(info, "has run out");
    } else if (record->setting == SWITCH_ON) {
        info->status = LAM_PART_RUNNING;
        info->seconds = (float)(turn->tick - record->began) * plan->tick_seconds;
    } else {
        lam_part_note(info, "stopped");
    }
}

lam_task_def lam_rules_use(const lam_rules_def *def) {
    static const lam_task_kind kind = {
        "rules",          &lami_rules_form, sizeof(rules_plan),  lami_rules_compile,
        .update = update, .stop = stop,     .describe = describe};
    return (lam_task_def){&kind, def};
}
