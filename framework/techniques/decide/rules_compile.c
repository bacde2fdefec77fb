/* Reading and compiling rules. */
#include "rules_plan.h"

#include <string.h>

/* ---- Forms ---- */

static const lam_setting rule_settings[] = {
    {LAM_SETTING(lam_rule_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_rule_def, when, LAM_SET_TEXT)},
    {LAM_SETTING_TASK("do", lam_rule_def, task)},
    {LAM_SETTING_LIST("set", lam_rule_def, assignments, assignment_count, LAM_SET_STRUCT),
     .form_of = lam_assignment_form},
    {LAM_SETTING(lam_rule_def, on, LAM_SET_TEXT)},
    {LAM_SETTING(lam_rule_def, after, LAM_SET_TEXT)},
    {LAM_SETTING_AS("for", lam_rule_def, held_for, LAM_SET_NUMBER)},
    {LAM_SETTING_AS("while", lam_rule_def, as_long_as, LAM_SET_TEXT)},
    {LAM_SETTING(lam_rule_def, fires, LAM_SET_CHOICE), .choices = "rise once turn loop"},
    {LAM_SETTING(lam_rule_def, priority, LAM_SET_INT), .least = LAM_NO_LEAST},
    {LAM_SETTING(lam_rule_def, cooldown, LAM_SET_NUMBER)},
    {LAM_SETTING(lam_rule_def, disabled, LAM_SET_BOOL)},
    {LAM_SETTING(lam_rule_def, stop, LAM_SET_NAMES)},
    {LAM_SETTING(lam_rule_def, start, LAM_SET_NAMES)},
    {LAM_SETTING(lam_rule_def, disable, LAM_SET_NAMES)},
    {LAM_SETTING(lam_rule_def, enable, LAM_SET_NAMES)},
};

static const lam_form rule_form = {LAM_FORM("rule", lam_rule_def, rule_settings), .key = "name"};

static const lam_setting timer_settings[] = {
    {LAM_SETTING(lam_rule_timer_def, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_rule_timer_def, seconds, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(lam_rule_timer_def, running, LAM_SET_BOOL)},
};

static const lam_form timer_form = {LAM_FORM("timer", lam_rule_timer_def, timer_settings),
                                    .main = "seconds", .key = "name"};

static const lam_setting rules_settings[] = {
    {LAM_SETTING_LIST("rules", lam_rules_def, rules, rule_count, LAM_SET_STRUCT), .required = true,
     .form = &rule_form},
    {LAM_SETTING_LIST("timers", lam_rules_def, timers, timer_count, LAM_SET_STRUCT),
     .form = &timer_form},
    {LAM_SETTING(lam_rules_def, resolve, LAM_SET_CHOICE),
     .choices = "order specific recent rotate random"},
    {LAM_SETTING(lam_rules_def, limit, LAM_SET_COUNT), .most = LAM_MAX_FIRINGS,
     .has_default = true},
    {LAM_SETTING(lam_rules_def, once, LAM_SET_BOOL)},
};

/* Most techniques hold their settings within, so say where these go. */
static void read_rules(lam_draft *draft, const lam_value *value, void *target) {
    const lam_value *list = lam_value_find(value, "rules");
    const lam_value *inner = lam_value_find(list, "rules");
    inner = inner ? inner : lam_value_find(list, "timers");
    for (uint32_t i = 0; !inner && list && list->kind == LAM_VALUE_MAP && i < list->count; i++) {
        const lam_value *item = &list->items[i];
        const bool is_setting = lam_form_find(&lami_rules_form, item->key, NULL) != NULL;
        inner = is_setting && item->kind == LAM_VALUE_SCALAR ? item : NULL;
    }
    if (inner) {
        lam_draft_fault_at(draft, inner->key_place, LAM_INVALID,
                           "'%s' is within 'rules', which holds only the rules; 'timers', "
                           "'resolve', 'limit' and 'once' go beside it",
                           inner->key);
    } else {
        lam_form_read_parts(draft, value, &(lam_form_part){&lami_rules_form, target}, 1);
    }
}

const lam_form lami_rules_form = {LAM_FORM("rules", lam_rules_def, rules_settings), .main = "rules",
                                  .read = read_rules};

/* ---- Compiling ---- */

static const lam_field rule_fields[] = {
    LAM_FIELD(rule_record, held_since, LAM_UINT32), LAM_FIELD(rule_record, fired_at, LAM_UINT32),
    LAM_FIELD(rule_record, stamp, LAM_UINT32),      LAM_FIELD(rule_record, flags, LAM_UINT8),
    LAM_FIELD(rule_record, setting, LAM_UINT8),
};
static const lam_table rule_table = LAM_TABLE(rule_record, rule_fields);

static const lam_field timer_fields[] = {
    LAM_FIELD(timer_record, began, LAM_UINT32),
    LAM_FIELD(timer_record, setting, LAM_UINT8),
};
static const lam_table timer_table = LAM_TABLE(timer_record, timer_fields);

/* The rules or the timers, as things that a rule can name. */
typedef struct roster {
    const char *noun;
    const void *defs;
    uint32_t count;
    size_t size;
    uint32_t parts[LAM_MAX_RULES];
    bool is_switched_on[LAM_MAX_RULES]; /* by some rule */
} roster;

typedef struct rules_compiler {
    lam_compiler *compiler;
    rules_plan *plan;
    roster rules;
    roster timers;
} rules_compiler;

static uint32_t find_in(lam_compiler *compiler, const roster *among, const char *name) {
    return lam_compiler_index(compiler, among->noun, name, among->defs, among->count, among->size);
}

/* A word is only a copy, so one that is unknown is given its list's place for the fault. */
static uint32_t find_word(lam_compiler *compiler, const roster *among, const char *list,
                          const char *word) {
    for (uint32_t i = 0; i < among->count; i++) {
        const void *def = (const uint8_t *)among->defs + i * among->size;
        if (strcmp(*(const char *const *)def, word) == 0) {
            return i;
        }
    }
    lam_draft *draft = lam_compiler_draft(compiler);
    const char *placed = lam_draft_copy(draft, word, strlen(word));
    if (placed) {
        lam_draft_mark(draft, placed, 1, lam_draft_place(draft, list));
    }
    return find_in(compiler, among, placed);
}

static rule_targets compile_targets(lam_compiler *compiler, const roster *among, const char *list) {
    rule_targets targets = {0};
    lam_word word;
    uint32_t count = 0;
    for (const char *rest = list; count <= LAM_MAX_RULES && lam_word_next(&rest, &word);) {
        count++;
    }
    if (count == 0 ||
        !lam_compiler_list(compiler, "the number of names", list, count, LAM_MAX_RULES)) {
        return targets;
    }
    targets.items = lam_compiler_allocate(compiler, count, sizeof *targets.items);
    for (const char *rest = list; targets.items && lam_word_next(&rest, &word);) {
        const uint32_t index = find_word(compiler, among, list, word.text);
        if (index == among->count) {
            break;
        }
        targets.items[targets.count++] = (uint16_t)index;
    }
    return targets;
}

static void compile_condition(rules_compiler *whole, const lam_rule_def *def, rule *made) {
    lam_compiler *compiler = whole->compiler;
    made->when = lam_compiler_expression(compiler, def->when);
    if (made->when) {
        lam_expression_inputs(made->when, &made->specificity);
    }
    made->specificity += (def->on ? 1U : 0U) + (def->after ? 1U : 0U);
    if (def->on) {
        made->on = lam_compiler_news(compiler, def->on);
    }
    const uint32_t timer = def->after ? find_in(compiler, &whole->timers, def->after) : UINT32_MAX;
    made->after = timer < whole->timers.count ? &whole->plan->timers[timer] : NULL;
    made->held_for = lam_compiler_ticks(compiler, "for", &def->held_for);
    made->cooldown = lam_compiler_ticks(compiler, "cooldown", &def->cooldown);
    lami_caption_add(compiler, "on", def->on);
    lami_caption_add(compiler, "when", def->when);
    if (made->held_for > 0) {
        lam_compiler_caption(compiler, "for %g s", (double)def->held_for);
    }
}

static void check_rule(lam_compiler *compiler, const lam_rule_def *def) {
    const bool acts = lam_task_is_given(&def->task);
    if ((uint32_t)def->fires > LAM_FIRES_LOOP) {
        lam_compiler_fault(compiler, &def->fires, LAM_INVALID, "'fires' is no lam_firing");
    } else if (def->on && def->fires == LAM_FIRES_LOOP) {
        lam_compiler_fault(compiler, &def->fires, LAM_INVALID,
                           "a rule with 'on' fires for each event, so it cannot loop");
    }
    if (def->as_long_as && !acts) {
        lam_compiler_fault(compiler, def->as_long_as, LAM_INVALID,
                           "'while' says how long a task runs, so it needs 'do'");
    }
    if (!acts && def->assignment_count == 0 && !def->stop && !def->start && !def->disable &&
        !def->enable) {
        lam_compiler_fault(compiler, def->name, LAM_SUSPECT, "rule '%s' does nothing", def->name);
    }
}

static void compile_rule(rules_compiler *whole, const lam_rule_def *def, rule *made) {
    lam_compiler *compiler = whole->compiler;
    check_rule(compiler, def);
    *made = (rule){lam_compiler_text(compiler, def->name), .fires = def->fires,
                   .priority = def->priority, .disabled = def->disabled};
    made->record = lam_compiler_state(compiler, "record", &rule_table, 1);
    made->strand = lam_compiler_strand(compiler);
    compile_condition(whole, def, made);
    made->as_long_as = lam_compiler_expression(compiler, def->as_long_as);
    made->stop = compile_targets(compiler, &whole->timers, def->stop);
    made->start = compile_targets(compiler, &whole->timers, def->start);
    made->disable = compile_targets(compiler, &whole->rules, def->disable);
    made->enable = compile_targets(compiler, &whole->rules, def->enable);
    if (def->assignment_count > 0) {
        const lam_set_def assignments = {def->assignments, def->assignment_count};
        const lam_task_def set = lam_set_use(&assignments);
        made->set = lam_compiler_task(compiler, &set);
    }
    made->task = lam_compiler_task(compiler, &def->task);
}

static void compile_timer(lam_compiler *compiler, const lam_rule_timer_def *def, rule_timer *made) {
    if (!def->seconds) {
        lam_compiler_fault(compiler, def, LAM_INVALID, "a timer needs its 'seconds'");
        return;
    }
    made->seconds = lami_quantity_seconds(compiler, "seconds", def->seconds);
    made->running = def->running;
    made->record = lam_compiler_state(compiler, "record", &timer_table, 1);
    lam_compiler_caption(compiler, "%s s", def->seconds);
}

static void link_targets(lam_compiler *compiler, uint32_t part, rule_targets targets, roster *among,
                         const char *verb, bool switches_on) {
    for (uint32_t i = 0; i < targets.count; i++) {
        lam_compiler_link(compiler, part, among->parts[targets.items[i]], "%s", verb);
        among->is_switched_on[targets.items[i]] |= switches_on;
    }
}

static void link_rules(rules_compiler *whole, const lam_rules_def *def) {
    lam_compiler *compiler = whole->compiler;
    for (uint32_t i = 0; i < def->rule_count; i++) {
        const rule *one = &whole->plan->rules[i];
        const uint32_t part = whole->rules.parts[i];
        link_targets(compiler, part, one->stop, &whole->timers, "stops", false);
        link_targets(compiler, part, one->start, &whole->timers, "starts", true);
        link_targets(compiler, part, one->disable, &whole->rules, "disables", false);
        link_targets(compiler, part, one->enable, &whole->rules, "enables", true);
        if (one->after) {
            lam_compiler_link(compiler, whole->timers.parts[one->after - whole->plan->timers], part,
                              "runs out");
        }
    }
    for (uint32_t i = 0; i < def->rule_count; i++) {
        if (def->rules[i].disabled && !whole->rules.is_switched_on[i]) {
            lam_compiler_fault(compiler, def->rules[i].name, LAM_SUSPECT,
                               "rule '%s' is disabled, and no rule enables it", def->rules[i].name);
        }
    }
    for (uint32_t i = 0; i < def->timer_count; i++) {
        if (!def->timers[i].running && !whole->timers.is_switched_on[i]) {
            lam_compiler_fault(compiler, def->timers[i].name, LAM_SUSPECT,
                               "timer '%s' is not 'running', and no rule starts it",
                               def->timers[i].name);
        }
    }
}

static bool check_whole(lam_compiler *compiler, const lam_rules_def *def) {
    if ((uint32_t)def->resolve > LAM_RESOLVE_RANDOM) {
        lam_compiler_fault(compiler, &def->resolve, LAM_INVALID,
                           "'resolve' is no lam_rule_resolution");
    }
    if (def->limit > LAM_MAX_FIRINGS) {
        lam_compiler_fault(compiler, &def->limit, LAM_LIMIT, "'limit' is %u, but the most is %d",
                           def->limit, LAM_MAX_FIRINGS);
    }
    if (def->rule_count == 0) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "there are no 'rules'");
        return false;
    }
    return lam_compiler_list(compiler, "the number of rules", def->rules, def->rule_count,
                             LAM_MAX_RULES) &&
           lam_compiler_list(compiler, "the number of timers", def->timers, def->timer_count,
                             LAM_MAX_RULE_TIMERS) &&
           lam_compiler_unique(compiler, "rule", def->rules, def->rule_count, sizeof *def->rules) &&
           lam_compiler_unique(compiler, "timer", def->timers, def->timer_count,
                               sizeof *def->timers);
}

void lami_rules_compile(lam_compiler *compiler, const void *settings, void *memory) {
    const lam_rules_def *def = settings;
    rules_plan *plan = memory;
    if (!check_whole(compiler, def)) {
        return;
    }
    *plan = (rules_plan){.rule_count = def->rule_count,
                         .timer_count = def->timer_count,
                         .resolve = def->resolve,
                         .limit = def->limit,
                         .tick_seconds = lam_compiler_tick_seconds(compiler),
                         .once = def->once};
    plan->stamps = lam_compiler_state(compiler, "stamps", lam_type_table(LAM_UINT32), 1);
    plan->rules = lam_compiler_allocate(compiler, def->rule_count, sizeof *plan->rules);
    plan->timers = lam_compiler_allocate(compiler, def->timer_count, sizeof *plan->timers);
    if (!plan->rules || !plan->timers) {
        return;
    }
    lam_compiler_enclose(compiler);
    rules_compiler whole = {compiler,
                            plan,
                            {"rule", def->rules, def->rule_count, sizeof *def->rules},
                            {"timer", def->timers, def->timer_count, sizeof *def->timers}};
    for (uint32_t i = 0; i < def->timer_count; i++) {
        const lam_rule_timer_def *given = &def->timers[i];
        whole.timers.parts[i] = lam_compiler_enter(compiler, "timer", given->name, given);
        if (whole.timers.parts[i]) {
            lam_compiler_probe(compiler, lami_rule_timer_probe, &plan->timers[i]);
            compile_timer(compiler, given, &plan->timers[i]);
        }
        lam_compiler_leave(compiler);
    }
    for (uint32_t i = 0; i < def->rule_count; i++) {
        const lam_rule_def *given = &def->rules[i];
        whole.rules.parts[i] = lam_compiler_enter(compiler, "rule", given->name, given);
        if (whole.rules.parts[i]) {
            lam_compiler_probe(compiler, lami_rule_probe, &plan->rules[i]);
            compile_rule(&whole, given, &plan->rules[i]);
        }
        lam_compiler_leave(compiler);
    }
    if (lam_compiler_is_ok(compiler)) {
        link_rules(&whole, def);
    }
}
