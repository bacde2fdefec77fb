/* The inside of a monitor. */
#ifndef LAMINA_INSPECTOR_MONITOR_MONITOR_H
#define LAMINA_INSPECTOR_MONITOR_MONITOR_H

#include "whom.h"

#include <lamina/addons/inspector/monitor.h>

struct lam_monitor {
    lam_monitor_def def; /* with its defaults filled in */
    lami_feed feed;
    lam_names texts;
    lam_writer scratch; /* for anyone, within one function */

    lam_monitor_mode mode;
    uint32_t updated; /* the world's tick at the last update, or as it was attached */
    uint32_t heard;   /* the tick that it last heard of */
    uint32_t newest;  /* the latest tick that it has kept */
    bool is_repeat;   /* it had kept the one that it last heard of already */

    lami_ring changes, messages, payloads;
    struct lami_troubles *troubles;

    struct lami_break *breaks[LAM_MONITOR_MAX_BREAKS];
    uint32_t break_count;
    char finding[LAM_ERROR_LENGTH]; /* in the tick under way; "" for none */
    char found[LAM_ERROR_LENGTH];
    lam_agent finding_agent, found_agent;

    lam_profile *profile;
    bool measuring;
};

static inline const lam_inspected *lami_monitored(const lam_monitor *monitor) {
    return &monitor->feed.inspected;
}

/* The same, with a text that the monitor keeps. */
lami_party lami_party_keep(lam_monitor *monitor, lami_party party);

/* ---- history.c ---- */

bool lami_history_open(lam_monitor *monitor);
void lami_history_close(lam_monitor *monitor);
void lami_history_hear(lam_monitor *monitor, const lami_happening *happening);
void lami_history_drop_after(lam_monitor *monitor, uint32_t tick);

/* ---- warnings.c ---- */

bool lami_troubles_open(lam_monitor *monitor);
void lami_troubles_close(lam_monitor *monitor);
void lami_troubles_hear(lam_monitor *monitor, const lami_happening *happening);
void lami_troubles_update(lam_monitor *monitor);
void lami_troubles_drop_after(lam_monitor *monitor, uint32_t tick);

/* ---- breaks.c ---- */

void lami_breaks_hear(lam_monitor *monitor, const lami_happening *happening);

/* Evaluates the expressions. Unless `fires`, it only learns for whom each is true. */
void lami_breaks_update(lam_monitor *monitor, bool fires);

/* ---- watch.c: an expression over any agent's facts, which finds them anew after a reload ---- */

typedef struct lami_watched lami_watched;

/* It lives in the arena. */
lami_watched *lami_watched_compile(const lam_world *world, const char *text, lam_arena *arena,
                                   lam_error *error);

/* Call it before each round of agents. */
void lami_watched_bind(lami_watched *watched, const lam_world *world);

/* False too for an agent that lacks one of its facts. */
bool lami_watched_holds(lami_watched *watched, const lam_world *world, lam_agent agent);

/* Appends the values that it last read: "health is 0.2". */
void lami_watched_write(const lami_watched *watched, const lam_inspected *inspected,
                        lam_writer *text);

#endif
