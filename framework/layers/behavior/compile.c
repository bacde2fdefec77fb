/* From a stack's definition to its plan. */
#include "going.h"
#include "settings.h"
#include "stack.h"

#include <lamina/base/stream.h>

#include <stdio.h>
#include <string.h>

/* Long enough that a hopeless entry does not restart those below it in every update. */
static const float default_retry = 0.5f;

enum {
    LABEL_BYTES = 2 * LAM_NAME_LENGTH + 16
};

static const lam_field entry_fields[] = {
    LAM_FIELD(entry_state, phase, LAM_UINT8),     LAM_FIELD(entry_state, step, LAM_UINT8),
    LAM_FIELD(entry_state, channels, LAM_UINT8),  LAM_FIELD(entry_state, result, LAM_UINT8),
    LAM_FIELD(entry_state, ticks, LAM_UINT32),    LAM_FIELD(entry_state, held_until, LAM_UINT32),
    LAM_FIELD(entry_state, ready_at, LAM_UINT32),
};
static const lam_table entry_table = LAM_TABLE(entry_state, entry_fields);

static const lam_field winner_fields[CHANNEL_COUNT] = {
    {"move", LAM_NAME, MOVE_INDEX * sizeof(lam_name), sizeof(lam_name)},
    {"aim", LAM_NAME, AIM_INDEX * sizeof(lam_name), sizeof(lam_name)},
    {"act", LAM_NAME, ACT_INDEX * sizeof(lam_name), sizeof(lam_name)},
    {"animate", LAM_NAME, ANIMATE_INDEX * sizeof(lam_name), sizeof(lam_name)},
};
static const lam_table winner_table = LAM_TABLE(channel_winners, winner_fields);

/* Stands in for an action that the world lacks, so that the rest can still be checked. */
static const lam_action_def unknown_action = {.name = "unknown"};

static uint32_t read_ticks(lam_builder *builder, const char *setting, float seconds) {
    return lam_world_ticks_in(lam_builder_world(builder), read_seconds(builder, setting, seconds));
}

static uint32_t count_steps(const lam_entry_def *def) {
    return def->action ? 1 : def->step_count;
}

/* With what it takes from its entry filled in. */
static lam_step_def step_def_of(const lam_entry_def *def, uint32_t index) {
    lam_step_def step =
        def->action ? (lam_step_def){def->action, .settings = def->settings} : def->steps[index];
    if (!step.target && !step.point) {
        step.target = def->target;
        step.point = def->point;
    }
    step.timeout = lam_or_default(step.timeout, def->timeout);
    return step;
}

static lam_action_setup setup_of(step_plan *step, const lam_step_def *def) {
    return (lam_action_setup){def->settings, step->plan, step->action->user,  step->entry->text,
                              step->label,   step,       step->entry->resume, def->target};
}

/* Whether its name and its steps can be made sense of. */
static bool check_entry(lam_builder *builder, const lam_entry_def *entries, uint32_t index) {
    const lam_entry_def *def = &entries[index];
    if (!def->name || !*def->name) {
        lam_builder_place(builder, NULL, NULL);
        lam_builder_fault(builder, &def->name, LAM_INVALID, "entry %u has no name", index + 1);
        return false;
    }
    lam_builder_place(builder, "entry", def->name);
    for (uint32_t i = 0; i < index; i++) {
        if (entries[i].name && strcmp(entries[i].name, def->name) == 0) {
            lam_builder_fault(builder, def->name, LAM_INVALID,
                              "another entry has this name; rename one");
            return false;
        }
    }
    if (def->inhibit_for != 0 && !def->inhibits) {
        lam_builder_fault(builder, &def->inhibit_for, LAM_INVALID,
                          "inhibit_for needs a name in `inhibits`");
    }
    if (def->action ? def->steps || def->step_count > 0 : !def->steps || def->step_count == 0) {
        lam_builder_fault(builder, &def->action, LAM_INVALID,
                          "give either an action, or steps (in C, with their count)");
    } else if (def->step_count > LAM_MAX_BEHAVIOR_STEPS) {
        lam_builder_fault(builder, &def->steps, LAM_LIMIT, "it has %u steps; the most is %d",
                          def->step_count, LAM_MAX_BEHAVIOR_STEPS);
    } else if (!def->action && def->settings) {
        lam_builder_fault(builder, def->settings, LAM_INVALID,
                          "a sequence has no settings; give them to a step");
    } else if ((def->channels | def->optional) > ALL_CHANNELS) {
        lam_builder_fault(builder, &def->channels, LAM_INVALID,
                          "its channels must be bits of lam_channel");
    } else {
        return lam_builder_is_ok(builder);
    }
    return false;
}

/* An insertion sort, which keeps equals in the order listed. */
static void rank_entries(stack_plan *stack, const lam_behavior_def *def) {
    for (uint32_t i = 0; i < def->entry_count; i++) {
        const int32_t given = def->entries[i].priority;
        const int32_t priority = given != 0 ? given : (int32_t)(def->entry_count - i);
        uint32_t place = i;
        for (; place > 0 && stack->entries[place - 1].priority < priority; place--) {
            stack->entries[place] = stack->entries[place - 1];
        }
        stack->entries[place] = (entry_plan){.priority = priority, .listed = i};
    }
    stack->entry_count = def->entry_count;
}

static bool declare_step(lam_builder *builder, step_plan *step, const lam_step_def *def) {
    const uint32_t number = (uint32_t)(step - step->entry->steps) + 1;
    if (!def->action) {
        lam_builder_fault(builder, NULL, LAM_INVALID, "step %u has no action", number);
    }
    const lam_action_def *action =
        def->action ? lam_builder_code(builder, ACTION_KIND, def->action) : NULL;
    action = action ? action : &unknown_action;
    /* With the action's name in it, a save never hands one action the state of another. */
    char label[LABEL_BYTES];
    snprintf(label, sizeof label, "%s.%u.%s", step->entry->text, number,
             def->action ? def->action : "");
    step->action = action;
    step->channels = action->channels;
    step->entry->may_break |= action->is_broken != NULL;
    step->action_name = lam_builder_text(builder, def->action);
    step->label = lam_builder_text(builder, label);
    step->plan = lam_builder_allocate(builder, 1, action->plan_size);
    step->timeout = read_ticks(builder, "timeout", def->timeout);
    if (action->state) {
        step->state = lam_builder_state(builder, label, action->state, 1);
    }
    if (action->serial) {
        lam_builder_serial(builder);
    }
    if (action->declare && lam_builder_is_ok(builder)) {
        const lam_action_setup setup = setup_of(step, def);
        action->declare(builder, &setup);
    }
    return lam_builder_is_ok(builder);
}

static void declare_channels(lam_builder *builder, entry_plan *entry, const lam_entry_def *def) {
    uint32_t used = 0;
    uint32_t needed = 0;
    bool all_known = true;
    for (uint32_t i = 0; i < entry->step_count; i++) {
        const step_plan *step = &entry->steps[i];
        all_known &= step->action != &unknown_action;
        used |= step->channels;
        needed |= step->channels & ~step->action->optional;
    }
    entry->channels = def->channels != 0 ? def->channels : used;
    entry->needs = entry->channels & ~(def->optional != 0 ? def->optional : used & ~needed);
    if (all_known && (def->optional & ~entry->channels) != 0) {
        lam_builder_fault(builder, &def->optional, LAM_INVALID,
                          "`optional` has a channel that it does not use");
    }
    for (uint32_t i = 0; i < CHANNEL_COUNT; i++) {
        if (entry->channels >> i & 1U && i == ACT_INDEX) {
            lam_builder_posts(builder, LAM_TOPIC_ACT);
        } else if (entry->channels >> i & 1U) {
            entry->channel_sources[i] = lami_entry_source(builder, entry, channel_signal(i));
        }
    }
}

/* Named after its actions too: if they were edited since a save, the entry begins afresh, and no
 * action is updated that was never started. */
static void declare_entry_state(lam_builder *builder, entry_plan *entry, const lam_entry_def *def) {
    uint64_t actions = 0;
    for (uint32_t i = 0; i < count_steps(def); i++) {
        actions = lam_hash_uint64(actions, lam_name_of(step_def_of(def, i).action).id);
    }
    char label[LABEL_BYTES];
    snprintf(label, sizeof label, "%s.%08lx", def->name, (unsigned long)(actions & UINT32_MAX));
    entry->state = lam_builder_state(builder, label, &entry_table, 1);
    entry->cause = lam_builder_memo(builder, label);
    snprintf(label + strlen(label), sizeof label - strlen(label), ".trigger");
    entry->trigger = lam_builder_memo(builder, label);
}

/* The table of a request is the core's, so this one is put together as the stack compiles. */
static const lam_table *make_request_table(lam_builder *builder) {
    const lam_field parts[] = {
        LAM_FIELD_STRUCT(request_state, last, lam_request_table()),
        LAM_FIELD(request_state, standing, LAM_BOOL),
        LAM_FIELD(request_state, cause, LAM_CAUSE),
    };
    lam_field *fields = lam_builder_allocate(builder, LAM_COUNT(parts), sizeof *fields);
    lam_table *table = lam_builder_allocate(builder, 1, sizeof *table);
    if (fields && table) {
        memcpy(fields, parts, sizeof parts);
        *table = (lam_table){"request_state", sizeof(request_state), fields, LAM_COUNT(parts)};
    }
    return table;
}

static void declare_request(lam_builder *builder, entry_plan *entry, const lam_entry_def *def) {
    for (uint32_t i = 0; i < entry->step_count; i++) {
        const lam_step_def step = step_def_of(def, i);
        if (!step.target && !step.point) {
            entry->offer.takes_target = true;
            entry->offer.steers |= strcmp(entry->steps[i].action_name, "steer") == 0;
            entry->offer.needs_target |= entry->steps[i].action->needs_target;
        }
    }
    if (entry->requested) {
        const stack_plan *stack = lam_builder_plan(builder);
        char label[LABEL_BYTES];
        snprintf(label, sizeof label, "%s.request", def->name);
        entry->request = lam_builder_state(builder, label, stack->request_table, 1);
    }
}

static void declare_entry(lam_builder *builder, entry_plan *entry, const lam_entry_def *def) {
    lam_builder_place(builder, "entry", def->name);
    entry->text = lam_builder_text(builder, def->name);
    entry->name = lam_builder_name(builder, def->name);
    lam_builder_offer(builder, LAM_ENTRY_OFFER, entry->text, &entry->offer);
    lam_builder_define(builder, LAM_TERMS_ENTRIES, def->name);
    entry->offer.requested = def->requested;
    declare_entry_state(builder, entry, def);
    entry->requested = def->requested;
    entry->resume = def->resume;
    entry->urgent = def->urgent;
    entry->once = def->once || def->requested;
    entry->hold = read_ticks(builder, "hold", def->hold);
    entry->cooldown = read_ticks(builder, "cooldown", def->cooldown);
    entry->retry = read_ticks(builder, "retry", lam_or_default(def->retry, default_retry));
    entry->inhibit_for = read_ticks(builder, "inhibit_for", def->inhibit_for);
    entry->inhibits = def->inhibits != NULL;
    if (entry->inhibits) {
        char label[LABEL_BYTES];
        snprintf(label, sizeof label, "%s.inhibits", def->name);
        entry->inhibit_until = lam_builder_state(builder, label, lam_type_table(LAM_UINT32), 1);
    }
    entry->step_count = count_steps(def);
    entry->steps = lam_builder_allocate(builder, entry->step_count, sizeof *entry->steps);
    if (!lam_builder_is_ok(builder)) {
        return;
    }
    for (uint32_t i = 0; i < entry->step_count; i++) {
        const lam_step_def step = step_def_of(def, i);
        entry->steps[i].entry = entry;
        if (!declare_step(builder, &entry->steps[i], &step)) {
            return;
        }
    }
    declare_channels(builder, entry, def);
    declare_request(builder, entry, def);
}

void lami_stack_declare(lam_builder *builder, const void *def) {
    const lam_behavior_def *given = def ? def : &(const lam_behavior_def){0};
    stack_plan *stack = lam_builder_plan(builder);
    stack->winners = lam_builder_fact(builder, "behavior", &winner_table, 1);
    static const char *const winners[] = {"behavior.move", "behavior.aim", "behavior.act",
                                          "behavior.animate"};
    for (uint32_t i = 0; i < LAM_COUNT(winners); i++) {
        lam_builder_offer(builder, LAM_TERMS_OFFER, winners[i], LAM_TERMS_ENTRIES);
    }
    if (!lam_builder_list(builder, "entry_count", given->entries, given->entry_count,
                          LAM_MAX_BEHAVIOR_ENTRIES)) {
        return;
    }
    bool is_sound[LAM_MAX_BEHAVIOR_ENTRIES] = {0};
    for (uint32_t i = 0; i < given->entry_count; i++) {
        is_sound[i] = check_entry(builder, given->entries, i);
        stack->takes_requests |= given->entries[i].requested;
        stack->commits |= given->entries[i].commit != NULL;
    }
    stack->entries = lam_builder_allocate(builder, given->entry_count, sizeof *stack->entries);
    if (!stack->entries) {
        return;
    }
    stack->request_table = stack->takes_requests ? make_request_table(builder) : NULL;
    rank_entries(stack, given);
    for (uint32_t i = 0; i < given->entry_count && lam_builder_is_ok(builder); i++) {
        entry_plan *entry = &stack->entries[i];
        if (is_sound[entry->listed]) {
            declare_entry(builder, entry, &given->entries[entry->listed]);
        } else {
            entry->text = lam_builder_text(builder, given->entries[entry->listed].name);
            lam_builder_offer(builder, LAM_ENTRY_OFFER, entry->text, &entry->offer);
            entry->offer.requested = true;
        }
    }
    lam_builder_place(builder, NULL, NULL);
    lam_builder_posts(builder, LAM_TOPIC_FINISHED);
    if (stack->takes_requests) {
        lam_builder_reads(builder, LAM_SIGNAL_REQUEST);
    }
}

static void bind_target(lam_builder *builder, step_plan *step, const lam_step_def *def) {
    if (def->target && def->point) {
        lam_builder_fault(builder, def->target, LAM_INVALID, "give a target or a point, not both");
    } else if (def->point) {
        step->target = TARGET_POINT;
        step->point = read_point(builder, "point", *def->point);
    } else if (def->target) {
        const lam_table *vector = lam_type_table(LAM_VEC2);
        const bool is_vector = lam_table_same(lam_builder_fact_table(builder, def->target), vector);
        step->target = is_vector ? TARGET_VECTOR : TARGET_PERCEPT;
        step->target_name = lam_builder_name(builder, def->target);
        step->target_slot =
            lam_builder_bind(builder, def->target, is_vector ? vector : lam_percept_table());
    } else if (step->entry->requested) {
        step->target = TARGET_REQUEST;
    } else if (step->action->needs_target) {
        lam_builder_fault(builder, def->action, LAM_INVALID,
                          "the action '%s' needs a target: name a percept or a vector, or give a "
                          "point",
                          def->action);
    }
}

static void add_link(lam_builder *builder, entry_link **list, const entry_plan *entry) {
    entry_link *link = lam_builder_allocate(builder, 1, sizeof *link);
    if (link) {
        while (*list) {
            list = &(*list)->next;
        }
        link->entry = entry;
        *list = link;
    }
}

static void bind_victim(lam_builder *builder, entry_plan *entry, const char *name) {
    const stack_plan *stack = lam_builder_plan(builder);
    lam_hint hint = {name};
    for (uint32_t i = 0; i < stack->entry_count; i++) {
        entry_plan *victim = &stack->entries[i];
        if (strcmp(victim->text, name) != 0) {
            lam_hint_offer(&hint, victim->text);
            continue;
        }
        if (victim == entry) {
            lam_builder_fault(builder, name, LAM_INVALID,
                              "it inhibits itself; use a cooldown instead");
        }
        add_link(builder, &entry->victims, victim);
        add_link(builder, &victim->inhibitors, entry);
        return;
    }
    const entry_source *before = entry->silenced;
    const lam_world *world = lam_builder_world(builder);
    for (lam_signal signal = {1}; *lam_signal_name(world, signal); signal.id++) {
        const lam_source source = lam_builder_find_source(builder, signal, name);
        entry_source *found = source.id ? lam_builder_allocate(builder, 1, sizeof *found) : NULL;
        if (found) {
            *found = (entry_source){signal, source, .next = entry->silenced};
            entry->silenced = found;
        }
    }
    if (entry->silenced == before) {
        lam_builder_fault(builder, name, LAM_NOT_FOUND,
                          "it inhibits '%s', which is no entry or source%s", name,
                          lam_hint_text(&hint));
    }
}

static void note_entry(lam_builder *builder, const entry_plan *entry, const lam_entry_def *def) {
    char actions[LABEL_BYTES] = "";
    for (uint32_t i = 0; i < entry->step_count; i++) {
        const size_t used = strlen(actions);
        const char *target = step_def_of(def, i).target;
        snprintf(actions + used, sizeof actions - used, "%s%s%s%s", i > 0 ? ", then " : "",
                 entry->steps[i].action_name, target ? " " : "", target ? target : "");
    }
    lam_builder_note(builder, "%s (priority %d): %s%s%s%s", entry->text, (int)entry->priority,
                     actions, def->requested ? " on request" : "", def->when ? " when " : "",
                     def->when ? def->when : "");
}

/* Whether, once it has begun, nothing in the archetype takes its channels from it but those above.
 */
static bool never_yields(const entry_plan *entry) {
    const step_plan *first = entry->steps;
    return !entry->when && !entry->requested && !entry->inhibitors && entry->step_count > 0 &&
           first->action->endless && first->timeout == 0 && first->target == TARGET_NONE &&
           entry->cooldown == 0;
}

static void warn_of_hidden_entries(lam_builder *builder, const lam_behavior_def *def) {
    const stack_plan *stack = lam_builder_plan(builder);
    for (uint32_t i = 0; i < stack->entry_count; i++) {
        const entry_plan *entry = &stack->entries[i];
        for (const entry_plan *above = stack->entries; above != entry; above++) {
            /* With more channels, the one above could be displaced on a channel that this lacks. */
            if (never_yields(above) && above->needs != 0 && (above->needs & ~entry->needs) == 0) {
                lam_builder_fault(builder, def->entries[entry->listed].name, LAM_SUSPECT,
                                  "entry '%s' never runs, as '%s' above it has no condition and "
                                  "never ends; put that last, or give it a `when`",
                                  entry->text, above->text);
                return;
            }
        }
    }
}

static step_routine find_routine(const step_plan *step, bool is_place) {
    const uint32_t with_sources = step->entry->channels & ~(uint32_t)LAM_CHANNEL_ACT;
    if (step->action->update == lami_wait && with_sources == 0 &&
        (is_place || step->target == TARGET_NONE)) {
        return ROUTINE_WAIT;
    }
    return step->action->update == lami_go && with_sources == LAM_CHANNEL_MOVE && is_place
               ? ROUTINE_GO
               : ROUTINE_NONE;
}

/* What can be worked out once, rather than in every turn. */
static void prepare_entry(lam_builder *builder, const stack_plan *stack, entry_plan *entry) {
    const bool is_plain = !stack->commits && !entry->inhibitors && !entry->silenced;
    entry->plain_channels = is_plain ? entry->channels : UINT32_MAX;
    if (entry->when) {
        entry->sieve = lam_expression_sieve(entry->when);
    }
    entry->asks = entry->requested || (entry->when && !lam_sieve_is_whole(&entry->sieve))
                      ? ASKS_MORE
                  : entry->when ? ASKS_SIEVE
                                : ASKS_NOTHING;
    for (uint32_t i = 0; i < CHANNEL_COUNT; i++) {
        entry->as_winner.names[i] = entry->channels >> i & 1U ? entry->name : (lam_name){0};
    }
    for (uint32_t i = 0; i < entry->step_count; i++) {
        step_plan *step = &entry->steps[i];
        const bool is_place = step->target == TARGET_VECTOR || step->target == TARGET_POINT;
        step->routine = find_routine(step, is_place);
        step->activity = (lam_activity){step->plan,
                                        .user = step->action->user,
                                        .entry = entry->name,
                                        .channels = entry->channels,
                                        .target = {is_place, .position = step->point},
                                        .detail = entry};
    }
    /* One entry at a time has a channel, so room for one value will do for them all. */
    for (const entry_source *own = entry->sources; own; own = own->next) {
        if (!own->lent) {
            lam_builder_take_turns(builder, own->source);
        }
    }
}

void lami_stack_bind(lam_builder *builder, const void *def) {
    const stack_plan *stack = lam_builder_plan(builder);
    for (uint32_t i = 0; i < stack->entry_count && lam_builder_is_ok(builder); i++) {
        entry_plan *entry = &stack->entries[i];
        const lam_entry_def *given = &((const lam_behavior_def *)def)->entries[entry->listed];
        lam_builder_place(builder, "entry", given->name);
        entry->when = lam_builder_expression(builder, given->when);
        entry->commit = lam_builder_expression(builder, given->commit);
        for (uint32_t j = 0; j < entry->step_count; j++) {
            step_plan *step = &entry->steps[j];
            const lam_step_def step_def = step_def_of(given, j);
            bind_target(builder, step, &step_def);
            if (step->action->bind && lam_builder_is_ok(builder)) {
                const lam_action_setup setup = setup_of(step, &step_def);
                step->action->bind(builder, &setup);
            }
        }
        const char *victims = given->inhibits;
        for (const char *victim; (victim = lam_builder_next_word(builder, &victims));) {
            bind_victim(builder, entry, victim);
        }
        note_entry(builder, entry, given);
    }
    lam_builder_place(builder, NULL, NULL);
    for (uint32_t i = 0; i < stack->entry_count && lam_builder_is_ok(builder); i++) {
        prepare_entry(builder, stack, &stack->entries[i]);
    }
    if (lam_builder_is_ok(builder) && lam_builder_draft(builder)->failures == 0) {
        warn_of_hidden_entries(builder, def);
    }
}
