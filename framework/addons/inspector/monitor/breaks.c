/* Breakpoints: reading one from a line, and finding where it holds. */
#include "monitor.h"

#include <lamina/base/number.h>
#include <lamina/core/describe.h>

#include <string.h>

enum {
    LONGEST_LINE = 500 /* bytes */
};

typedef enum break_kind {
    ON_DECISION,
    ON_FAILURE,
    ON_MESSAGE,
    ON_BEGIN,
    ON_END,
    ON_EXPRESSION,
} break_kind;

/* It lies in its own arena. A NULL name stands for any. */
typedef struct lami_break {
    lam_arena arena;
    lam_monitor_break shown;
    break_kind kind;
    const char *layer, *topic, *name, *whom;
    bool only_unheard;
    lami_watched *watched;
    uint32_t *true_for; /* by agent index: the generation for which the expression held, or 0 */
    uint32_t capacity;
} lami_break;

/* ---- Reading ---- */

typedef struct reading {
    const lam_monitor *monitor;
    lami_break *made;
    lam_error *error;
} reading;

static char *trimmed(char *text) {
    text += strspn(text, " \t");
    for (size_t length = strlen(text); length > 0 && strchr(" \t", text[length - 1]); length--) {
        text[length - 1] = '\0';
    }
    return text;
}

/* Cuts a word off the end of a text, if it is that one. */
static bool cut_last(char *text, const char *word) {
    char *last = strrchr(text, ' ');
    if (!last || strcmp(last + 1, word) != 0) {
        return false;
    }
    *last = '\0';
    trimmed(text);
    return true;
}

/* Cuts off what follows the last "for" outside quotes, and returns it, or NULL. */
static char *cut_whom(char *text) {
    char *found = NULL;
    char quote = '\0';
    for (char *at = text; *at; at++) {
        if (*at == quote || (!quote && (*at == '\'' || *at == '"'))) {
            quote = (char)(quote ? '\0' : *at);
        } else if (!quote && strncmp(at, " for", 4) == 0 && strchr(" ", at[4])) {
            found = at;
        }
    }
    if (found) {
        *found = '\0';
    }
    return found ? trimmed(found + 4) : NULL;
}

static char *unquoted(char *text) {
    const size_t length = strlen(text);
    if (length > 2 && strchr("'\"", *text) && text[length - 1] == *text) {
        text[length - 1] = '\0';
        return text + 1;
    }
    return text;
}

static lam_status out_of_memory(lam_error *error) {
    return lam_error_set(error, LAM_NO_MEMORY, "out of memory for a breakpoint");
}

static lam_status read_layer(const reading *read, char *rest) {
    read->made->kind = cut_last(rest, "fails") ? ON_FAILURE : ON_DECISION;
    read->made->layer = rest;
    lam_hint hint = {rest};
    return lami_knows_layer(lami_monitored(read->monitor)->world, &hint)
               ? LAM_OK
               : lam_error_set(read->error, LAM_NOT_FOUND, "there is no layer '%s'%s", rest,
                               lam_hint_text(&hint));
}

/* Whether the archetypes' descriptions have the name as a word of its own. */
static bool is_described(char *description, lam_hint *hint) {
    static const char between[] = " \n\t,:;()[]'\"";
    const bool is_phrase = strpbrk(hint->typed, between) != NULL;
    if (is_phrase && strstr(description, hint->typed)) {
        return true;
    }
    for (char *word = description; *word;) {
        char *end = word + strcspn(word, between);
        char *next = end + (*end != '\0');
        *end = '\0';
        if (strcmp(word, hint->typed) == 0) {
            return true;
        }
        lam_hint_offer(hint, word);
        word = next;
    }
    return false;
}

/* A game's own layer may decide on any name, so one that is not known is only doubted, unless it is
 * a slip away from one that is. */
static lam_status check_name(const reading *read) {
    lami_break *made = read->made;
    lam_world *world = lami_monitored(read->monitor)->world;
    if (*lam_world_name_text(world, lam_name_of(made->name)) ||
        lam_names_find(&read->monitor->texts, made->name, NULL)) {
        return LAM_OK;
    }
    lam_hint hint = {made->name};
    lam_writer description = {read->monitor->def.allocator};
    const bool known = lam_world_describe(world, LAM_DESCRIBE_TEXT, &description) != LAM_OK ||
                       (description.size > 0 && is_described((char *)description.bytes, &hint));
    lam_writer_release(&description);
    if (!known && *lam_hint_text(&hint) && !lam_hint_is_loose(&hint)) {
        return lam_error_set(read->error, LAM_NOT_FOUND,
                             "nothing is called '%s'%s Put it in quotes to insist", made->name,
                             lam_hint_text(&hint));
    }
    made->shown.doubt = known ? "" : "no archetype is known to use that name";
    return LAM_OK;
}

static lam_status read_name(const reading *read, char *text) {
    read->made->name = unquoted(text);
    return read->made->name == text ? check_name(read) : LAM_OK;
}

static lam_status read_message(const reading *read, char *rest) {
    const lam_world *world = lami_monitored(read->monitor)->world;
    read->made->kind = ON_MESSAGE;
    read->made->only_unheard = cut_last(rest, "unheard");
    read->made->topic = rest;
    /* A topic's name may have dots of its own. */
    char *dot = lam_topic_find(world, rest).id == 0 ? strrchr(rest, '.') : NULL;
    if (dot) {
        *dot = '\0';
    }
    lam_hint hint = {rest};
    if (!lami_knows_listed(world, LAM_LISTED_TOPICS, &hint)) {
        return lam_error_set(read->error, LAM_NOT_FOUND, "there is no topic '%s'%s", rest,
                             lam_hint_text(&hint));
    }
    return dot ? read_name(read, dot + 1) : LAM_OK;
}

static lam_status read_state(const reading *read, char *rest) {
    read->made->kind = cut_last(rest, "ends") ? ON_END : ON_BEGIN;
    cut_last(rest, "begins");
    return read_name(read, rest);
}

static lam_status read_expression(const reading *read, char *rest) {
    lami_break *made = read->made;
    made->kind = ON_EXPRESSION;
    made->watched =
        lami_watched_compile(lami_monitored(read->monitor)->world, rest, &made->arena, read->error);
    return made->watched ? LAM_OK : read->error->status;
}

static const struct {
    const char *word, *example;
    lam_status (*read)(const reading *read, char *rest);
} forms[] = {
    {"state", "flee", read_state},      {"behavior", "flee", read_state},
    {"message", "order", read_message}, {"when", "health < 0.25", read_expression},
    {"layer", "tactics", read_layer},
};

static lam_status read_subject(const reading *read, char *line) {
    if (strcmp(line, "fails") == 0) {
        read->made->kind = ON_FAILURE;
        return LAM_OK;
    }
    char *end = line + strcspn(line, " \t");
    char *rest = trimmed(end);
    *end = '\0';
    lam_hint hint = {line};
    lam_hint_offer(&hint, "fails");
    for (uint32_t i = 0; i < LAM_COUNT(forms); i++) {
        if (strcmp(line, forms[i].word) == 0) {
            return *rest ? forms[i].read(read, rest)
                         : lam_error_set(read->error, LAM_INVALID, "'%s' needs more, as in '%s %s'",
                                         line, line, forms[i].example);
        }
        lam_hint_offer(&hint, forms[i].word);
    }
    if (strcmp(line, "fails") == 0) {
        return lam_error_set(read->error, LAM_INVALID,
                             "for one layer's failure, write 'layer %s fails'", rest);
    }
    return lam_error_set(
        read->error, LAM_INVALID,
        "a breakpoint begins with state, behavior, message, when, layer or fails, not '%s'%s", line,
        lam_hint_text(&hint));
}

static lam_status read_break(const reading *read, const char *text) {
    lami_break *made = read->made;
    lam_writer clean = {read->monitor->def.allocator};
    char *line = lam_arena_copy_text(&made->arena, text);
    line = line ? trimmed(line) : NULL;
    lam_words_clean(line, &clean);
    made->shown =
        (lam_monitor_break){lam_arena_copy_text(&made->arena, lami_written(&clean)), "", true};
    const bool copied = line && made->shown.text && !clean.failed;
    lam_writer_release(&clean);
    if (!copied) {
        return out_of_memory(read->error);
    }
    char *whom = cut_whom(line);
    if (whom && !*whom) {
        return lam_error_set(read->error, LAM_INVALID,
                             "'for' needs an agent or an archetype, as in 'for player'");
    }
    made->whom = whom ? unquoted(whom) : NULL;
    const lam_status status = read_subject(read, trimmed(line));
    return status == LAM_OK && whom
               ? lami_whom_check(lami_monitored(read->monitor), made->whom, read->error)
               : status;
}

/* ---- Firing ---- */

/* Counts a hit. For the first of a tick it begins the words, and returns them to be finished. */
static lam_writer *hit(lam_monitor *monitor, lami_break *one, const lami_party *party) {
    const lam_inspected *inspected = lami_monitored(monitor);
    one->shown.hits += one->shown.hits < UINT32_MAX;
    one->shown.last_tick = lam_world_tick(inspected->world);
    if (*monitor->finding) {
        return NULL;
    }
    lam_writer *text = lami_emptied(&monitor->scratch);
    lami_party_write(inspected, party, text);
    return text;
}

static void finish_hit(lam_monitor *monitor, const lami_break *one, lam_agent agent) {
    lam_error words; /* which cuts between characters */
    lam_error_set(&words, LAM_OK, "%s",
                  monitor->scratch.failed ? one->shown.text : lami_written(&monitor->scratch));
    memcpy(monitor->finding, words.message, sizeof monitor->finding);
    monitor->finding_agent = agent;
}

static bool is_or_any(const char *wanted, const char *name) {
    return !wanted || strcmp(wanted, name) == 0;
}

static bool is_about(const lami_break *one, const lami_happening *happening) {
    const lami_happening_kind kind = happening->kind;
    const bool fits[] = {
        [ON_DECISION] = kind == LAMI_HAPPENED_BEGIN || kind == LAMI_HAPPENED_END,
        [ON_FAILURE] = kind == LAMI_HAPPENED_FAILURE,
        [ON_MESSAGE] = kind == LAMI_HAPPENED_MESSAGE && is_or_any(one->topic, happening->topic) &&
                       (!one->only_unheard || lami_is_unheard(happening->delivery)),
        [ON_BEGIN] = kind == LAMI_HAPPENED_BEGIN,
        [ON_END] = kind == LAMI_HAPPENED_END,
        [ON_EXPRESSION] = false,
    };
    return fits[one->kind] && is_or_any(one->layer, happening->layer) &&
           is_or_any(one->name, happening->name);
}

typedef struct asking {
    lam_monitor *monitor;
    const char *whom;
} asking;

static bool is_meant(void *user, const lami_party *party) {
    const asking *ask = user;
    return !ask->whom ||
           lami_whom_fits(lami_monitored(ask->monitor), ask->whom, party, &ask->monitor->scratch);
}

static void write_after(const char *before, const char *name, lam_writer *text) {
    lam_write_text(text, "%s", *name ? before : "");
    lam_words_clean(name, text);
}

static void write_happening(const lam_inspected *inspected, const lami_happening *happening,
                            lam_agent agent, lam_writer *text) {
    if (happening->decision && strchr(happening->decision->reason.verb, '{')) {
        write_after(": ", happening->layer, text);
        lam_write_text(text, ": ");
        lami_link_write(inspected, happening->decision, text);
    } else if (happening->decision) {
        write_after(": ", happening->layer, text);
        write_after(" ", happening->decision->reason.verb, text);
        write_after(" ", happening->name, text);
    } else if (happening->why) {
        write_after(": ", happening->layer, text);
        write_after(" gave up: ", happening->why, text);
    } else {
        const bool sent = lam_agent_equal(agent, happening->party.agent);
        write_after(sent ? " sent " : " was sent ", happening->topic, text);
        write_after(".", happening->name, text);
        const lami_party other =
            sent ? lami_party_of(inspected->world, happening->delivery->message.to.agent)
                 : happening->party;
        if (!sent || (!lam_agent_is_null(other.agent) && !lam_agent_equal(other.agent, agent))) {
            lam_write_text(text, sent ? " to " : " by ");
            lami_party_write(inspected, &other, text);
        }
        lam_write_text(text, "%s", lami_is_unheard(happening->delivery) ? ", unheard" : "");
    }
}

void lami_breaks_hear(lam_monitor *monitor, const lami_happening *happening) {
    const lam_inspected *inspected = lami_monitored(monitor);
    for (uint32_t i = 0; i < monitor->break_count; i++) {
        lami_break *one = monitor->breaks[i];
        if (!one->shown.on || !is_about(one, happening)) {
            continue;
        }
        asking ask = {monitor, one->whom};
        const lami_party party = lami_happening_find(inspected->world, happening, is_meant, &ask);
        lam_writer *text =
            one->whom && lam_agent_is_null(party.agent) ? NULL : hit(monitor, one, &party);
        if (text) {
            write_happening(inspected, happening, party.agent, text);
            finish_hit(monitor, one, party.agent);
        }
    }
}

static void evaluate(lam_monitor *monitor, lami_break *one, bool fires) {
    const lam_inspected *inspected = lami_monitored(monitor);
    if (!one->watched || !one->shown.on || !inspected->world) {
        return;
    }
    const lam_roster roster = lam_world_roster(inspected->world);
    if (!lam_reserve(&monitor->def.allocator, &one->true_for, &one->capacity, roster.count,
                     sizeof *one->true_for)) {
        one->shown.doubt = "memory ran out, so some agents may have been passed over";
    }
    lami_watched_bind(one->watched, inspected->world);
    asking ask = {monitor, one->whom};
    for (uint32_t i = 0; i < one->capacity; i++) {
        const lam_agent agent = i < roster.count ? roster.agents[i] : (lam_agent){0};
        const bool holds =
            !lam_agent_is_null(agent) && lami_watched_holds(one->watched, inspected->world, agent);
        const bool is_new = holds && one->true_for[i] != agent.generation;
        one->true_for[i] = holds ? agent.generation : 0;
        if (!is_new || !fires) {
            continue;
        }
        const lami_party party = lami_party_of(inspected->world, agent);
        lam_writer *text = is_meant(&ask, &party) ? hit(monitor, one, &party) : NULL;
        if (text) {
            lam_write_text(text, ": ");
            lami_watched_write(one->watched, inspected, text);
            finish_hit(monitor, one, agent);
        }
    }
}

void lami_breaks_update(lam_monitor *monitor, bool fires) {
    for (uint32_t i = 0; i < monitor->break_count; i++) {
        evaluate(monitor, monitor->breaks[i], fires);
    }
}

/* ---- The list ---- */

static void release_break(lam_monitor *monitor, const lami_break *one) {
    lam_arena arena = one->arena;
    lam_release(&monitor->def.allocator, one->true_for, one->capacity, sizeof *one->true_for);
    lam_arena_release(&arena);
}

static lam_status check_room(const lam_monitor *monitor, const char *text, lam_error *error) {
    if (!monitor || !text || !lami_monitored(monitor)->world) {
        return lam_error_set(error, LAM_INVALID,
                             "a breakpoint needs a text, and a monitor with a world");
    }
    if (strlen(text) > LONGEST_LINE) {
        return lam_error_set(error, LAM_LIMIT, "a breakpoint can be at most %d bytes long",
                             LONGEST_LINE);
    }
    return monitor->break_count < LAM_MONITOR_MAX_BREAKS
               ? LAM_OK
               : lam_error_set(error, LAM_LIMIT, "there can be at most %d breakpoints; remove one",
                               LAM_MONITOR_MAX_BREAKS);
}

lam_status lam_monitor_add_break(lam_monitor *monitor, const char *text, lam_error *error) {
    const lam_status status = check_room(monitor, text, error);
    if (status != LAM_OK) {
        return status;
    }
    lam_arena arena = {monitor->def.allocator};
    lami_break *made = lam_arena_allocate(&arena, 1, sizeof *made);
    if (!made) {
        return out_of_memory(error);
    }
    made->arena = arena;
    lam_error fault;
    if (read_break(&(reading){monitor, made, &fault}, text) != LAM_OK) {
        release_break(monitor, made);
        lam_words_clean(fault.message, lami_emptied(&monitor->scratch));
        return monitor->scratch.failed
                   ? out_of_memory(error)
                   : lam_error_set(error, fault.status, "%s", lami_written(&monitor->scratch));
    }
    monitor->breaks[monitor->break_count++] = made;
    evaluate(monitor, made, false);
    return LAM_OK;
}

bool lam_monitor_get_break(const lam_monitor *monitor, uint32_t index, lam_monitor_break *found) {
    if (!monitor || !found || index >= monitor->break_count) {
        return false;
    }
    *found = monitor->breaks[index]->shown;
    return true;
}

void lam_monitor_switch_break(lam_monitor *monitor, uint32_t index, bool on) {
    if (monitor && index < monitor->break_count && monitor->breaks[index]->shown.on != on) {
        monitor->breaks[index]->shown.on = on;
        evaluate(monitor, monitor->breaks[index], false);
    }
}

void lam_monitor_remove_break(lam_monitor *monitor, uint32_t index) {
    if (monitor && index < monitor->break_count) {
        release_break(monitor, monitor->breaks[index]);
        monitor->break_count--;
        for (uint32_t i = index; i < monitor->break_count; i++) {
            monitor->breaks[i] = monitor->breaks[i + 1];
        }
    }
}
