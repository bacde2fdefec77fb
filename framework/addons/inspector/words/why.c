/* What an agent is doing: its deeds, each with the cause at the head of its chain. */
#include "telling.h"

#include <lamina/core/fact.h>
#include <lamina/core/inventory.h>
#include <lamina/core/standard.h>
#include <lamina/layers/behavior.h>

enum {
    MOST_DEEDS = 24,
    MOST_MEMBERS_NAMED = 3,
    MOST_IDLE_ENTRIES = 8,
};

/* A control below this share of its range is at rest. */
static const float slightest_control = 0.005f;

/* Things that are done for one reason. */
typedef struct deed {
    lam_writer words; /* all but the last */
    lam_writer last;
    lam_writer beaten;
    lam_cause cause;
    lam_source_info source; /* if it is a signal's; the name is NULL otherwise */
    lam_outline_mark mark;
    const char *layer;
    lam_name order;   /* of a group */
    uint32_t members; /* that have it */
} deed;

typedef struct deeds {
    telling tale;
    const lam_world *world;
    deed items[MOST_DEEDS];
    uint32_t count;
    uint32_t left_out;
} deeds;

/* ---- Gathering ---- */

static deed *add_deed(deeds *all, lam_cause cause, const char *layer) {
    if (all->count == MOST_DEEDS) {
        all->left_out++;
        return NULL;
    }
    all->items[all->count] = (deed){.cause = cause, .mark = LAM_OUTLINE_LIVE, .layer = layer};
    return &all->items[all->count++];
}

/* Moves the words of the telling's line to a deed, which may be NULL. */
static void take_words(deeds *all, deed *into) {
    if (into && !is_text(text_in(&into->last), text_in(&all->tale.line))) {
        if (into->last.size > 0) {
            lam_write_text(&into->words, "%s%s", into->words.size > 0 ? ", " : "",
                           text_in(&into->last));
        }
        into->last.size = 0;
        lam_write_text(&into->last, "%s", text_in(&all->tale.line));
    }
    all->tale.line.size = 0;
}

/* Adds the line to the deed that has this cause, or to a new one. `source` may be NULL. */
static deed *note_deed(deeds *all, lam_cause cause, const char *layer,
                       const lam_source_info *source) {
    deed *found = NULL;
    for (deed *one = all->items; !found && one != all->items + all->count; one++) {
        const bool is_same_source = source && is_text(one->source.name, source->name);
        const bool is_game = source && is_text(source->writer, "game");
        lam_cause_info link;
        /* A source that gives no reason has a root of its own for each signal. */
        const bool is_unexplained =
            cause.id == 0 || (is_game && lam_cause_inspect(all->world, cause, &link) &&
                              link.reason.kind == LAM_REASON_WROTE);
        found = (is_unexplained ? is_same_source : one->cause.id == cause.id) ? one : NULL;
    }
    if (!found && (found = add_deed(all, cause, layer)) && source) {
        found->source = *source;
    }
    take_words(all, found);
    return found;
}

static bool is_told(const deeds *all, lam_cause cause) {
    for (uint32_t i = 0; cause.id != 0 && i < all->count; i++) {
        lam_cause_info link = {.reason.parent = all->items[i].cause};
        for (uint32_t depth = 0;
             depth < LAM_CHAIN_LENGTH && lam_cause_inspect(all->world, link.reason.parent, &link);
             depth++) {
            if (link.cause.id == cause.id) {
                return true;
            }
        }
    }
    return false;
}

/* ---- Signals ---- */

static bool find_winner(const deeds *all, lam_signal signal, lam_source_info *winner) {
    for (uint32_t i = 0; lam_signal_inspect(all->world, all->tale.agent, signal, i, winner); i++) {
        if (winner->standing == LAM_WINNING) {
            return true;
        }
    }
    return false;
}

/* The motion layer writes on some behavior's behalf, and goes by that one's name. */
static const char *name_of_source(const deeds *all, const lam_source_info *source) {
    lam_cause_info link = {.reason.parent = source->cause};
    for (uint32_t depth = 0;
         depth < LAM_CHAIN_LENGTH && lam_cause_inspect(all->world, link.reason.parent, &link);
         depth++) {
        if (lami_link_is_entry(&link) && is_text(source->writer, "motion")) {
            return link.reason.name;
        }
    }
    lam_source_info goal;
    return is_text(source->writer, "motion") && find_winner(all, LAM_SIGNAL_MOVE, &goal)
               ? goal.name
               : source->name;
}

static bool lists(const char *list, const char *name) {
    for (lam_word word; lam_word_next(&list, &word);) {
        if (is_text(word.text, name)) {
            return true;
        }
    }
    return false;
}

static void note_signal(deeds *all, lam_signal signal, const lam_source_info *winner) {
    deed *noted = note_deed(all, winner->cause, winner->writer, winner);
    lam_source_info other;
    for (uint32_t i = 0;
         noted && lam_signal_inspect(all->world, all->tale.agent, signal, i, &other); i++) {
        const char *name = other.standing == LAM_SUPPRESSED ? name_of_source(all, &other) : NULL;
        if (name && !lists(text_in(&noted->beaten), name)) {
            lam_write_text(&noted->beaten, "%s%s", noted->beaten.size > 0 ? ", " : "", name);
        }
    }
}

static void say_target(telling *tale, lam_agent target, lam_vec2 position) {
    if (lam_agent_is_null(target)) {
        lam_words_value(tale->inspected, lam_type_table(LAM_VEC2), &position, &tale->line);
    } else {
        lam_words_agent(tale->inspected, target, &tale->line);
    }
}

static void say_bearing(telling *tale, const lam_goal *goal) {
    const bool flees = goal->kind == LAM_GOAL_FLEE || goal->kind == LAM_GOAL_EVADE;
    if (goal->kind >= LAM_GOAL_SEEK && goal->kind <= LAM_GOAL_INTERCEPT) {
        lami_say(tale, flees ? " away from " : " toward ");
        say_target(tale, goal->target, goal->position);
    }
}

static void say_buttons(telling *tale, uint32_t bits) {
    const char *names = tale->inspected->buttons;
    const char *before = "pressing ";
    for (uint32_t bit = 0; bit < 32; bit++) {
        lam_word name;
        const bool is_named = lam_word_next(&names, &name);
        if (bits >> bit & 1U) {
            if (is_named) {
                lami_say(tale, "%s%s", before, name.text);
            } else {
                lami_say(tale, "%sbutton %u", before, bit);
            }
            before = " + ";
        }
    }
}

/* Appends nothing for a control that is at rest. */
static void say_control(deeds *all, lam_signal signal, const lam_source_info *winner) {
    telling *tale = &all->tale;
    const lam_drive drive = lam_agent_drive(all->world, tale->agent);
    const lam_body *body = lam_agent_body(all->world, tale->agent);
    if (signal.id == LAM_SIGNAL_STEER.id && fabsf(drive.steer) >= slightest_control) {
        lami_say(tale, "turning %s", (drive.steer > 0) == tale->inspected->y_up ? "left" : "right");
    } else if (signal.id == LAM_SIGNAL_THROTTLE.id && fabsf(drive.throttle) >= slightest_control) {
        const bool rolls = body && body->velocity.x * lam_cos(body->heading) +
                                           body->velocity.y * lam_sin(body->heading) >
                                       0;
        lami_say(tale, drive.throttle > 0 ? "accelerating" : rolls ? "braking" : "reversing");
    } else if (signal.id == LAM_SIGNAL_VELOCITY.id && lam_vec2_length(drive.velocity) > 0) {
        lam_goal goal;
        lam_signal_read(all->world, tale->agent, LAM_SIGNAL_MOVE, LAM_PAYLOAD(goal));
        const bool is_motion = is_text(winner->writer, "motion");
        lami_say(tale, is_motion && goal.kind == LAM_GOAL_NONE ? "stepping aside" : "moving");
        say_bearing(tale, is_motion ? &goal : &(lam_goal){0});
    } else if (signal.id == LAM_SIGNAL_BUTTONS.id) {
        say_buttons(tale, drive.buttons);
    }
}

/* Those of the highest priority come first. */
static void gather_drive(deeds *all) {
    const lam_signal signals[] = {LAM_SIGNAL_VELOCITY, LAM_SIGNAL_STEER, LAM_SIGNAL_THROTTLE,
                                  LAM_SIGNAL_BUTTONS};
    lam_source_info winner;
    for (uint32_t i = 0; i < LAM_COUNT(signals); i++) {
        if (find_winner(all, signals[i], &winner)) {
            say_control(all, signals[i], &winner);
        }
        if (all->tale.line.size > 0) {
            note_signal(all, signals[i], &winner);
        }
    }
    const lam_body *body = lam_agent_body(all->world, all->tale.agent);
    for (uint32_t i = 0; all->count == 0 && i < LAM_COUNT(signals); i++) {
        if (find_winner(all, signals[i], &winner) &&
            (!is_text(winner.writer, "motion") || winner.priority != INT32_MIN)) {
            lami_say(&all->tale,
                     body && lam_vec2_length(body->velocity) > 0 ? "coasting" : "holding still");
            note_signal(all, signals[i], &winner);
        }
    }
    for (uint32_t i = 1; i < all->count; i++) {
        for (deed *one = &all->items[i];
             one != all->items && one[-1].source.priority < one->source.priority; one--) {
            const deed lower = one[-1];
            one[-1] = *one;
            *one = lower;
        }
    }
}

/* What is wanted, where no control shows it. */
static void gather_wishes(deeds *all) {
    telling *tale = &all->tale;
    lam_source_info winner;
    const bool drives = all->count > 0 && all->items[0].source.name;
    if (find_winner(all, LAM_SIGNAL_MOVE, &winner) && !is_told(all, winner.cause) &&
        (winner.cause.id != 0 || !drives)) {
        const lam_goal *goal = winner.value;
        const bool marches = !lam_agent_body(all->world, tale->agent);
        lami_say(tale, goal->kind <= LAM_GOAL_STOP ? "wanting to stop"
                       : marches                   ? "marching"
                                                   : "wanting to move");
        say_bearing(tale, goal);
        note_signal(all, LAM_SIGNAL_MOVE, &winner);
    }
    if (find_winner(all, LAM_SIGNAL_AIM, &winner) && !is_told(all, winner.cause)) {
        const lam_aim *aim = winner.value;
        lami_say(tale, "aiming at ");
        say_target(tale, aim->target, aim->position);
        note_signal(all, LAM_SIGNAL_AIM, &winner);
    }
    if (find_winner(all, LAM_SIGNAL_ANIMATE, &winner)) {
        lami_say(tale, "showing ");
        lam_words_value(tale->inspected, lam_type_table(LAM_NAME),
                        &((const lam_gesture *)winner.value)->name, &tale->line);
        note_signal(all, LAM_SIGNAL_ANIMATE, &winner);
    }
}

static void gather_own_signals(deeds *all) {
    telling *tale = &all->tale;
    for (lam_listing listed = {LAM_LISTED_SIGNALS}; lam_world_next_listed(all->world, &listed);) {
        const lam_signal signal = lam_signal_find(all->world, listed.name);
        lam_source_info winner;
        if (lists(tale->inspected->deeds, listed.name) && find_winner(all, signal, &winner)) {
            lami_say(tale, "%s: ", listed.name);
            lam_words_value(tale->inspected, listed.table, winner.value, &tale->line);
            note_signal(all, signal, &winner);
        }
    }
}

/* ---- Acts, entries, troubles and orders ---- */

static void gather_acts(deeds *all) {
    telling *tale = &all->tale;
    lam_cause_cursor cursor = {0};
    for (lam_cause_info link; lam_cause_next(all->world, &cursor, &link);) {
        if (link.reason.kind == LAM_REASON_SENT && lam_agent_equal(link.agent, tale->agent) &&
            is_text(link.reason.name, "act") && link.tick == lam_world_tick(all->world)) {
            const char *name = link.reason.detail;
            lami_say(tale, "doing the act %s", name && *name ? name : "that has no name");
            if (!lam_agent_is_null(link.reason.subject)) {
                lami_say(tale, " at ");
                lami_say_party(tale, link.reason.subject, &link.subject_was);
            }
            note_deed(all, link.reason.parent, link.writer, NULL);
        }
    }
}

static bool is_running(const lam_entry_info *entry) {
    return entry->status == LAM_ENTRY_RUNNING || entry->status == LAM_ENTRY_HOLDING;
}

static void gather_entries(deeds *all) {
    const bool has_deeds = all->count > 0;
    lam_entry_info entry;
    for (uint32_t i = 0; lam_behavior_inspect(all->world, all->tale.agent, i, &entry); i++) {
        /* A voice is always running, and says nothing of what the agent is up to. */
        if (is_running(&entry) && !is_text(entry.action, "bark") &&
            (entry.cause.id != 0 ? !is_told(all, entry.cause) : !has_deeds)) {
            lami_say(&all->tale, "running the action %s", entry.action);
            note_deed(all, entry.cause, "behavior", &(lam_source_info){entry.name, "behavior"});
        }
    }
}

static void gather_troubles(deeds *all) {
    static const char *const flags[][2] = {{"stuck", "stuck"},
                                           {"unreachable", "finding no way there"}};
    for (uint32_t i = 0; i < LAM_COUNT(flags); i++) {
        const lam_fact fact = lam_fact_find(all->world, flags[i][0]);
        const lam_fact_info info = lam_fact_inspect(all->world, all->tale.agent, fact);
        if (is_text(info.writer, "motion") &&
            lam_fact_get_bool(all->world, all->tale.agent, fact)) {
            deed *noted = add_deed(all, info.cause, info.writer);
            lami_say(&all->tale, "%s", flags[i][1]);
            take_words(all, noted);
            if (noted) {
                noted->mark = LAM_OUTLINE_TROUBLE;
            }
        }
    }
}

/* Finds why the group gave the order that a member is under. False if another gave it. */
static bool find_order_cause(const deeds *all, lam_cause *cause) {
    lam_cause_info link = {.reason.parent = *cause};
    while (lam_cause_inspect(all->world, link.reason.parent, &link)) {
        if (link.reason.kind != LAM_REASON_SENT) {
            continue;
        }
        const bool is_own = lam_agent_equal(link.agent, all->tale.agent);
        *cause = link.reason.parent.id != 0 ? link.reason.parent : link.cause;
        if (lam_cause_inspect(all->world, *cause, &link) && is_text(link.reason.verb, "ordered") &&
            link.reason.parent.id != 0) {
            *cause = link.reason.parent;
        }
        return is_own;
    }
    return true;
}

/* They are read from the members, so that any layer's orders are found. */
static void gather_orders(deeds *all) {
    telling *tale = &all->tale;
    const lam_fact fact = lam_fact_find(all->world, "order.name");
    for (lam_agent member = {0}; lam_agent_next_member(all->world, tale->agent, &member);) {
        const lam_name *order = lam_fact_get(all->world, member, fact, lam_type_table(LAM_NAME));
        lam_cause cause = lam_fact_inspect(all->world, member, fact).cause;
        if (!order || order->id == 0 || !find_order_cause(all, &cause)) {
            continue;
        }
        deed *found = NULL;
        for (deed *one = all->items; !found && one != all->items + all->count; one++) {
            found = one->cause.id == cause.id && lam_name_equal(one->order, *order) ? one : NULL;
        }
        if (!found && (found = add_deed(all, cause, "strategy"))) {
            found->order = *order;
        }
        if (found && found->members++ < MOST_MEMBERS_NAMED) {
            lam_words_agent(tale->inspected, member, &tale->line);
            take_words(all, found);
        }
    }
    for (deed *one = all->items; one != all->items + all->count; one++) {
        if (one->members > MOST_MEMBERS_NAMED) {
            lami_say(tale, "%u more", one->members - MOST_MEMBERS_NAMED);
            take_words(all, one);
        }
    }
}

/* ---- Telling ---- */

static void tell_deed(deeds *all, const deed *one) {
    telling *tale = &all->tale;
    lami_say(tale, "%s%s%s%s", one->members > 0 ? "ordering " : "", text_in(&one->words),
             one->words.size > 0 ? " and " : "", text_in(&one->last));
    if (one->members > 0) {
        lami_say(tale, " to ");
        lam_words_value(tale->inspected, lam_type_table(LAM_NAME), &one->order, &tale->line);
    }
    lami_give_row(tale, &(lam_outline_row){one->layer, 0, one->mark, one->cause});
    if (is_text(one->source.writer, "motion") && one->source.priority == INT32_MIN) {
        lami_say(tale, "it has no goal of its own, and makes room in the crowd");
        lami_give_row(tale, &(lam_outline_row){"motion", 1});
        return;
    }
    if (one->cause.id == 0 && one->source.name) {
        lami_say(tale, "%s", name_of_source(all, &one->source));
        lami_give_row(tale, &(lam_outline_row){one->source.writer, 1});
    }
    lami_tell_chain(tale, one->cause, text_in(&one->beaten));
}

/* Returns how many layers it has. */
static uint32_t tell_stopped_layers(telling *tale, uint32_t depth) {
    uint32_t count = 0;
    const lam_layer_def *layer;
    for (uint32_t i = 0; (layer = lam_world_layer(tale->inspected->world, i)); i++) {
        const lam_layer_state state =
            lam_agent_layer_state(tale->inspected->world, tale->agent, layer->name);
        count += state != LAM_LAYER_ABSENT;
        if (lami_say_stopped(tale, layer->name)) {
            lami_give_row(tale, &(lam_outline_row){layer->name, depth,
                                                   state == LAM_LAYER_FAILED ? LAM_OUTLINE_TROUBLE
                                                                             : LAM_OUTLINE_IDLE});
        }
    }
    return count;
}

static void tell_idleness(telling *tale) {
    const lam_world *world = tale->inspected->world;
    lami_say(tale, lam_agent_body(world, tale->agent) ? "doing nothing" : "giving no orders");
    lami_give_row(tale, &(lam_outline_row){"", 0, LAM_OUTLINE_IDLE});
    const uint32_t before = tale->told;
    const uint32_t layers = tell_stopped_layers(tale, 1);
    lam_entry_info entry;
    for (uint32_t i = 0;
         lam_behavior_inspect(world, tale->agent, i, &entry) && entry.status != LAM_ENTRY_OFF;
         i++) {
        if (i == MOST_IDLE_ENTRIES) {
            lami_say(tale, "(nor does any lower entry run)");
            lami_give_row(tale, &(lam_outline_row){"behavior", 1, LAM_OUTLINE_IDLE});
            break;
        }
        lami_say(tale, "not %s: ", entry.name);
        lami_say_obstacle(tale, i);
        lami_give_row(tale, &(lam_outline_row){"behavior", 1, LAM_OUTLINE_IDLE});
    }
    lami_tell_running_parts(tale);
    if (tale->told == before) {
        lami_say(tale, layers == 0 ? "it has no layers, so only the game moves it"
                                   : "none of its layers asks for anything");
        lami_give_row(tale, &(lam_outline_row){"", 1, LAM_OUTLINE_IDLE});
    }
}

void lam_why(const lam_inspected *inspected, lam_agent agent, const lam_outline *rows) {
    deeds all = {{inspected, agent, rows}, inspected->world};
    if (!lam_agent_exists(all.world, agent)) {
        lam_outline_add(rows, &(lam_outline_row){"", 0, LAM_OUTLINE_IDLE},
                        "there is no such agent");
        return;
    }
    gather_drive(&all);
    gather_acts(&all);
    gather_wishes(&all);
    gather_own_signals(&all);
    gather_entries(&all);
    gather_orders(&all);
    gather_troubles(&all);
    for (deed *one = all.items; one != all.items + all.count; one++) {
        tell_deed(&all, one);
        lam_writer_release(&one->words);
        lam_writer_release(&one->last);
        lam_writer_release(&one->beaten);
    }
    if (all.left_out > 0) {
        lam_outline_add(rows, &(lam_outline_row){"", 0, LAM_OUTLINE_IDLE}, "(and %u more things)",
                        all.left_out);
    }
    if (all.count == 0) {
        tell_idleness(&all.tale);
    } else {
        tell_stopped_layers(&all.tale, 0);
    }
    lami_telling_end(&all.tale);
}

static void write_row(void *user, const lam_outline_row *row) {
    lam_write_text(user, "%s%s\n", row->depth > 0 ? "← " : "", row->text);
}

void lam_why_write(const lam_inspected *inspected, lam_agent agent, lam_writer *text) {
    lam_why(inspected, agent, &(lam_outline){write_row, text});
}

lam_status lam_why_not_write(const lam_inspected *inspected, lam_agent agent, const char *name,
                             lam_writer *text, lam_error *error) {
    return lam_why_not(inspected, agent, name, &(lam_outline){write_row, text}, error);
}
