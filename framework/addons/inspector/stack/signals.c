/* Each signal of an agent: who wins it, and who is suppressed. */
#include "teller.h"

#include <lamina/core/racing.h>

#include <math.h>
#include <string.h>

enum {
    BUTTON_BITS = 32
};

const char *lami_goal_kind_text(uint32_t kind) {
    static const char *const texts[] = {
        [LAM_GOAL_NONE] = "no goal",  [LAM_GOAL_STOP] = "stop",
        [LAM_GOAL_SEEK] = "seek",     [LAM_GOAL_FLEE] = "flee",
        [LAM_GOAL_ARRIVE] = "arrive", [LAM_GOAL_PURSUE] = "pursue",
        [LAM_GOAL_EVADE] = "evade",   [LAM_GOAL_INTERCEPT] = "intercept",
        [LAM_GOAL_WANDER] = "wander", [LAM_GOAL_TRAVEL] = "travel",
        [LAM_GOAL_DODGE] = "dodge",   [LAM_GOAL_LANE] = "keep a lane",
    };
    return kind < LAM_COUNT(texts) ? texts[kind] : "unknown goal";
}

/* ---- Values. Each returns the agent that it is about ---- */

static lam_agent tell_goal(lami_teller *teller, const lam_goal *goal) {
    const uint32_t kind = goal->kind;
    lami_relate(teller, "%s", lami_goal_kind_text(kind));
    if (kind == LAM_GOAL_TRAVEL) {
        lami_relate(teller, " by ");
        lami_relate_point(teller, goal->velocity);
    } else if (kind != LAM_GOAL_NONE && kind != LAM_GOAL_STOP && kind != LAM_GOAL_WANDER &&
               kind != LAM_GOAL_LANE) {
        lami_relate(teller, "%s",
                    kind == LAM_GOAL_ARRIVE  ? " at "
                    : kind == LAM_GOAL_DODGE ? " toward "
                                             : " ");
        lami_relate_target(teller, goal->target, goal->position);
    }
    return goal->target;
}

static lam_agent tell_request(lami_teller *teller, const lam_request *request) {
    lami_relate(teller, "%s", lami_name_text(teller, request->behavior));
    if (!request->aimless) {
        lami_relate(teller, " ");
        lami_relate_target(teller, request->target, request->position);
    }
    return request->target;
}

static void tell_buttons(lami_teller *teller, uint32_t buttons) {
    const char *names = teller->inspected->buttons;
    uint32_t told = 0;
    for (uint32_t bit = 0; bit < BUTTON_BITS; bit++) {
        lam_word name;
        const bool is_named = lam_word_next(&names, &name);
        if ((buttons >> bit & 1U) == 0) {
            continue;
        }
        lami_relate(teller, "%s", told++ > 0 ? " + " : "");
        if (is_named) {
            lami_relate(teller, "%s", name.text);
        } else {
            lami_relate(teller, "bit %u", bit);
        }
    }
    lami_relate(teller, "%s", told > 0 ? "" : "none");
}

static void tell_steer(lami_teller *teller, float steer) {
    const float too_slight = 0.005f;
    if (fabsf(steer) < too_slight) {
        lami_relate(teller, "straight");
    } else {
        lami_relate(teller, "%.2f %s", (double)fabsf(steer),
                    (steer > 0) == teller->inspected->y_up ? "left" : "right");
    }
}

static void tell_lane(lami_teller *teller, const lam_road_lane *lane) {
    lami_relate(teller, "%s", lane->middle ? "middle" : "racing line");
    if (lane->road.id != 0) {
        lami_relate(teller, " of %s", lami_name_text(teller, lane->road));
    }
    if (lane->side != 0 || lane->offset != 0) {
        lami_relate_also(teller, "side %+.1f, offset %+.1f", (double)lane->side,
                         (double)lane->offset);
    }
    if (lane->bounded) {
        lami_relate_also(teller, "kept to %.1f..%.1f", (double)lane->least, (double)lane->most);
    }
    if (lane->limited) {
        lami_relate_also(teller, "speed %.0f within %.0f", (double)lane->speed,
                         (double)lane->within);
    }
    lami_relate_also(teller, "effort %.2f", (double)lam_or_default(lane->effort, 1));
}

static lam_agent tell_wish(lami_teller *teller, lam_signal signal, const lam_table *table,
                           const void *value) {
    if (signal.id == LAM_SIGNAL_MOVE.id) {
        return tell_goal(teller, value);
    }
    if (signal.id == LAM_SIGNAL_REQUEST.id) {
        return tell_request(teller, value);
    }
    if (signal.id == LAM_SIGNAL_AIM.id) {
        const lam_aim *aim = value;
        lami_relate_target(teller, aim->target, aim->position);
        return aim->target;
    }
    if (signal.id == LAM_SIGNAL_ANIMATE.id) {
        lami_relate(teller, "%s", lami_name_text(teller, ((const lam_gesture *)value)->name));
    } else if (signal.id == LAM_SIGNAL_STEER.id) {
        tell_steer(teller, *(const float *)value);
    } else if (signal.id == LAM_SIGNAL_BUTTONS.id) {
        tell_buttons(teller, *(const uint32_t *)value);
    } else if (lam_table_same(table, lam_road_lane_table())) {
        tell_lane(teller, value);
    } else {
        lami_relate_value(teller, table, value);
    }
    return (lam_agent){0};
}

/* ---- Sources ---- */

static bool source_at(const lami_teller *teller, lam_signal signal, uint32_t index,
                      lam_source_info *source) {
    return lam_signal_inspect(teller->world, teller->agent, signal, index, source);
}

/* A layer may have dozens of sources on a signal, of which one speaks at a time. So its silent ones
 * share a row, and that row goes to the one that speaks. Returns how many it stands for. */
static uint32_t count_shown_as(const lami_teller *teller, lam_signal signal, uint32_t index) {
    lam_source_info own;
    source_at(teller, signal, index, &own);
    if (own.standing != LAM_STANDING_SILENT || strcmp(own.writer, "game") == 0) {
        return 1;
    }
    uint32_t count = 0;
    lam_source_info other;
    for (uint32_t i = 0; source_at(teller, signal, i, &other); i++) {
        if (strcmp(other.writer, own.writer) == 0) {
            if (i < index || other.standing != LAM_STANDING_SILENT) {
                return 0;
            }
            count++;
        }
    }
    return count;
}

/* The requests of all sources of the highest priority stand at once. */
static bool is_heeded(lam_signal signal, const lam_source_info *source, const lam_winner *winner) {
    return source->standing == LAM_STANDING_WINNING ||
           (source->standing == LAM_STANDING_SUPPRESSED && signal.id == LAM_SIGNAL_REQUEST.id &&
            source->priority == winner->priority);
}

typedef struct contest {
    lam_signal signal;
    const lam_table *table;
    lam_winner winner;
    uint32_t heeded; /* sources */
    uint32_t shown;  /* rows */
} contest;

static void tell_source(lami_teller *teller, const contest *all, const lam_source_info *source,
                        uint32_t stands_for) {
    lam_outline_row row = {stands_for > 1 ? source->writer : source->name, 2, LAM_OUTLINE_IDLE};
    if (source->standing == LAM_STANDING_SILENT) {
        lami_relate(teller, "silent");
    } else if (source->standing == LAM_STANDING_INHIBITED) {
        row.mark = LAM_OUTLINE_SUPPRESSED;
        lami_relate(teller, "inhibited");
    } else {
        const bool wins = is_heeded(all->signal, source, &all->winner);
        row.mark = wins ? LAM_OUTLINE_LIVE : LAM_OUTLINE_SUPPRESSED;
        row.cause = source->cause;
        lami_relate(teller, "%s at %d",
                    !wins             ? "suppressed"
                    : all->heeded > 1 ? "counts"
                                      : "wins",
                    source->priority);
        if (!wins || all->heeded > 1) {
            lami_relate(teller, ": ");
            row.subject = tell_wish(teller, all->signal, all->table, source->value);
        }
    }
    lami_relate_row(teller, &row);
}

/* In `scratch`, the value that readers get. */
static lam_winner read_winner(const lami_teller *teller, lam_signal signal, const lam_table *table,
                              lam_writer *scratch) {
    scratch->size = 0;
    void *value = lam_write_space(scratch, table->size);
    return value ? lam_signal_read(teller->world, teller->agent, signal, value, table->size)
                 : (lam_winner){0};
}

static void tell_signal(lami_teller *teller, const lam_listing *listed, lam_writer *scratch) {
    const lam_signal signal = lam_signal_find(teller->world, listed->name);
    contest all = {signal, listed->table, read_winner(teller, signal, listed->table, scratch)};
    lam_source_info source;
    bool is_inhibited = false;
    for (uint32_t i = 0; source_at(teller, signal, i, &source); i++) {
        all.heeded += is_heeded(signal, &source, &all.winner);
        all.shown += count_shown_as(teller, signal, i) > 0;
        is_inhibited = is_inhibited || source.standing == LAM_STANDING_INHIBITED;
    }
    if (all.shown == 0) {
        return;
    }
    lam_outline_row row = {listed->name, 1, LAM_OUTLINE_IDLE, all.winner.cause};
    if (all.winner.source) {
        row.mark = LAM_OUTLINE_LIVE;
        row.subject = tell_wish(teller, signal, listed->table, scratch->bytes);
    } else {
        lami_relate(teller, "silent");
    }
    if (all.heeded > 1) {
        lami_relate_also(teller, "from %u sources", all.heeded);
    } else if (all.winner.source && signal.id != LAM_SIGNAL_REQUEST.id) {
        lami_relate_also(teller, "from %s", all.winner.source);
    }
    lami_relate_row(teller, &row);
    for (uint32_t i = 0; (all.shown > 1 || is_inhibited) && source_at(teller, signal, i, &source);
         i++) {
        const uint32_t stands_for = count_shown_as(teller, signal, i);
        if (stands_for > 0) {
            tell_source(teller, &all, &source, stands_for);
        }
    }
}

/* False if no signal has a source. */
static bool sum_up(lami_teller *teller) {
    uint32_t ports = 0;
    for (lam_listing listed = {LAM_LISTED_SIGNALS};
         lam_world_next_listed(teller->world, &listed);) {
        const lam_signal signal = lam_signal_find(teller->world, listed.name);
        lam_source_info source;
        bool is_live = false;
        for (uint32_t i = 0; source_at(teller, signal, i, &source); i++) {
            ports += i == 0;
            is_live = is_live || source.standing == LAM_STANDING_WINNING;
        }
        if (is_live) {
            lami_relate_also(teller, "%s", listed.name);
        }
    }
    if (ports > 0 && teller->text.size == 0) {
        lami_relate(teller, "all silent");
    }
    return ports > 0;
}

void lami_relate_signals(lami_teller *teller) {
    if (!sum_up(teller)) {
        return;
    }
    lami_relate_row(teller, &(lam_outline_row){"signals"});
    lam_writer scratch = {teller->text.allocator};
    for (lam_listing listed = {LAM_LISTED_SIGNALS};
         lam_world_next_listed(teller->world, &listed);) {
        tell_signal(teller, &listed, &scratch);
    }
    lam_writer_release(&scratch);
}
