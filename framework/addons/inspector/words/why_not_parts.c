/* Why a part of a decider is not running. It knows no technique but the machine, whose states are
 * reached by links rather than chosen: any other kind answers through techniques/decide/parts.h. */
#include "telling.h"

#include <lamina/core/inventory.h>
#include <lamina/core/standard.h>
#include <lamina/techniques/decide/parts.h>

enum {
    MOST_STEPS = 8, /* parts that one answer goes into */
};

/* One of the agent's deciders. Start from `{tale}`. */
typedef struct host {
    telling *tale;
    uint32_t layer_index, next;
    const char *layer;
    const lam_decider *decider;
    const lam_chart *chart;
    lam_turn turn;
    uint32_t visited[MOST_STEPS];
    uint32_t visited_count;
} host;

static bool next_decider(host *at) {
    const lam_world *world = at->tale->inspected->world;
    for (const lam_layer_def *layer; (layer = lam_world_layer(world, at->layer_index));
         at->layer_index++, at->next = 0) {
        at->decider = lam_agent_decider(world, at->tale->agent, layer->name, at->next++, &at->turn);
        if (at->decider) {
            at->layer = layer->name;
            at->chart = lam_decider_chart(at->decider);
            return true;
        }
    }
    return false;
}

static const lam_chart_part *part_of(const host *at, uint32_t part) {
    return &at->chart->parts[part - 1];
}

static lam_part_info info_of(const host *at, uint32_t part) {
    lam_part_info info = {0};
    lam_decider_inspect(at->decider, &at->turn, part, &info);
    return info;
}

static const char *name_of(const host *at, uint32_t part) {
    const lam_chart_part *found = part_of(at, part);
    return *found->name ? found->name : found->kind;
}

static bool runs(const host *at, uint32_t part) {
    return info_of(at, part).status == LAM_PART_RUNNING;
}

/* The part itself or the nearest around it that is chosen among others; or 0. */
static uint32_t choice_at(const host *at, uint32_t part) {
    while (part != 0 && !info_of(at, part).choice) {
        part = part_of(at, part)->parent;
    }
    return part;
}

static void tell_reason(host *at, lam_outline_mark mark) {
    lami_give_row(at->tale, &(lam_outline_row){at->layer, 1, mark});
}

static void explain(host *at, uint32_t part);

/* ---- States ---- */

/* Whether a link to `target` enters a state: it is that one, or lies within it. */
static bool enters(const host *at, uint32_t target, uint32_t state) {
    for (uint32_t inner = target; inner != 0; inner = part_of(at, inner)->parent) {
        if (inner == state) {
            return true;
        }
    }
    return false;
}

static bool leads_in(const host *at, const lam_chart_link *link, uint32_t state) {
    return enters(at, link->to, state) && !enters(at, link->from, state);
}

static void tell_transition(host *at, uint32_t index) {
    const lam_chart_link *link = &at->chart->links[index];
    const lam_expression *condition = lam_decider_link_condition(at->decider, index);
    const bool is_from_any = is_text(part_of(at, link->from)->kind, "any");
    lami_say(at->tale, "the transition from %s ",
             is_from_any ? "any state" : name_of(at, link->from));
    if (condition && !lam_expression_holds(condition, at->turn.facts)) {
        lami_say(at->tale, "is shut: ");
        lami_say_failure(at->tale, condition, at->turn.facts);
    } else {
        lami_say(at->tale, "(%s) has not been taken", link->caption);
        const lam_part_info from = info_of(at, link->from);
        if (!is_from_any && from.status == LAM_PART_RUNNING) {
            lami_say(at->tale, " in the ");
            lami_say_amount(at->tale, from.seconds, "s");
            lami_say(at->tale, " that it has run");
        }
        lami_say(at->tale, "%s", condition ? ", though its condition holds now" : "");
    }
    tell_reason(at, LAM_OUTLINE_IDLE);
}

/* Returns whether any link leads to it. */
static bool explain_state(host *at, uint32_t state) {
    uint32_t open = 0;
    uint32_t shut = 0; /* one more than the first link from a state that is not running */
    for (uint32_t i = 0; i < at->chart->link_count; i++) {
        if (!leads_in(at, &at->chart->links[i], state)) {
            continue;
        }
        const uint32_t from = choice_at(at, at->chart->links[i].from);
        if (from == 0 || runs(at, from)) {
            tell_transition(at, i);
            open++;
        } else if (shut == 0) {
            shut = i + 1;
        }
    }
    if (open == 0 && shut != 0) {
        const lam_chart_link *link = &at->chart->links[shut - 1];
        const uint32_t from = choice_at(at, link->from);
        lami_say(at->tale, "it is reached from %s (%s), which is not running", name_of(at, from),
                 link->caption);
        tell_reason(at, LAM_OUTLINE_IDLE);
        explain(at, from);
    }
    return open > 0 || shut != 0;
}

/* ---- Parts that are chosen ---- */

/* Of those beside it that run, the one with the best score, or else the first; or 0. */
static uint32_t find_rival(const host *at, uint32_t part) {
    uint32_t rival = 0;
    float best = 0;
    for (uint32_t other = 1; other <= at->chart->part_count; other++) {
        if (part_of(at, other)->parent != part_of(at, part)->parent) {
            continue;
        }
        const lam_part_info info = info_of(at, other);
        const bool is_alike = is_text(part_of(at, other)->kind, part_of(at, part)->kind) ||
                              (!is_text(part_of(at, part)->kind, "goal") &&
                               !is_text(part_of(at, part)->kind, "action"));
        if (info.choice && is_alike && info.status == LAM_PART_RUNNING &&
            (rival == 0 || info.score > best)) {
            rival = other;
            best = info.score;
        }
    }
    return rival;
}

static void tell_rival(host *at, uint32_t part, const lam_part_info *own) {
    telling *tale = at->tale;
    const uint32_t rival = find_rival(at, part);
    const lam_part_info other = rival != 0 ? info_of(at, rival) : (lam_part_info){0};
    if (own->has_score && other.has_score && other.score != own->score) {
        lami_say(tale, other.score > own->score ? "%s outscores it, " : "%s keeps its place with ",
                 name_of(at, rival));
        lami_say_amount(tale, other.score, NULL);
        lami_say(tale, " against ");
        lami_say_amount(tale, own->score, NULL);
    } else if (rival != 0) {
        lami_say(tale,
                 rival < part ? "%s comes before it, and is running" : "%s is running instead",
                 name_of(at, rival));
    } else if (own->has_score) {
        lami_say(tale, "it scores ");
        lami_say_amount(tale, own->score, NULL);
    } else {
        lami_say(tale, "%s", *own->note ? "it is idle" : "it was not chosen when last looked at");
    }
    if (*own->note && !(other.score > own->score && strstr(own->note, "outscored"))) {
        lami_say(tale, " (%s)", own->note);
    }
    tell_reason(at, rival != 0 ? LAM_OUTLINE_SUPPRESSED : LAM_OUTLINE_IDLE);
}

/* Returns whether anything of its own keeps it from running. */
static bool tell_own_obstacles(host *at, const lam_part_info *info) {
    telling *tale = at->tale;
    const uint32_t before = tale->told;
    if (info->condition && !lam_expression_holds(info->condition, at->turn.facts)) {
        lami_say_failure(tale, info->condition, at->turn.facts);
        tell_reason(at, LAM_OUTLINE_IDLE);
    }
    if (info->status > LAM_PART_RUNNING) {
        const bool has_ended = info->status > LAM_PART_BARRED;
        if (has_ended || !*info->note) {
            lami_say(tale, "it %s %s", has_ended ? "has" : "is",
                     lam_part_status_text(info->status));
            lami_say(tale, "%s%s", *info->note ? ": " : "", info->note);
        } else {
            lami_say(tale, "it is held back: %s", info->note);
        }
        if (info->status == LAM_PART_BARRED && info->seconds > 0) {
            lami_say(tale, ", for another ");
            lami_say_amount(tale, info->seconds, "s");
        }
        tell_reason(at, LAM_OUTLINE_SUPPRESSED);
    }
    return tale->told > before;
}

static bool is_first_visit(host *at, uint32_t part) {
    for (uint32_t i = 0; i < at->visited_count; i++) {
        if (at->visited[i] == part) {
            return false;
        }
    }
    if (at->visited_count == MOST_STEPS) {
        lami_say(at->tale, "(the reasons go further)");
        tell_reason(at, LAM_OUTLINE_IDLE);
        return false;
    }
    at->visited[at->visited_count++] = part;
    return true;
}

static void explain(host *at, uint32_t part) {
    if (!is_first_visit(at, part)) {
        return;
    }
    const lam_part_info info = info_of(at, part);
    const uint32_t outer = choice_at(at, part_of(at, part)->parent);
    const bool is_reached = outer == 0 || runs(at, outer);
    const bool is_barred = tell_own_obstacles(at, &info);
    const bool is_linked = is_text(part_of(at, part)->kind, "state") && !info.has_score;
    const bool starts = strncmp(part_of(at, part)->caption, "start", strlen("start")) == 0;
    if (is_linked && (is_reached || !starts) &&
        (info.status == LAM_PART_PAUSED || explain_state(at, part))) {
        return;
    }
    if (!is_reached && (!is_barred || *part_of(at, outer)->name)) {
        lami_say(at->tale, "it lies within %s, which is not running", name_of(at, outer));
        tell_reason(at, LAM_OUTLINE_IDLE);
        explain(at, outer);
    } else if (is_linked && !is_barred) {
        lami_say(at->tale, "no transition leads to it");
        tell_reason(at, LAM_OUTLINE_IDLE);
    } else if (!is_barred) {
        tell_rival(at, part, &info);
    }
}

/* ---- Asking ---- */

static bool tell_if_stopped(host *at) {
    const bool is_stopped = lami_say_stopped(at->tale, at->layer);
    if (is_stopped) {
        tell_reason(at, LAM_OUTLINE_TROUBLE);
    }
    at->visited_count = 0;
    return is_stopped;
}

void lami_tell_parts_named(telling *tale, const char *name) {
    for (host at = {tale}; next_decider(&at);) {
        for (uint32_t part = 1; part <= at.chart->part_count; part++) {
            if (!is_text(name_of(&at, part), name) || !info_of(&at, part).choice) {
                continue;
            }
            const bool is_live = runs(&at, part);
            const bool is_named = *part_of(&at, part)->name != '\0';
            lami_say(tale, "the %s %s is %srunning", is_named ? part_of(&at, part)->kind : "task",
                     name, is_live ? "" : "not ");
            lami_give_row(tale, &(lam_outline_row){at.layer, 0,
                                                   is_live ? LAM_OUTLINE_LIVE : LAM_OUTLINE_IDLE});
            if (!tell_if_stopped(&at) && !is_live) {
                explain(&at, part);
            }
        }
    }
}

static bool requests(const lam_chart_part *part, const char *entry) {
    const char *caption = part->caption;
    lam_word first;
    return is_text(part->kind, "request") && lam_word_next(&caption, &first) &&
           is_text(first.text, entry);
}

static void tell_requester(host *at, uint32_t part) {
    const uint32_t owner = choice_at(at, part);
    const bool obeys = is_text(part_of(at, part)->kind, "obey");
    const char *target = strstr(part_of(at, part)->caption, " at ");
    if (owner != 0 && !runs(at, owner)) {
        lami_say(at->tale, "%s would%s, but is not running", name_of(at, owner),
                 obeys ? " if ordered" : "");
        tell_reason(at, LAM_OUTLINE_IDLE);
        explain(at, owner);
        return;
    }
    if (obeys) {
        lami_say(at->tale, "it would obey an order of that name, but has none");
    } else if (target && runs(at, part)) {
        lami_say(at->tale, "the request waits for its target, %s", target + strlen(" at "));
    } else {
        lami_say(at->tale, "%s has not come to that request, or it has ended",
                 owner != 0 ? name_of(at, owner) : at->layer);
    }
    tell_reason(at, LAM_OUTLINE_IDLE);
}

void lami_tell_requesters(telling *tale, const char *entry) {
    uint32_t count = 0;
    for (host at = {tale}; next_decider(&at);) {
        for (uint32_t part = 1; part <= at.chart->part_count && count < MOST_STEPS; part++) {
            if (requests(part_of(&at, part), entry) || is_text(part_of(&at, part)->kind, "obey")) {
                count++;
                if (tell_if_stopped(&at)) {
                    break;
                }
                tell_requester(&at, part);
            }
        }
    }
}

void lami_tell_running_parts(telling *tale) {
    for (host at = {tale}; next_decider(&at);) {
        uint32_t named = 0;
        for (uint32_t part = 1; part <= at.chart->part_count && named < MOST_STEPS; part++) {
            if (*part_of(&at, part)->name && choice_at(&at, part) == part && runs(&at, part)) {
                if (named == 0) {
                    lami_say(tale, "its %s layer is running ", at.layer);
                }
                lami_say(tale, "%s%s", named++ > 0 ? ", " : "", name_of(&at, part));
            }
        }
        if (named > 0) {
            tell_reason(&at, LAM_OUTLINE_LIVE);
        }
    }
}

void lami_visit_choices(telling *tale, void (*visit)(void *user, const char *name), void *user) {
    for (host at = {tale}; next_decider(&at);) {
        for (uint32_t part = 1; part <= at.chart->part_count; part++) {
            if (*part_of(&at, part)->name && info_of(&at, part).choice) {
                visit(user, part_of(&at, part)->name);
            }
        }
    }
}
