/* What an agent is doing: its deeds, each with the cause at the head of its chain. */
#include "deeds.h"

#include <lamina/core/fact.h>
#include <lamina/core/inventory.h>
#include <lamina/core/standard.h>
#include <lamina/layers/behavior.h>

enum {
    MOST_MEMBERS_NAMED = 3,
    MOST_IDLE_ENTRIES = 8,
};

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

deed *lami_deed_note(deeds *all, lam_cause cause, const char *layer,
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

bool lami_deeds_have(const deeds *all, lam_cause cause) {
    for (uint32_t i = 0; i < all->count; i++) {
        if (lami_chain_has(all->world, all->items[i].cause, cause)) {
            return true;
        }
    }
    return false;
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
            lami_deed_note(all, link.reason.parent, link.writer, NULL);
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
            (entry.cause.id != 0 ? !lami_deeds_have(all, entry.cause) : !has_deeds)) {
            lami_say(&all->tale, "running the action %s", entry.action);
            lami_deed_note(all, entry.cause, "behavior",
                           &(lam_source_info){entry.name, "behavior"});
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

/* For one that shows nothing else for it. */
static void gather_duty(deeds *all) {
    telling *tale = &all->tale;
    const lam_fact fact = lam_fact_find(all->world, "order.name");
    const lam_name *order = lam_fact_get(all->world, tale->agent, fact, lam_type_table(LAM_NAME));
    if (order && order->id != 0) {
        const lam_fact_info info = lam_fact_inspect(all->world, tale->agent, fact);
        lami_say(tale, "under the order ");
        lam_words_value(tale->inspected, lam_type_table(LAM_NAME), order, &tale->line);
        lami_deed_note(all, info.cause, info.writer, NULL);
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
        lami_say(tale, "%s", lami_deed_source(all, &one->source));
        lami_give_row(tale, &(lam_outline_row){one->source.writer, 1});
    }
    lami_tell_chain(tale, one->cause, text_in(&one->beaten));
    tale->above = one->cause;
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
        if (is_running(&entry)) {
            continue; /* a voice */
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
    lami_deeds_gather_drive(&all);
    gather_acts(&all);
    lami_deeds_gather_wishes(&all);
    lami_deeds_gather_own_signals(&all);
    gather_orders(&all);
    gather_troubles(&all);
    gather_entries(&all);
    const bool is_idle = all.count == 0;
    if (is_idle) {
        gather_duty(&all);
    }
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
    if (is_idle) {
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
