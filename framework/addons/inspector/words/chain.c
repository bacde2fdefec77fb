/* Which links of a chain are worth telling, and how it ends. */
#include "telling.h"

typedef enum chain_end {
    END_ROOT,
    END_FORGOTTEN,
    END_LOOP,
    END_TOO_LONG,
    END_AS_ABOVE,
} chain_end;

typedef struct chain {
    lam_cause_info links[LAM_CHAIN_LENGTH];
    uint32_t count;
    chain_end end;
} chain;

bool lami_chain_has(const lam_world *world, lam_cause head, lam_cause cause) {
    lam_cause_info link = {.reason.parent = head};
    for (uint32_t depth = 0;
         depth < LAM_CHAIN_LENGTH && lam_cause_inspect(world, link.reason.parent, &link); depth++) {
        if (link.cause.id == cause.id) {
            return true;
        }
    }
    return false;
}

/* The link before each of these says all that the message does. */
static bool is_plumbing(const lam_cause_info *link) {
    if (link->reason.kind == LAM_REASON_SENT &&
        (is_text(link->reason.name, "entered") || is_text(link->reason.name, "left"))) {
        return true; /* a trigger's, which are posted as the game's are */
    }
    static const char *const topics[] = {"order",   "role",  "noticed",     "lost",    "finished",
                                         "arrived", "stuck", "unreachable", "sighting"};
    for (uint32_t i = 0; link->reason.kind == LAM_REASON_SENT && i < LAM_COUNT(topics); i++) {
        if (is_text(link->reason.name, topics[i])) {
            return !is_text(link->writer, "game");
        }
    }
    return false;
}

static bool is_carrier(const lam_inspected *inspected, const lam_cause_info *link) {
    const char *topics = link->reason.kind == LAM_REASON_SENT ? inspected->carriers : NULL;
    for (lam_word topic; link->reason.parent.id != 0 && lam_word_next(&topics, &topic);) {
        if (is_text(link->reason.name, topic.text)) {
            return true;
        }
    }
    return false;
}

static bool says_nothing(const lam_cause_info *link, const lam_cause_info *effect) {
    if (link->reason.parent.id == 0 || link->cut) {
        return false;
    }
    const bool is_same = effect && lam_agent_equal(link->agent, effect->agent) &&
                         is_text(link->reason.name, effect->reason.name);
    const bool is_same_story = is_same && link->reason.kind != LAM_REASON_BEGAN &&
                               is_text(link->reason.verb, effect->reason.verb) &&
                               lam_agent_equal(link->reason.subject, effect->reason.subject);
    return is_plumbing(link) || is_text(link->reason.verb, "accepted") || is_same_story ||
           (is_same && is_text(link->reason.verb, "requested")) ||
           (is_same && lami_link_is_entry(link) && effect->reason.kind == LAM_REASON_ENDED);
}

/* A machine that goes round on timers has a chain as long as its life. */
static bool repeats(const chain *told, const lam_cause_info *link) {
    for (uint32_t i = 0; link->reason.kind == LAM_REASON_BEGAN && i < told->count; i++) {
        const lam_cause_info *later = &told->links[i];
        if (later->tick > link->tick && lam_agent_equal(later->agent, link->agent) &&
            is_text(later->writer, link->writer) &&
            is_text(later->reason.verb, link->reason.verb) &&
            is_text(later->reason.name, link->reason.name)) {
            return true;
        }
    }
    return false;
}

static void gather(const lam_inspected *inspected, lam_cause cause, chain *told) {
    told->count = 0;
    told->end = END_ROOT;
    lam_cause_info link = {0};
    for (uint32_t walked = 0; cause.id != 0; cause = link.reason.parent) {
        if (walked++ == LAM_CHAIN_LENGTH) {
            told->end = END_TOO_LONG;
            return;
        }
        if (!lam_cause_inspect(inspected->world, cause, &link)) {
            told->end = END_FORGOTTEN;
            return;
        }
        if (is_carrier(inspected, &link) ||
            says_nothing(&link, told->count > 0 ? &told->links[told->count - 1] : NULL)) {
            continue;
        }
        if (repeats(told, &link)) {
            told->end = END_LOOP;
            return;
        }
        told->links[told->count++] = link;
    }
    told->end = link.cut ? END_FORGOTTEN : END_ROOT;
}

static bool is_last_with_subject(const chain *told, uint32_t index) {
    const lam_agent subject = told->links[index].reason.subject;
    for (uint32_t i = index + 1; i < told->count; i++) {
        if (lam_agent_equal(told->links[i].reason.subject, subject)) {
            return false;
        }
    }
    return !lam_agent_is_null(subject);
}

static void tell_end(telling *tale, const chain *told) {
    static const char *const ends[] = {
        [END_FORGOTTEN] = "(the earlier causes are forgotten)",
        [END_LOOP] = "(and so on, round the same loop)",
        [END_AS_ABOVE] = "(and so on, as above)",
        [END_TOO_LONG] = "(the chain goes further back)",
    };
    const char *end = ends[told->end];
    if (!lam_world_is_tracing(tale->inspected->world)) {
        end = "(no causes are known while tracing is off)";
    } else if (told->count == 0 && !end) {
        end = "(no cause was recorded)";
    }
    if (end) {
        lami_say(tale, "%s", end);
        lami_give_row(tale, &(lam_outline_row){"", 1, LAM_OUTLINE_IDLE});
    }
}

void lami_tell_chain(telling *tale, lam_cause cause, const char *beaten) {
    chain told;
    gather(tale->inspected, cause, &told);
    uint32_t tick = lam_world_tick(tale->inspected->world); /* the last that the reader knows */
    bool has_crossed = false;
    for (uint32_t i = 0; i < told.count && told.end != END_AS_ABOVE; i++) {
        const lam_cause_info *link = &told.links[i];
        if (i + 2 < told.count &&
            lami_chain_has(tale->inspected->world, tale->above, link->cause)) {
            told.end = END_AS_ABOVE;
        }
        const bool is_last = i + 1 == told.count;
        const bool is_foreign = !lam_agent_equal(link->agent, tale->agent);
        const link_place place = {
            link,
            i > 0 ? link - 1 : NULL,
            is_last ? NULL : link + 1,
            .is_named = lam_agent_is_null(link->agent) ? link->reason.kind == LAM_REASON_SENT
                                                       : has_crossed || is_foreign,
            .is_dated = is_last || link->tick != tick,
            .has_subject = is_last_with_subject(&told, i),
            .beaten = beaten,
        };
        lami_tell_link(tale, &place);
        has_crossed = has_crossed || (is_foreign && !lam_agent_is_null(link->agent));
        if (lami_link_is_entry(link)) {
            beaten = NULL;
        } else if (!strchr(link->reason.verb, '{')) {
            tick = link->tick;
        }
    }
    tell_end(tale, &told);
}

void lam_why_cause(const lam_inspected *inspected, lam_agent agent, lam_cause cause,
                   const lam_outline *rows) {
    telling tale = {inspected, agent, rows};
    lami_tell_chain(&tale, cause, NULL);
    lami_telling_end(&tale);
}
