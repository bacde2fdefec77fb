/* Noticing trouble, and merging it into few warnings. */
#include "monitor.h"

#include <lamina/core/fact.h>
#include <lamina/core/standard.h>

#include <string.h>

enum {
    CASES = 4,   /* agents that a warning remembers */
    CHOICES = 6, /* names that are followed in one layer of one agent: its channels and depths */
    WAYS = 4,    /* places where one agent's layer may lie in the table */
    FLAP_RETURNS = 5, /* in a row. Dodging a few rocks one after another makes two or three */
    SUSPECTS = 256,   /* agents that are watched for staying stuck */
};

/* An agent that gets this far from where it stuck is free. */
static const float freed_in_radii = 3;

/* One that has neither said so nor had its flag up for this long no longer tries to move. A
 * patrol that gives up one point and tries the next says so only every few seconds. */
static const float resting_seconds = 15;

/* The gravest first. */
typedef enum trouble_kind {
    FAILED,
    STUCK,
    FLAPPING,
    UNHEARD,
    TROUBLE_KINDS
} trouble_kind;

typedef struct one_case {
    lami_party party;
    uint32_t tick;
    lam_cause cause;
} one_case;

/* Its texts are the monitor's, so they are compared by address. */
typedef struct warning {
    trouble_kind kind;
    const char *archetype, *layer;
    const char *first, *second; /* why; the goal; the two choices; the topic and its addressee */
    uint32_t count, first_tick;
    bool inexact;          /* a rewind took some of the count back, but not how much */
    one_case cases[CASES]; /* of different agents, the latest first */
    uint32_t case_count;
} warning;

typedef struct recent_choice {
    const char *name;
    uint32_t tick;    /* when it last began */
    uint32_t returns; /* quick ones in a row, each with a rival in between */
} recent_choice;

typedef struct chooser {
    lam_agent agent;
    const char *layer;
    uint32_t tick;
    recent_choice choices[CHOICES];
} chooser;

typedef struct suspect {
    lam_agent agent;
    lam_vec2 place;
    const char *layer, *goal;
    lam_cause cause;
    uint32_t since, latest; /* ticks at which it was known to be stuck */
    bool warned;
} suspect;

typedef struct lami_troubles {
    warning warnings[LAM_MONITOR_MAX_WARNINGS];
    uint32_t warning_count;
    suspect suspects[SUSPECTS];
    uint32_t suspect_count;
    chooser *choosers;
    size_t chooser_count;
} lami_troubles;

bool lami_troubles_open(lam_monitor *monitor) {
    lami_troubles *troubles = lam_allocate(&monitor->def.allocator, 1, sizeof *troubles);
    monitor->troubles = troubles;
    if (troubles) {
        troubles->chooser_count = monitor->def.memory / 8 / sizeof(chooser);
        troubles->choosers =
            lam_allocate(&monitor->def.allocator, troubles->chooser_count, sizeof(chooser));
    }
    return troubles && troubles->choosers;
}

void lami_troubles_close(lam_monitor *monitor) {
    lami_troubles *troubles = monitor->troubles;
    if (troubles) {
        lam_release(&monitor->def.allocator, troubles->choosers, troubles->chooser_count,
                    sizeof(chooser));
        lam_release(&monitor->def.allocator, troubles, 1, sizeof *troubles);
    }
}

/* ---- Merging ---- */

static bool is_same(const warning *first, const warning *second) {
    return first->kind == second->kind && first->archetype == second->archetype &&
           first->layer == second->layer &&
           (first->kind == FAILED ||
            (first->first == second->first && first->second == second->second));
}

static bool matters_less(const warning *first, const warning *second) {
    return first->kind != second->kind ? first->kind > second->kind
                                       : first->cases[0].tick < second->cases[0].tick;
}

/* When all are taken, the stalest of the mildest kind gives way. NULL if the new one is milder. */
static warning *find_warning(lami_troubles *troubles, const warning *wanted) {
    warning *least = troubles->warnings;
    for (uint32_t i = 0; i < troubles->warning_count; i++) {
        warning *other = &troubles->warnings[i];
        if (is_same(other, wanted)) {
            return other;
        }
        least = matters_less(other, least) ? other : least;
    }
    if (troubles->warning_count < LAM_MONITOR_MAX_WARNINGS) {
        least = &troubles->warnings[troubles->warning_count++];
    } else if (least->kind < wanted->kind) {
        return NULL;
    }
    *least = *wanted;
    return least;
}

static void warn(lam_monitor *monitor, warning wanted, lami_party party, lam_cause cause) {
    const one_case latest = {lami_party_keep(monitor, party),
                             lam_world_tick(lami_monitored(monitor)->world), cause};
    wanted.archetype = latest.party.archetype;
    wanted.first_tick = latest.tick;
    warning *found = find_warning(monitor->troubles, &wanted);
    if (!found) {
        return;
    }
    uint32_t at = 0;
    while (at < found->case_count && !lam_agent_equal(found->cases[at].party.agent, party.agent)) {
        at++;
    }
    found->case_count += at == found->case_count && at < CASES;
    memmove(found->cases + 1, found->cases, (at < CASES ? at : CASES - 1) * sizeof latest);
    found->cases[0] = latest;
    found->first = wanted.first;
    found->count += found->count < UINT32_MAX;
}

/* ---- Flapping ---- */

static chooser *find_chooser(lami_troubles *troubles, lam_agent agent, const char *layer) {
    const uint64_t hash = lam_hash_uint64(lam_name_of(layer).id, agent.index);
    chooser *stalest = NULL;
    for (uint32_t way = 0; way < WAYS; way++) {
        chooser *one = &troubles->choosers[(hash + way) % troubles->chooser_count];
        if (lam_agent_equal(one->agent, agent) && one->layer == layer) {
            return one;
        }
        stalest = !stalest || one->tick < stalest->tick ? one : stalest;
    }
    *stalest = (chooser){agent, layer};
    return stalest;
}

static recent_choice *find_choice(chooser *mind, const char *name) {
    recent_choice *stalest = mind->choices;
    for (recent_choice *one = mind->choices; one != mind->choices + CHOICES; one++) {
        if (one->name == name) {
            return one;
        }
        stalest = one->tick < stalest->tick || !one->name ? one : stalest;
    }
    *stalest = (recent_choice){name};
    return stalest;
}

/* One that began between this one's last start and now, and keeps coming back too. Those that begin
 * together are a state and its parts, and no rivals. */
static const recent_choice *find_rival(const chooser *mind, const recent_choice *own,
                                       uint32_t now) {
    const recent_choice *best = NULL;
    for (const recent_choice *one = mind->choices; one != mind->choices + CHOICES; one++) {
        if (one->tick > own->tick && one->tick < now && one->returns + 1 >= own->returns &&
            (!best || one->returns > best->returns)) {
            best = one;
        }
    }
    return best;
}

static void hear_begin(lam_monitor *monitor, const lami_happening *happening) {
    const char *layer = lami_keep_text(&monitor->texts, happening->layer);
    const uint32_t now = happening->tick;
    const uint32_t soon =
        lam_world_ticks_in(lami_monitored(monitor)->world, monitor->def.flap_seconds);
    chooser *mind = find_chooser(monitor->troubles, happening->party.agent, layer);
    recent_choice *own = find_choice(mind, lami_keep_text(&monitor->texts, happening->name));
    mind->tick = now;
    if (own->tick == now) {
        return;
    }
    const recent_choice *rival =
        own->tick > 0 && now - own->tick <= soon ? find_rival(mind, own, now) : NULL;
    own->returns = rival ? own->returns + 1 : 0;
    own->tick = now;
    /* The first of the two to get there speaks for the bout. */
    if (rival && own->returns == FLAP_RETURNS && rival->returns < FLAP_RETURNS) {
        const bool leads = strcmp(own->name, rival->name) < 0;
        warn(monitor,
             (warning){FLAPPING, .layer = layer, leads ? own->name : rival->name,
                       leads ? rival->name : own->name},
             happening->party, happening->decision->cause);
    }
}

/* ---- Stuck agents. A crowd holds anyone up for a moment, so only those that stay count ---- */

static void hear_stuck(lam_monitor *monitor, const lami_happening *happening) {
    lami_troubles *troubles = monitor->troubles;
    const lam_message *message = &happening->delivery->message;
    const lam_body *body = lam_agent_body(lami_monitored(monitor)->world, message->to.agent);
    uint32_t at = 0;
    while (at < troubles->suspect_count &&
           !lam_agent_equal(troubles->suspects[at].agent, message->to.agent)) {
        at++;
    }
    if (!body || at == SUSPECTS) {
        return;
    }
    suspect *one = &troubles->suspects[at];
    if (at == troubles->suspect_count) {
        *one = (suspect){message->to.agent, body->position, .since = happening->tick};
        troubles->suspect_count++;
    }
    one->layer = lami_keep_text(&monitor->texts, happening->layer);
    one->goal = lami_keep_text(&monitor->texts, happening->name);
    one->cause = message->cause;
    one->latest = happening->tick;
}

void lami_troubles_update(lam_monitor *monitor) {
    lami_troubles *troubles = monitor->troubles;
    const lam_world *world = lami_monitored(monitor)->world;
    const uint32_t now = lam_world_tick(world);
    const lam_fact flag = lam_fact_find(world, "stuck");
    uint32_t kept = 0;
    for (uint32_t i = 0; i < troubles->suspect_count; i++) {
        suspect one = troubles->suspects[i];
        const lam_body *body = lam_agent_body(world, one.agent);
        one.latest = lam_fact_get_bool(world, one.agent, flag) ? now : one.latest;
        if (!body || now - one.latest > lam_world_ticks_in(world, resting_seconds) ||
            lam_plane_distance(lam_world_plane(world), body->position, one.place) >
                freed_in_radii * body->radius) {
            continue;
        }
        if (!one.warned &&
            one.latest - one.since >= lam_world_ticks_in(world, monitor->def.stuck_seconds)) {
            one.warned = true;
            warn(monitor, (warning){STUCK, .layer = one.layer, one.goal},
                 lami_party_of(world, one.agent), one.cause);
        }
        troubles->suspects[kept++] = one;
    }
    troubles->suspect_count = kept;
}

/* ---- Messages that nobody hears ---- */

/* An order with no name withdraws one, and asks nothing. */
static bool needs_hearer(const lami_happening *happening) {
    const lam_delivery *delivery = happening->delivery;
    return !delivery->is_notice && (delivery->message.topic.id != LAM_TOPIC_ORDER.id ||
                                    ((const lam_order *)delivery->message.payload)->name.id != 0);
}

/* It is no fault that the addressee has just died, that an area is empty, or that a subscriber is
 * not listening now. It is one if none of the audience ever could. */
static void hear_unheard(lam_monitor *monitor, const lami_happening *happening) {
    const lam_address *to = &happening->delivery->message.to;
    const lami_party addressee = lami_party_of(lami_monitored(monitor)->world, to->agent);
    if (happening->delivery->has_subscriber || !needs_hearer(happening) ||
        (!lam_agent_is_null(to->agent) && !addressee.archetype)) {
        return;
    }
    const warning wanted = {UNHEARD, .layer = lami_keep_text(&monitor->texts, happening->layer),
                            lami_keep_text(&monitor->texts, happening->topic),
                            lami_keep_text(&monitor->texts, addressee.archetype)};
    warn(monitor, wanted, happening->party.archetype ? happening->party : addressee,
         happening->delivery->message.cause);
}

void lami_troubles_hear(lam_monitor *monitor, const lami_happening *happening) {
    if (happening->kind == LAMI_HAPPENED_BEGIN) {
        hear_begin(monitor, happening);
    } else if (happening->kind == LAMI_HAPPENED_FAILURE) {
        const warning wanted = {FAILED, .layer = lami_keep_text(&monitor->texts, happening->layer),
                                lami_keep_text(&monitor->texts, happening->why)};
        warn(monitor, wanted, happening->party, (lam_cause){0});
    } else if (happening->delivery && happening->delivery->message.topic.id == LAM_TOPIC_STUCK.id) {
        hear_stuck(monitor, happening);
    } else if (happening->delivery && lami_is_unheard(happening->delivery)) {
        hear_unheard(monitor, happening);
    }
}

void lami_troubles_drop_after(lam_monitor *monitor, uint32_t tick) {
    lami_troubles *troubles = monitor->troubles;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < troubles->warning_count; i++) {
        warning one = troubles->warnings[i];
        for (uint32_t j = 0; j < one.case_count; j++) {
            if (one.cases[j].tick > tick) {
                one.cases[j] = (one_case){one.cases[j].party};
                one.inexact = true;
                one.count = 1;
            }
        }
        if (one.first_tick <= tick) {
            troubles->warnings[kept++] = one;
        }
    }
    troubles->warning_count = kept;
    troubles->suspect_count = 0;
    memset(troubles->choosers, 0, troubles->chooser_count * sizeof(chooser));
}

/* ---- In words ---- */

static void write_quoted(const char *before, const char *name, lam_writer *text) {
    lam_write_text(text, "%s'", before);
    lam_words_clean(name, text);
    lam_write_text(text, "'");
}

static void write_trouble(const lam_monitor *monitor, const warning *one, lam_writer *text) {
    lam_words_clean(one->archetype, text);
    lam_write_text(text, "%s", one->archetype ? ": " : "");
    if (one->kind == FAILED) {
        lam_words_clean(one->layer, text);
        lam_write_text(text, " gave up: ");
        lam_words_clean(one->first, text);
    } else if (one->kind == STUCK) {
        lam_write_text(text, "got nowhere for %g s", (double)monitor->def.stuck_seconds);
        if (*one->first) {
            write_quoted(" in ", one->first, text);
        }
    } else if (one->kind == FLAPPING) {
        lam_words_clean(one->layer, text);
        write_quoted(" flips between ", one->first, text);
        write_quoted(" and ", one->second, text);
    } else {
        lam_write_text(text, "%s", strcmp(one->layer, "game") == 0 ? "the " : "");
        lam_words_clean(one->layer, text);
        write_quoted(" posts ", one->first, text);
        lam_write_text(text, ", which no %s", *one->second ? "layer of " : "archetype");
        lam_words_clean(one->second, text);
        lam_write_text(text, " subscribes to");
    }
    if (one->count > 1 || one->inexact) {
        lam_write_text(text, " (%s", one->inexact ? "at least " : "");
        lam_words_number(one->count, text);
        lam_write_text(text, " time%s since tick ", one->count > 1 ? "s" : "");
        lam_words_number(one->first_tick, text);
        lam_write_text(text, ")");
    }
}

static void add_rows(const lam_monitor *monitor, const warning *one, const lam_outline *rows,
                     lam_writer *text) {
    static const char *const labels[TROUBLE_KINDS] = {"failed", "stuck", "flapping", "unheard"};
    const lam_inspected *inspected = lami_monitored(monitor);
    write_trouble(monitor, one, lami_emptied(text));
    const lam_outline_row heading = {
        labels[one->kind],
        .mark = one->kind <= STUCK ? LAM_OUTLINE_TROUBLE : LAM_OUTLINE_SUPPRESSED,
        .subject = one->cases[0].party.agent,
    };
    lam_outline_add(rows, &heading, "%s", lami_written(text));
    for (const one_case *known = one->cases; known != one->cases + one->case_count; known++) {
        const bool is_gone = !lam_agent_is_null(known->party.agent) &&
                             !lam_agent_exists(inspected->world, known->party.agent);
        lami_party_write(inspected, &known->party, lami_emptied(text));
        if (known->tick > 0) {
            lam_write_text(text, " at tick ");
            lam_words_number(known->tick, text);
        }
        const lam_outline_row row = {"", 1, is_gone ? LAM_OUTLINE_IDLE : LAM_OUTLINE_PLAIN,
                                     known->cause, known->party.agent};
        lam_outline_add(rows, &row, "%s%s", lami_written(text), is_gone ? " (not here now)" : "");
    }
}

/* Unless it is on its way back there, a monitor says nothing of what lies ahead of the world. */
static bool is_shown(const lam_monitor *monitor, const warning *one) {
    const lam_world *world = lami_monitored(monitor)->world;
    return world && (monitor->mode != LAM_MONITOR_LIVE || one->first_tick <= lam_world_tick(world));
}

void lam_monitor_warnings(const lam_monitor *monitor, const lam_outline *rows) {
    if (!monitor) {
        return;
    }
    lam_writer text = {monitor->def.allocator};
    for (trouble_kind kind = 0; kind < TROUBLE_KINDS; kind++) {
        for (uint32_t i = 0; i < monitor->troubles->warning_count; i++) {
            const warning *one = &monitor->troubles->warnings[i];
            if (one->kind == kind && is_shown(monitor, one)) {
                add_rows(monitor, one, rows, &text);
            }
        }
    }
    lam_writer_release(&text);
}

uint32_t lam_monitor_warning_tick(const lam_monitor *monitor, uint32_t row) {
    for (trouble_kind kind = 0; monitor && kind < TROUBLE_KINDS; kind++) {
        for (uint32_t i = 0; i < monitor->troubles->warning_count; i++) {
            const warning *one = &monitor->troubles->warnings[i];
            const uint32_t count =
                one->kind == kind && is_shown(monitor, one) ? one->case_count : 0;
            if (row < count) {
                return one->cases[row].tick;
            }
            row -= count;
        }
    }
    return 0;
}

uint32_t lam_monitor_warning_count(const lam_monitor *monitor) {
    uint32_t count = 0;
    for (uint32_t i = 0; monitor && i < monitor->troubles->warning_count; i++) {
        count += is_shown(monitor, &monitor->troubles->warnings[i]);
    }
    return count;
}

void lam_monitor_clear_warnings(lam_monitor *monitor) {
    if (monitor) {
        monitor->troubles->warning_count = 0;
    }
}
