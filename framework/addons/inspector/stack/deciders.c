/* The live deciders of a layer: every part, running or not, whatever the technique. */
#include "teller.h"

#include <lamina/techniques/decide/parts.h>

#include <string.h>

enum {
    MOST_IN_SUMMARY = 4
};

typedef struct part_facts {
    lam_part_info info;
    uint32_t depth;
    uint32_t child_count;
    float best_score;     /* among its children */
    const char *entrance; /* the caption of a link to it that could be taken now */
    uint32_t origin;      /* a part with any link to it */
} part_facts;

typedef struct live_decider {
    const lam_decider *decider;
    lam_turn turn;
    const lam_chart *chart;
    part_facts *parts; /* by number; the first stands for the whole */
} live_decider;

static const lam_chart_part *charted(const live_decider *live, uint32_t part) {
    return &live->chart->parts[part - 1];
}

static bool is_running(const live_decider *live, uint32_t part) {
    return live->parts[part].info.status == LAM_PART_RUNNING;
}

/* A part that keeps nothing, as a machine's "any", is in force along with the one around it. */
static bool is_in_force(const live_decider *live, uint32_t part) {
    while (part > 0 && live->parts[part].info.status == LAM_PART_PLAIN) {
        part = charted(live, part)->parent;
    }
    return part == 0 || is_running(live, part);
}

/* A tree or a script would only take width from its root, which says as much. */
static bool is_wrapper(const live_decider *live, uint32_t part) {
    const part_facts *facts = &live->parts[part];
    return facts->info.is_task && facts->child_count == 1 && !*charted(live, part)->caption &&
           live->parts[part + 1].info.choice && !*charted(live, part + 1)->name;
}

static bool open_decider(lami_teller *teller, const char *layer, uint32_t index,
                         live_decider *live) {
    live->decider = lam_agent_decider(teller->world, teller->agent, layer, index, &live->turn);
    live->chart = live->decider ? lam_decider_chart(live->decider) : NULL;
    live->parts = live->chart ? lam_allocate(&teller->text.allocator, live->chart->part_count + 1,
                                             sizeof *live->parts)
                              : NULL;
    if (!live->parts) {
        return false;
    }
    for (uint32_t part = 1; part <= live->chart->part_count; part++) {
        part_facts *facts = &live->parts[part];
        part_facts *parent = &live->parts[charted(live, part)->parent];
        lam_decider_inspect(live->decider, &live->turn, part, &facts->info);
        parent->child_count++;
        parent->best_score = lam_max(parent->best_score, facts->info.score);
    }
    for (uint32_t i = live->chart->link_count; i-- > 0;) {
        const lam_chart_link *link = &live->chart->links[i];
        if (link->from != link->to && strcmp(charted(live, link->to)->kind, "state") == 0) {
            part_facts *to = &live->parts[link->to];
            to->origin = link->from;
            to->entrance = is_in_force(live, link->from) ? link->caption : to->entrance;
        }
    }
    for (uint32_t part = 1; part <= live->chart->part_count; part++) {
        live->parts[part].depth =
            live->parts[charted(live, part)->parent].depth + !is_wrapper(live, part);
    }
    return true;
}

static void close_decider(lami_teller *teller, live_decider *live) {
    lam_release(&teller->text.allocator, live->parts, live->chart->part_count + 1,
                sizeof *live->parts);
}

/* The one plain task of a state, a leaf or an option shares its row. It follows that part. */
static bool is_merged(const live_decider *live, uint32_t part) {
    if (part > live->chart->part_count || live->parts[part].child_count > 0) {
        return false;
    }
    const uint32_t parent = charted(live, part)->parent;
    return parent > 0 && live->parts[parent].child_count == 1 && live->parts[part].info.is_task &&
           !live->parts[parent].info.is_task;
}

static void tell_state(lami_teller *teller, const live_decider *live, uint32_t part) {
    lam_field field;
    for (uint32_t cursor = 0; lam_decider_next_state(live->decider, part, &cursor, &field);) {
        lami_relate_field(teller, &field, live->turn.state);
    }
}

static void tell_words(lami_teller *teller, const char *words) {
    if (words && *words) {
        lami_relate_also(teller, "%s", words);
    }
}

/* What a task says of itself, or else what it was given and what it holds. */
static void tell_task(lami_teller *teller, const live_decider *live, uint32_t part) {
    const lam_part_info *info = &live->parts[part].info;
    if (*info->note && !(live->parts[part].child_count > 0 && info->is_summary)) {
        tell_words(teller, info->note);
        return;
    }
    tell_words(teller, charted(live, part)->caption);
    if (!info->is_told && info->status != LAM_PART_IDLE) {
        tell_state(teller, live, part);
    }
}

static void tell_merged(lami_teller *teller, const live_decider *live, uint32_t part) {
    const lam_chart_part *task = charted(live, part);
    const char *note = live->parts[part].info.note;
    const char *words = *note ? note : *task->caption ? task->caption : task->name;
    const char *owner = charted(live, task->parent)->name;
    if (strcmp(words, owner) == 0) {
        return;
    }
    const bool is_named = strcmp(task->kind, owner) != 0;
    if (is_named || *words) {
        lami_relate_also(teller, "%s%s%s", is_named ? task->kind : "",
                         is_named && *words ? " " : "", words);
    }
    if (!live->parts[part].info.is_told && is_running(live, part)) {
        tell_state(teller, live, part);
    }
}

/* What an idle part waits for. False if there is nothing to say. */
static bool tell_hindrance(lami_teller *teller, const live_decider *live, uint32_t part,
                           bool has_task) {
    const part_facts *facts = &live->parts[part];
    const lam_expression *condition = facts->info.condition;
    if (condition && !lam_expression_holds(condition, live->turn.facts)) {
        /* A leaf with no name of its own goes by its task's argument, which alone says little. */
        const char *kind = has_task ? charted(live, part + 1)->kind : "";
        const char *name = charted(live, part)->name;
        if (has_task && strcmp(kind, "request") != 0 && strcmp(kind, name) != 0 &&
            strstr(charted(live, part + 1)->caption, name)) {
            tell_words(teller, kind);
        }
        lami_relate_need(teller, condition, live->turn.facts);
    } else if (facts->entrance) {
        tell_words(teller, facts->entrance);
    } else if (facts->origin > 0 && *charted(live, facts->origin)->name) {
        lami_relate_also(teller, "by way of %s", charted(live, facts->origin)->name);
    } else {
        return false;
    }
    return true;
}

static void tell_standing(lami_teller *teller, const live_decider *live, uint32_t part) {
    const part_facts *facts = &live->parts[part];
    const lam_part_info *info = &facts->info;
    if (info->has_score) {
        lami_relate(teller, "%.2f", (double)info->score);
    }
    if (info->status == LAM_PART_PAUSED || info->status >= LAM_PART_SUCCEEDED) {
        tell_words(teller, lam_part_status_text(info->status));
    }
    if (info->status == LAM_PART_RUNNING && info->seconds > 0) {
        lami_relate_also(teller, "for %.1f s", (double)info->seconds);
    }
    tell_words(teller, info->note);
    if (info->status == LAM_PART_BARRED && info->seconds > 0) {
        lami_relate(teller, " for %.1f s", (double)info->seconds);
    }
    const bool has_task = is_merged(live, part + 1) && charted(live, part + 1)->parent == part;
    if (info->status == LAM_PART_IDLE && tell_hindrance(teller, live, part, has_task)) {
        return;
    }
    if (has_task && (info->status != LAM_PART_BARRED &&
                     (info->status != LAM_PART_IDLE || teller->text.size == 0))) {
        tell_merged(teller, live, part + 1);
    }
    const lam_chart_part *chart = charted(live, part);
    if (teller->text.size == 0 && strcmp(chart->caption, chart->name) != 0) {
        tell_words(teller, chart->caption);
    }
}

static lam_outline_mark mark_of(const live_decider *live, uint32_t part) {
    switch (live->parts[part].info.status) {
    case LAM_PART_RUNNING:
        return LAM_OUTLINE_LIVE;
    case LAM_PART_PAUSED:
    case LAM_PART_BARRED:
        return LAM_OUTLINE_SUPPRESSED;
    case LAM_PART_FAILED:
        return LAM_OUTLINE_TROUBLE;
    case LAM_PART_IDLE:
        return LAM_OUTLINE_IDLE;
    default:
        return is_in_force(live, charted(live, part)->parent) ? LAM_OUTLINE_PLAIN
                                                              : LAM_OUTLINE_IDLE;
    }
}

static void tell_part(lami_teller *teller, const live_decider *live, uint32_t part,
                      lam_cause cause) {
    const lam_chart_part *chart = charted(live, part);
    const lam_part_info *info = &live->parts[part].info;
    lam_outline_row row = {*chart->name ? chart->name : chart->kind, live->parts[part].depth,
                           mark_of(live, part), .choice = info->choice && *chart->name,
                           .has_share = info->has_score};
    if (info->has_score) {
        row.share =
            lam_clamp(info->score / lam_max(1, live->parts[chart->parent].best_score), 0, 1);
    }
    if (is_running(live, part)) {
        row.cause = cause;
    }
    if (info->is_task) {
        tell_task(teller, live, part);
    } else {
        tell_standing(teller, live, part);
    }
    /* A machine's "any" holds nothing but links, and those are told where they lead. */
    if (*chart->name || *chart->caption || info->is_task || info->status != LAM_PART_PLAIN ||
        live->parts[part].child_count > 0) {
        lami_relate_row(teller, &row);
    }
}

bool lami_relate_deciders(lami_teller *teller, const char *layer) {
    uint32_t count = 0;
    for (live_decider live; open_decider(teller, layer, count, &live); count++) {
        const lam_cause cause = lam_agent_decider_cause(teller->world, teller->agent, layer, count);
        for (uint32_t part = 1; part <= live.chart->part_count; part++) {
            if (!is_merged(&live, part) && !is_wrapper(&live, part)) {
                tell_part(teller, &live, part, cause);
            }
        }
        close_decider(teller, &live);
    }
    return count > 0;
}

/* The choices that run, each within or beside the last: "fight > flank + shout". */
static void sum_up(lami_teller *teller, const live_decider *live) {
    uint32_t told = 0;
    uint32_t last = 0;
    for (uint32_t part = 1; part <= live->chart->part_count && told < MOST_IN_SUMMARY; part++) {
        const char *name = charted(live, part)->name;
        if (!is_running(live, part) || !live->parts[part].info.choice || !*name ||
            (last > 0 && strcmp(name, charted(live, last)->name) == 0)) {
            continue;
        }
        uint32_t above = charted(live, part)->parent;
        while (above > last) {
            above = charted(live, above)->parent;
        }
        lami_relate(teller, "%s%s",
                    teller->text.size == 0      ? ""
                    : last > 0 && above == last ? " > "
                                                : " + ",
                    name);
        last = part;
        told++;
    }
    for (uint32_t part = live->chart->part_count; told == 0 && part > 0; part--) {
        if (is_running(live, part) && live->parts[part].info.is_task) {
            const char *caption = charted(live, part)->caption;
            lami_relate_also(teller, "%s%s%s", charted(live, part)->kind, *caption ? " " : "",
                             caption);
            told++;
        }
    }
}

bool lami_sum_up_deciders(lami_teller *teller, const char *layer) {
    uint32_t count = 0;
    for (live_decider live; open_decider(teller, layer, count, &live); count++) {
        sum_up(teller, &live);
        close_decider(teller, &live);
    }
    return count > 0;
}
