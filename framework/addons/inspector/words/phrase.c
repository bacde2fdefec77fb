/* One link of a chain, as a designer would say it. */
#include "telling.h"

#include <lamina/base/number.h>
#include <lamina/core/fact.h>
#include <lamina/core/standard.h>
#include <lamina/layers/behavior.h>

static bool begins_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static void say_agent(telling *tale, const lam_cause_info *link) {
    if (lam_agent_is_null(link->agent)) {
        lami_say(tale, "the game");
    } else {
        lami_say_party(tale, link->agent, &link->agent_was);
    }
}

static void say_subject(telling *tale, const lam_cause_info *link) {
    lami_say_party(tale, link->reason.subject, &link->subject_was);
}

static void say_doer(telling *tale, const link_place *place) {
    if (place->is_named) {
        say_agent(tale, place->link);
        lami_say(tale, " ");
    }
}

static void say_tick(telling *tale, const lam_cause_info *link) {
    lami_say(tale, " at tick ");
    lam_words_number(link->tick, &tale->line);
}

static void end_row(telling *tale, const link_place *place, bool is_dated) {
    const lam_cause_info *link = place->link;
    if (is_dated) {
        say_tick(tale, link);
    }
    const bool is_own = lam_agent_is_null(link->agent) || lam_agent_equal(link->agent, tale->agent);
    lami_give_row(tale, &(lam_outline_row){link->writer, 1, .cause = link->cause,
                                           .subject = is_own ? link->reason.subject : link->agent});
}

/* ---- Numbers and conditions ---- */

/* A measure may give its own, as in "speed, m/s". */
static const char *unit_of(const telling *tale, const char *measure) {
    const char *comma = strstr(measure, ", ");
    if (comma) {
        return comma + 2;
    }
    if (is_text(measure, "impact") || ends_with(measure, ".impact") || ends_with(measure, ".age")) {
        return "s";
    }
    const bool is_length = is_text(measure, "distance") || ends_with(measure, ".distance") ||
                           is_text(measure, "along");
    return is_length ? tale->inspected->length_unit : NULL;
}

static void say_measure(telling *tale, const lam_reason *reason) {
    lami_say(tale, " (");
    if (!is_text(reason->measure, reason->name) && !is_text(reason->measure, "value")) {
        lami_say(tale, "%.*s ", (int)strcspn(reason->measure, ","), reason->measure);
    }
    lami_say_amount(tale, reason->value, unit_of(tale, reason->measure));
    lami_say(tale, ")");
}

/* Whether the number is the one that its condition compares. */
static bool is_compared(const lam_reason *reason) {
    return reason->measure && reason->detail && strstr(reason->detail, reason->measure);
}

/* "as intruder.visible" adds nothing to the sighting on the next line. */
static bool goes_without_saying(const char *detail, const lam_cause_info *cause) {
    const char *flag = begins_with(detail, "not ") ? detail + strlen("not ") : detail;
    return cause && !strchr(flag, ' ') &&
           (ends_with(flag, ".visible") || ends_with(flag, ".known")) &&
           begins_with(flag, cause->reason.name) && *cause->reason.name;
}

static void say_grounds(telling *tale, const link_place *place) {
    const lam_reason *reason = &place->link->reason;
    const char *detail = reason->detail;
    if (!detail || !*detail || goes_without_saying(detail, place->cause)) {
        return;
    }
    if (begins_with(detail, "after ")) {
        double seconds = 0;
        const char *length = detail + strlen("after ");
        lami_say(tale, ", %s%s", detail,
                 lam_number_read(length, &seconds) == strlen(length) ? " s" : "");
    } else if (strstr(detail, " after ")) {
        lami_say(tale, ", %s", detail);
    } else if (begins_with(detail, "not (") && ends_with(detail, ")")) {
        lami_say(tale, ", as %.*s was false", (int)(strlen(detail) - strlen("not ()")),
                 detail + strlen("not ("));
    } else {
        lami_say(tale, ", as %s", detail);
    }
    const lam_reason *next = place->cause ? &place->cause->reason : NULL;
    if (is_compared(reason) && !(next && next->measure && next->value == reason->value)) {
        lami_say(tale, " (");
        lami_say_amount(tale, reason->value, unit_of(tale, reason->measure));
        lami_say(tale, ")");
    }
}

/* ---- Behavior ---- */

bool lami_link_is_entry(const lam_cause_info *link) {
    const char *verb = link->reason.verb;
    return is_text(link->writer, "behavior") &&
           (is_text(verb, "began") || is_text(verb, "resumed") || is_text(verb, "went on with"));
}

static void say_suppressed(telling *tale, const link_place *place, const char *winner) {
    const char *before = " (suppresses ";
    lam_entry_info info;
    for (uint32_t i = 0;
         winner && lam_behavior_inspect(tale->inspected->world, tale->agent, i, &info); i++) {
        if (is_text(info.by, winner)) {
            lami_say(tale, "%s%s", before, info.name);
            before = ", ";
        }
    }
    if (place->beaten && *place->beaten) {
        lami_say(tale, "%s%s", before, place->beaten);
        before = ", ";
    }
    lami_say(tale, "%s", is_text(before, ", ") ? ")" : "");
}

/* What it suppresses is known only for as long as it runs for this very reason. */
static void tell_entry(telling *tale, const link_place *place) {
    const lam_cause_info *link = place->link;
    lam_entry_info info = {0};
    bool is_live = false;
    lam_agent target = {0};
    for (uint32_t i = 0;
         !is_live && lam_behavior_inspect(tale->inspected->world, tale->agent, i, &info); i++) {
        is_live = info.cause.id == link->cause.id;
        target = is_live ? lam_behavior_work(tale->inspected->world, tale->agent, i).target.agent
                         : target;
    }
    if (place->is_named) {
        say_doer(tale, place);
        lami_say(tale, "%s ", link->reason.verb);
    }
    lami_say(tale, "%s", link->reason.name);
    if (!lam_agent_is_null(target) && !lam_agent_equal(target, link->reason.subject)) {
        lami_say(tale, ", now with the target ");
        lam_words_agent(tale->inspected, target, &tale->line);
    } else if (place->has_subject) {
        lami_say(tale, ", with the target ");
        say_subject(tale, link);
    }
    say_suppressed(tale, place, is_live ? link->reason.name : NULL);
    say_grounds(tale, place);
    if (is_live && info.status == LAM_ENTRY_HOLDING) {
        lami_say(tale, "; that has ended, but it holds on");
    }
    if (!place->cause && !link->cut && !place->is_named) {
        lami_say(tale, "%s", is_live && !*info.when ? ", which has no condition" : "");
        /* With no parent, it "went on" only because it began before tracing did. */
        lami_say(tale, ", since %stick ", link->reason.kind == LAM_REASON_BEGAN ? "" : "before ");
        lam_words_number(link->tick, &tale->line);
    }
    end_row(tale, place, place->is_named && place->is_dated);
}

/* ---- Perception ---- */

/* The percept, if the link is still its cause: then its numbers can be given as they are now. */
static const lam_percept *live_percept(const telling *tale, const lam_cause_info *link) {
    const lam_world *world = tale->inspected->world;
    const lam_fact fact = lam_fact_find(world, link->reason.name);
    return lam_fact_inspect(world, link->agent, fact).cause.id == link->cause.id
               ? lam_fact_get(world, link->agent, fact, lam_percept_table())
               : NULL;
}

static void say_thing(telling *tale, const lam_cause_info *link) {
    if (lam_agent_is_null(link->reason.subject)) {
        lami_say(tale, "%s", link->reason.name);
    } else {
        say_subject(tale, link);
    }
}

static void say_whereabouts(telling *tale, const lam_cause_info *link) {
    const lam_percept *now = live_percept(tale, link);
    const lam_reason *reason = &link->reason;
    say_thing(tale, link);
    if (is_text(reason->measure, "impact") && (!now || now->impact < LAM_NEVER)) {
        lami_say(tale, now ? " will hit in " : " was to hit in ");
        lami_say_amount(tale, now ? now->impact : reason->value, "s");
    } else if (is_text(reason->measure, "strength")) {
        lami_say(tale, now ? " has strength " : " had strength ");
        lami_say_amount(tale, now ? now->strength : reason->value, NULL);
    } else {
        lami_say(tale, !now ? " was " : now->visible ? " is " : " was last known ");
        lami_say_amount(tale, now ? now->distance : reason->value, tale->inspected->length_unit);
        lami_say(tale, " away");
    }
}

/* False if the verb is none of the perception layer's. */
static bool tell_sensed(telling *tale, const link_place *place) {
    static const char *const forms[][3] = {
        {"saw", "seen", "saw"},
        {"heard", "heard", "heard"},
        {"felt", "felt", "felt"},
        {"was told of", "told", "was told of"},
        {"remembered", "no longer sensed", "remembered"},
        {"lost", NULL, "lost track of"},
    };
    const lam_cause_info *link = place->link;
    uint32_t form = 0;
    while (form < LAM_COUNT(forms) && !is_text(link->reason.verb, forms[form][0])) {
        form++;
    }
    if (form == LAM_COUNT(forms)) {
        return false;
    }
    if (place->is_named || !forms[form][1] || !link->reason.measure) {
        say_doer(tale, place);
        lami_say(tale, "%s ", forms[form][2]);
        say_thing(tale, link);
    } else {
        const lam_cause_info *effect = place->effect;
        const bool is_told = effect && strstr(effect->reason.verb, "{subject}") &&
                             lam_agent_equal(effect->reason.subject, link->reason.subject);
        if (!is_told) {
            say_whereabouts(tale, link);
            end_row(tale, place, false);
        }
        lami_say(tale, "%s", forms[form][1]);
    }
    end_row(tale, place, true);
    return true;
}

/* ---- The rest ---- */

static void say_message(telling *tale, const link_place *place) {
    static const char *const forms[][2] = {
        {"order", "ordered"},        {"report", "reported"}, {"role", "gave the role"},
        {"sound", "made the sound"}, {"act", "did"},         {"cue", "reached the animation cue"},
    };
    const lam_cause_info *link = place->link;
    const lam_reason *reason = &link->reason;
    if (is_text(link->writer, "game") && lam_agent_equal(link->agent, tale->agent)) {
        lami_say(tale, "the game ");
    } else {
        say_doer(tale, place);
    }
    for (uint32_t i = 0; reason->detail && *reason->detail && i < LAM_COUNT(forms); i++) {
        if (is_text(reason->name, forms[i][0])) {
            lami_say(tale, "%s %s", forms[i][1], reason->detail);
            return;
        }
    }
    lami_say(tale, "sent the message %s", reason->name);
}

static void say_template(telling *tale, const link_place *place) {
    const lam_cause_info *link = place->link;
    const lam_reason *reason = &link->reason;
    if (place->is_named && !strstr(reason->verb, "{agent}")) {
        say_agent(tale, link);
        lami_say(tale, ": ");
    }
    for (const char *next = reason->verb; *next;) {
        size_t length = strcspn(next, "}") + 1;
        if (begins_with(next, "{subject}")) {
            say_subject(tale, link);
        } else if (begins_with(next, "{agent}")) {
            say_agent(tale, link);
        } else if (begins_with(next, "{name}")) {
            lami_say(tale, "%s", reason->name);
        } else if (begins_with(next, "{detail}")) {
            lami_say(tale, "%s", reason->detail ? reason->detail : "");
        } else if (begins_with(next, "{value}")) {
            lami_say_amount(tale, reason->value, NULL);
        } else {
            length = 1 + strcspn(next + 1, "{");
            lami_say(tale, "%.*s", (int)length, next);
        }
        next += length;
    }
}

static bool is_decision(const lam_cause_info *link) {
    return link && (link->reason.kind == LAM_REASON_BEGAN || link->reason.kind == LAM_REASON_ENDED);
}

static void say_plainly(telling *tale, const link_place *place) {
    const lam_cause_info *link = place->link;
    const lam_cause_info *effect = place->effect;
    const lam_reason *reason = &link->reason;
    if (is_decision(link) && is_decision(effect) && link->tick < effect->tick &&
        lam_agent_equal(link->agent, effect->agent) && is_text(link->writer, effect->writer)) {
        lami_say(tale, "before that, ");
    }
    say_doer(tale, place);
    lami_say(tale, "%s%s%s", reason->verb, *reason->verb && *reason->name ? " " : "", reason->name);
    if (place->has_subject && !lam_agent_equal(reason->subject, tale->agent)) {
        lami_say(tale, *reason->name ? ": " : " ");
        say_subject(tale, link);
    }
    if (reason->measure && !is_compared(reason)) {
        say_measure(tale, reason);
    }
    const size_t size = tale->line.size;
    say_grounds(tale, place);
    lami_say(tale, "%s", place->is_dated && tale->line.size > size ? "," : "");
}

static void say_fact(telling *tale, const link_place *place) {
    const lam_cause_info *link = place->link;
    const bool is_set = link->reason.kind == LAM_REASON_SET;
    lami_say(tale, "%s",
             !is_set                ? ""
             : link->reason.measure ? "the game set "
                                    : "the game changed ");
    if (place->is_named) {
        say_agent(tale, link);
        lami_say(tale, "'s ");
    }
    lami_say(tale, "%s", link->reason.name);
    if (link->reason.measure) {
        lami_say(tale, is_set ? " to " : " came to ");
        lami_say_amount(tale, link->reason.value, unit_of(tale, link->reason.measure));
    }
}

static void say_source(telling *tale, const link_place *place) {
    const lam_cause_info *link = place->link;
    lami_say(tale, "%s", link->reason.name);
    say_suppressed(tale, place, NULL);
    if (is_text(link->writer, "game")) {
        lami_say(tale, ", which the game has written since tick ");
    } else {
        lami_say(tale, ", for which the %s layer has given no reason since tick ", link->writer);
    }
    lam_words_number(link->tick, &tale->line);
}

void lami_tell_link(telling *tale, const link_place *place) {
    const lam_reason *reason = &place->link->reason;
    const bool is_worked_out = reason->measure && lam_agent_is_null(reason->subject) &&
                               (is_text(reason->verb, "computed") ||
                                is_text(reason->verb, "read") || is_text(reason->verb, "totalled"));
    bool is_dated = place->is_dated;
    if (lami_link_is_entry(place->link)) {
        tell_entry(tale, place);
        return;
    }
    if (reason->kind == LAM_REASON_SENSED && tell_sensed(tale, place)) {
        return;
    }
    if (strchr(reason->verb, '{')) {
        say_template(tale, place);
        is_dated = !place->cause;
    } else if (reason->kind == LAM_REASON_SENT) {
        say_message(tale, place);
    } else if (reason->kind == LAM_REASON_WROTE) {
        say_source(tale, place);
        is_dated = false;
    } else if (reason->kind == LAM_REASON_SET || is_worked_out) {
        say_fact(tale, place);
    } else {
        say_plainly(tale, place);
    }
    end_row(tale, place, is_dated);
}
