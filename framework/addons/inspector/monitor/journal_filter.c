#include "journal_filter.h"

#include <string.h>

/* The cheapest to test come first. */
typedef enum term_key {
    TICKS,
    KIND,
    WORLD,
    LAYER,
    TOPIC,
    NAME,
    ARCHETYPE,
    AGENT,
    KEY_COUNT
} term_key;

static const char *const keys[KEY_COUNT] = {"ticks", "kind", "world",     "layer",
                                            "topic", "name", "archetype", "agent"};

struct lami_journal_term {
    const lami_journal_term *next;
    term_key key;
    const char *text;
    uint32_t first, last; /* ticks */
};

const char *lami_journal_kind(lami_happening_kind kind) {
    static const char *const kinds[] = {"began", "ended", "message", "failure"};
    return kinds[kind];
}

/* ---- Reading ---- */

/* Leaves the tick alone if there are no digits. */
static bool read_tick(const char **text, uint32_t *tick) {
    const char *start = *text;
    uint64_t value = 0;
    for (; **text >= '0' && **text <= '9' && value <= UINT32_MAX; ++*text) {
        value = value * 10 + (uint64_t)(**text - '0');
    }
    *tick = *text != start ? (uint32_t)value : *tick;
    return value <= UINT32_MAX;
}

static lam_status read_ticks(lami_journal_term *term, lam_error *error) {
    const char *at = term->text;
    bool valid = read_tick(&at, &term->first);
    term->last = term->first;
    if (strncmp(at, "..", 2) == 0) {
        at += 2;
        term->last = UINT32_MAX;
        valid = read_tick(&at, &term->last) && valid;
    }
    return valid && !*at && term->first <= term->last
               ? LAM_OK
               : lam_error_set(error, LAM_INVALID,
                               "ticks takes 600, 600..900, 600.. or ..900, not '%s'", term->text);
}

static lam_status check_kind(const char *text, lam_error *error) {
    bool known = strcmp(text, "decision") == 0;
    for (lami_happening_kind kind = 0; kind <= LAMI_HAPPENED_FAILURE; kind++) {
        known = known || strcmp(text, lami_journal_kind(kind)) == 0;
    }
    return known ? LAM_OK
                 : lam_error_set(error, LAM_INVALID,
                                 "kind takes decision, began, ended, message or failure, not '%s'",
                                 text);
}

static lam_status read_key(const char *text, term_key *key, lam_error *error) {
    lam_hint hint = {text};
    for (*key = 0; *key < KEY_COUNT; ++*key) {
        if (strcmp(text, keys[*key]) == 0) {
            return LAM_OK;
        }
        lam_hint_offer(&hint, keys[*key]);
    }
    return lam_error_set(
        error, LAM_INVALID, "a filter has no key '%s'%s", text,
        *lam_hint_text(&hint)
            ? lam_hint_text(&hint)
            : "; it takes agent, archetype, layer, topic, name, kind, world and ticks");
}

/* A value may have spaces, so it runs to a comma or to the word that has the next '='. Ends it, and
 * returns what follows. */
static char *cut_value(char *value, bool *has_more) {
    char *end = value + strcspn(value, ",=");
    *has_more = *end == ',';
    if (*end == '=') {
        char *space = end;
        while (space > value && *space != ' ') {
            space--;
        }
        end = space > value ? space : value + strcspn(value, ", ");
    }
    char *next = end + (*end != '\0');
    for (*end = '\0'; end > value && end[-1] == ' '; end--) {
        end[-1] = '\0';
    }
    return next + strspn(next, " ");
}

/* Likewise for one in quotes, which may hold commas and '='. NULL if they are not closed. */
static char *cut_quoted(char *value, bool *has_more) {
    char *end = strchr(value, '"');
    while (end && !strchr(", ", end[1])) {
        end = strchr(end + 1, '"');
    }
    if (!end) {
        return NULL;
    }
    *end++ = '\0';
    end += strspn(end, " ");
    *has_more = *end == ',';
    end += *has_more;
    return end + strspn(end, " ");
}

static lam_status add_term(term_key key, const char *text, lam_arena *arena,
                           const lami_journal_term **filter, lam_error *error) {
    if (!*text) {
        return lam_error_set(error, LAM_INVALID, "'%s=' lacks a value", keys[key]);
    }
    lami_journal_term *term = lam_arena_allocate(arena, 1, sizeof *term);
    if (!term) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for a filter");
    }
    *term = (lami_journal_term){*filter, key, text};
    *filter = term;
    if (key == TICKS) {
        return read_ticks(term, error);
    }
    return key == KIND ? check_kind(text, error) : LAM_OK;
}

lam_status lami_journal_filter_read(const char *text, lam_arena *arena,
                                    const lami_journal_term **filter, lam_error *error) {
    *filter = NULL;
    char *at = lam_arena_copy_text(arena, text ? text + strspn(text, " ") : "");
    if (!at) {
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for a filter");
    }
    lam_status status = LAM_OK;
    term_key key = KEY_COUNT;
    for (bool has_more = false; status == LAM_OK && (*at || has_more);) {
        char *equals = at + strcspn(at, "=, \"");
        if (*equals == '=') {
            *equals = '\0';
            status = read_key(at, &key, error);
            at = equals + 1;
        } else if (!has_more) {
            return lam_error_set(error, LAM_INVALID,
                                 "a filter is made of KEY=VALUE, as in layer=tactics, not '%s'",
                                 at);
        }
        const bool is_quoted = *at == '"';
        char *value = at + is_quoted;
        at = is_quoted ? cut_quoted(value, &has_more) : cut_value(value, &has_more);
        if (!at) {
            return lam_error_set(error, LAM_INVALID, "the quotes before '%s' are not closed",
                                 value);
        }
        status = status == LAM_OK ? add_term(key, value, arena, filter, error) : status;
    }
    return status;
}

/* ---- Checking its names ---- */

static bool is_known(const lami_journal_term *term, const lam_inspected *inspected, lam_hint *hint,
                     lam_error *why) {
    switch (term->key) {
    case WORLD:
        lam_hint_offer(hint, inspected->name ? inspected->name : "");
        return inspected->name && strcmp(inspected->name, term->text) == 0;
    case LAYER:
        return lami_knows_layer(inspected->world, hint);
    case TOPIC:
        return lami_knows_listed(inspected->world, LAM_LISTED_TOPICS, hint);
    case ARCHETYPE:
        return lami_knows_listed(inspected->world, LAM_LISTED_ARCHETYPES, hint);
    case AGENT:
        return lami_whom_check(inspected, term->text, why) == LAM_OK;
    default:
        return true;
    }
}

lam_status lami_journal_filter_check(const lami_journal_term *filter, const lam_inspected *worlds,
                                     uint32_t count, lam_error *error) {
    for (const lami_journal_term *term = filter; term; term = term->next) {
        lam_hint hint = {term->text};
        lam_error why = {0};
        uint32_t at = 0;
        while (at < count && !is_known(term, &worlds[at], &hint, at == 0 ? &why : NULL)) {
            at++;
        }
        if (at == count) {
            return why.status != LAM_OK
                       ? lam_error_set(error, why.status, "%s", why.message)
                       : lam_error_set(error, LAM_NOT_FOUND, "there is no %s '%s'%s",
                                       keys[term->key], term->text, lam_hint_text(&hint));
        }
    }
    return LAM_OK;
}

/* ---- Filtering ---- */

typedef struct asking {
    const lami_journal_term *term;
    const lam_inspected *inspected;
    lam_writer *room;
} asking;

static bool is_text(const lami_journal_term *term, const char *text) {
    return text && strcmp(term->text, text) == 0;
}

static bool is_meant(void *user, const lami_party *party) {
    const asking *ask = user;
    return ask->term->key == ARCHETYPE
               ? is_text(ask->term, party->archetype)
               : lami_whom_fits(ask->inspected, ask->term->text, party, ask->room);
}

static bool fits(asking *ask, const lami_happening *happening) {
    const lami_journal_term *term = ask->term;
    switch (term->key) {
    case TICKS:
        return happening->tick >= term->first && happening->tick <= term->last;
    case KIND:
        return is_text(term, lami_journal_kind(happening->kind)) ||
               (happening->decision && is_text(term, "decision"));
    case WORLD:
        return is_text(term, ask->inspected->name);
    case LAYER:
        return is_text(term, happening->layer);
    case TOPIC:
        return is_text(term, happening->topic);
    case NAME:
        return is_text(term, happening->name);
    default:
        return !lam_agent_is_null(
            lami_happening_find(ask->inspected->world, happening, is_meant, ask).agent);
    }
}

bool lami_journal_filter_passes(const lami_journal_term *filter, const lam_inspected *inspected,
                                const lami_happening *happening, lam_writer *room) {
    for (term_key key = 0; key < KEY_COUNT; key++) {
        bool is_asked = false;
        bool is_met = false;
        for (const lami_journal_term *term = filter; term && !is_met; term = term->next) {
            is_asked = is_asked || term->key == key;
            is_met = term->key == key && fits(&(asking){term, inspected, room}, happening);
        }
        if (is_asked && !is_met) {
            return false;
        }
    }
    return true;
}
