/* Why a behavior entry is not running. */
#include "telling.h"

#include <lamina/core/inventory.h>
#include <lamina/core/standard.h>
#include <lamina/layers/behavior.h>
#include <lamina/techniques/decide/clauses.h>

enum {
    OFFERED_BYTES = 160 /* of names in a message */
};

/* ---- Conditions ---- */

typedef struct failure {
    telling *tale;
    const lam_expression *condition;
    const uint8_t *facts;
    uint32_t count;
} failure;

static void say_clause(void *user, const lam_clause *clause) {
    failure *found = user;
    telling *tale = found->tale;
    uint32_t count = 0;
    const lam_field *inputs = lam_expression_inputs(found->condition, &count);
    lami_say(tale, "%s%s", found->count++ > 0 ? "; " : "", clause->text);
    const char *before = clause->holds ? " is true: " : " is false: ";
    bool has_inputs = false;
    for (const lam_field *input = inputs; input != inputs + count; input++) {
        if (lam_clause_reads(clause, input)) {
            const bool is_whole = is_text(input->name, clause->text);
            lami_say(tale, "%s%s is ", is_whole ? "" : before, is_whole ? "" : input->name);
            lam_words_value(tale->inspected, lam_type_table(input->type),
                            found->facts + input->offset, &tale->line);
            before = ", ";
            has_inputs = true;
        }
    }
    lami_say(tale, "%s", has_inputs ? "" : clause->holds ? " is always true" : " is always false");
}

void lami_say_failure(telling *tale, const lam_expression *condition, const void *facts) {
    lam_expression_grounds(condition, facts, say_clause, &(failure){tale, condition, facts});
}

bool lami_say_stopped(telling *tale, const char *layer) {
    const lam_world *world = tale->inspected->world;
    const lam_layer_state state = lam_agent_layer_state(world, tale->agent, layer);
    if (state == LAM_LAYER_OFF) {
        lami_say(tale, "its %s layer is switched off", layer);
    } else if (state == LAM_LAYER_FAILED) {
        const char *fault = lam_agent_layer_fault(world, tale->agent, layer);
        lami_say(tale, "its %s layer has failed%s%s", layer, *fault ? ": " : "", fault);
    }
    return state == LAM_LAYER_OFF || state == LAM_LAYER_FAILED;
}

/* ---- Entries ---- */

static bool find_entry(const telling *tale, const char *name, uint32_t *index,
                       lam_entry_info *info) {
    for (*index = 0; lam_behavior_inspect(tale->inspected->world, tale->agent, *index, info);
         ++*index) {
        if (is_text(info->name, name)) {
            return true;
        }
    }
    return false;
}

static void say_channels(telling *tale, uint32_t channels) {
    static const char *const names[] = {"move", "aim", "act", "animate"};
    uint32_t count = 0;
    for (uint32_t i = 0; i < LAM_COUNT(names); i++) {
        count += channels >> i & 1U;
    }
    for (uint32_t i = 0, said = 0; i < LAM_COUNT(names); i++) {
        if (channels >> i & 1U) {
            lami_say(tale, "%s%s", lami_joint(said++, count), names[i]);
        }
    }
    lami_say(tale, count == 1 ? " channel" : " channels");
}

static void say_rival(telling *tale, uint32_t own, const lam_entry_info *entry) {
    uint32_t index = 0;
    lam_entry_info rival;
    if (!find_entry(tale, entry->by, &index, &rival)) {
        lami_say(tale, "another entry has the channels that it needs");
        return;
    }
    if (index > own) {
        lami_say(tale, "%s is committed, and keeps the ", rival.name);
    } else {
        lami_say(tale, "%s outranks it (priority %d against %d), and has the ", rival.name,
                 rival.priority, entry->priority);
    }
    say_channels(tale, rival.channels & entry->channels);
}

static const char *ending_of(lam_result result) {
    return result == LAM_RESULT_SUCCEEDED   ? "succeeded"
           : result == LAM_RESULT_FAILED    ? "failed"
           : result == LAM_RESULT_TIMED_OUT ? "timed out"
                                            : "ended";
}

void lami_say_obstacle(telling *tale, uint32_t entry) {
    const lam_world *world = tale->inspected->world;
    lam_entry_info info;
    lam_view view;
    if (!lam_behavior_inspect(world, tale->agent, entry, &info) ||
        !lam_agent_view(world, tale->agent, lam_behavior_layer(), &view)) {
        return;
    }
    switch (info.status) {
    case LAM_ENTRY_OFF:
        lami_say_stopped(tale, "behavior");
        break;
    case LAM_ENTRY_UNREQUESTED:
        lami_say(tale, "nobody requests it");
        break;
    case LAM_ENTRY_CONDITION_FALSE:
        lami_say_failure(tale, info.condition, view.facts);
        break;
    case LAM_ENTRY_NO_TARGET:
        lami_say(tale,
                 *info.target ? "its target, %s, is not known" : "its request has no target%s",
                 info.target);
        break;
    case LAM_ENTRY_DONE:
        lami_say(tale, "it has %s, and waits for a new occasion", ending_of(info.result));
        break;
    case LAM_ENTRY_INHIBITED:
        lami_say(tale, "%s inhibits it", *info.by ? info.by : "the game or another layer");
        break;
    case LAM_ENTRY_COOLING:
        lami_say(tale, "it %s, and cools down for another ", ending_of(info.result));
        lami_say_amount(tale, info.seconds, "s");
        break;
    case LAM_ENTRY_SUPPRESSED:
        say_rival(tale, entry, &info);
        break;
    default:
        if (info.result == LAM_RESULT_RUNNING) {
            lami_say(tale, "nothing is in its way, so it begins at the layer's next update");
        } else {
            lami_say(tale, "it %s, and begins again at the layer's next update",
                     ending_of(info.result));
        }
    }
}

/* An entry can run, and yet have no effect. */
static void tell_overrides(telling *tale, const lam_entry_info *entry) {
    const lam_world *world = tale->inspected->world;
    const bool steers = (entry->channels & (LAM_CHANNEL_MOVE | LAM_CHANNEL_AIM)) != 0;
    for (lam_signal signal = LAM_SIGNAL_MOVE; signal.id <= LAM_SIGNAL_BUTTONS.id; signal.id++) {
        const char *winner = NULL;
        bool is_beaten = false;
        lam_source_info source;
        for (uint32_t i = 0; lam_signal_inspect(world, tale->agent, signal, i, &source); i++) {
            const bool is_own =
                is_text(source.name, entry->name) ||
                (steers && is_text(source.writer, "motion") && source.priority == entry->priority);
            winner = source.standing == LAM_STANDING_WINNING ? source.name : winner;
            is_beaten = is_beaten || (is_own && source.standing == LAM_STANDING_SUPPRESSED);
        }
        if (winner && is_beaten) {
            lami_say(tale, "but %s outranks it for the signal %s", winner,
                     lam_signal_name(world, signal));
            lami_give_row(tale, &(lam_outline_row){"behavior", 1, LAM_OUTLINE_SUPPRESSED});
        }
    }
}

/* Returns whether a request names it, but loses to another. */
static bool tell_beaten_request(telling *tale, const char *name) {
    const lam_world *world = tale->inspected->world;
    lam_request winning;
    const lam_winner winner =
        lam_signal_read(world, tale->agent, LAM_SIGNAL_REQUEST, LAM_PAYLOAD(winning));
    lam_source_info source;
    for (uint32_t i = 0;
         winner.source && lam_signal_inspect(world, tale->agent, LAM_SIGNAL_REQUEST, i, &source);
         i++) {
        if (source.standing == LAM_STANDING_SUPPRESSED && source.priority < winner.priority &&
            lam_name_equal(((const lam_request *)source.value)->behavior, lam_name_of(name))) {
            lami_say(tale, "it is requested, but the request of %s for %s outranks that",
                     winner.source, lam_world_name_text(world, winning.behavior));
            lami_give_row(
                tale, &(lam_outline_row){source.writer, 1, LAM_OUTLINE_SUPPRESSED, winner.cause});
            return true;
        }
    }
    return false;
}

static void tell_entry(telling *tale, uint32_t index, const lam_entry_info *entry) {
    const bool runs = entry->status == LAM_ENTRY_RUNNING || entry->status == LAM_ENTRY_HOLDING;
    lami_say(tale, "the behavior %s is %srunning", entry->name, runs ? "" : "not ");
    lami_give_row(tale,
                  &(lam_outline_row){"behavior", 0, runs ? LAM_OUTLINE_LIVE : LAM_OUTLINE_IDLE});
    if (runs) {
        tell_overrides(tale, entry);
        return;
    }
    if (entry->status == LAM_ENTRY_UNREQUESTED && tell_beaten_request(tale, entry->name)) {
        return;
    }
    lami_say_obstacle(tale, index);
    lami_give_row(tale, &(lam_outline_row){"behavior", 1,
                                           *entry->by ? LAM_OUTLINE_SUPPRESSED : LAM_OUTLINE_IDLE});
    lam_entry_info rival;
    if (entry->status == LAM_ENTRY_UNREQUESTED) {
        lami_tell_requesters(tale, entry->name);
    } else if (*entry->by && find_entry(tale, entry->by, &index, &rival) && rival.cause.id != 0) {
        lami_tell_chain(tale, rival.cause, NULL);
    }
}

/* ---- Asking ---- */

typedef struct offers {
    lam_hint hint;
    lam_writer list;
    bool is_cut;
} offers;

static void offer(void *user, const char *name) {
    offers *known = user;
    lam_hint_offer(&known->hint, name);
    const char *list = text_in(&known->list);
    for (lam_word word; lam_word_next(&list, &word);) {
        if (is_text(word.text, name)) {
            return;
        }
    }
    known->is_cut = known->is_cut || known->list.size + strlen(name) > OFFERED_BYTES;
    if (!known->is_cut) {
        lam_write_text(&known->list, "%s%s", known->list.size > 0 ? ", " : "", name);
    }
}

static lam_status refuse(telling *tale, const char *name, lam_error *error) {
    offers known = {{name}};
    lam_entry_info entry;
    for (uint32_t i = 0; lam_behavior_inspect(tale->inspected->world, tale->agent, i, &entry);
         i++) {
        offer(&known, entry.name);
    }
    lami_visit_choices(tale, offer, &known);
    lam_words_agent(tale->inspected, tale->agent, &tale->line);
    lami_say(tale, " has no behavior, state or option '%s'%s", name, lam_hint_text(&known.hint));
    if (!*lam_hint_text(&known.hint) && known.list.size > 0) {
        lami_say(tale, "; it has %s%s", text_in(&known.list), known.is_cut ? " and more" : "");
    }
    known.list.size = 0;
    lam_words_clean(text_in(&tale->line), &known.list);
    lam_error_set(error, LAM_NOT_FOUND, "%s", text_in(&known.list));
    lam_writer_release(&known.list);
    return LAM_NOT_FOUND;
}

lam_status lam_why_not(const lam_inspected *inspected, lam_agent agent, const char *name,
                       const lam_outline *rows, lam_error *error) {
    if (!lam_agent_exists(inspected->world, agent)) {
        return lam_error_set(error, LAM_STALE, "there is no such agent");
    }
    if (!name || !*name) {
        return lam_error_set(error, LAM_INVALID, "why not what? Give a behavior, state or option");
    }
    telling tale = {inspected, agent, rows};
    uint32_t index = 0;
    lam_entry_info entry;
    if (find_entry(&tale, name, &index, &entry)) {
        tell_entry(&tale, index, &entry);
    }
    lami_tell_parts_named(&tale, name);
    const lam_status status = tale.told > 0 ? LAM_OK : refuse(&tale, name, error);
    lami_telling_end(&tale);
    return status;
}
