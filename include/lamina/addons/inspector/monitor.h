/* A monitor follows one world from tick to tick. It keeps the latest decisions and messages, stops
 * at breakpoints and notices trouble. It needs no screen, its memory is bounded, and it never
 * changes what agents do. docs/monitoring.md is the manual; cost.h and journal.h work without it.
 *
 *     lam_monitor *monitor = lam_monitor_create(&(lam_monitor_def){0}, &error);
 *     lam_monitor_attach(monitor, &(lam_inspected){world}, &error);
 *     lam_monitor_add_break(monitor, "when health < 0.25 for guard", &error);
 *     for (const char *found = NULL; !found; found = lam_monitor_update(monitor, NULL)) {
 *         lam_world_step(world);
 *     }
 *
 * Call it on the game's thread, between ticks.
 */
#ifndef LAMINA_ADDONS_INSPECTOR_MONITOR_H
#define LAMINA_ADDONS_INSPECTOR_MONITOR_H

#include <lamina/addons/inspector/cost.h>
#include <lamina/addons/inspector/words.h>
#include <lamina/core/outline.h>

enum {
    LAM_MONITOR_MAX_BREAKS = 32,
    LAM_MONITOR_MAX_WARNINGS = 32,
    LAM_MONITOR_MAX_MESSAGES = 100, /* that lam_monitor_messages() gives */
};

typedef struct lam_monitor lam_monitor;

typedef struct lam_monitor_def {
    size_t memory; /* bytes for decisions and messages; 8 MiB, and at least 64 KiB */
    lam_allocator allocator;
    float flap_seconds;  /* coming back to a choice this soon, again and again, is flapping; 0.5 */
    float stuck_seconds; /* to be stuck in one place before it is warned of; 5 */
} lam_monitor_def;

LAM_API lam_monitor *lam_monitor_create(const lam_monitor_def *def, lam_error *error);

/* Before its world is destroyed, unless that was taken away. NULL is ignored. */
LAM_API void lam_monitor_destroy(lam_monitor *monitor);

/* Turns tracing on, and follows that world from now. Pass NULL before the world is destroyed. The
 * same world again renews its words; do that after a restore. Breakpoints stay, and so does what it
 * has kept, since a rewind may replace the world. */
LAM_API lam_status lam_monitor_attach(lam_monitor *monitor, const lam_inspected *inspected,
                                      lam_error *error);

/* Call it after each tick. Returns what a breakpoint found in that tick, in words, or NULL; `agent`
 * then gets whom it concerns, unless it is NULL. */
LAM_API const char *lam_monitor_update(lam_monitor *monitor, lam_agent *agent);

/* What the last update returned. */
LAM_API const char *lam_monitor_found(const lam_monitor *monitor, lam_agent *agent);

/* What the coming ticks are. */
typedef enum lam_monitor_mode {
    LAM_MONITOR_LIVE,      /* new: what it kept of those ticks, and of later ones, is dropped */
    LAM_MONITOR_REPEATING, /* played again after a rewind: what it kept of them stands */
    LAM_MONITOR_SEEKING,   /* the same, on the way to some tick, so no breakpoint fires */
} lam_monitor_mode;

LAM_API void lam_monitor_set_mode(lam_monitor *monitor, lam_monitor_mode mode);

/* Drops its messages, changes and warnings, as for another match. Breakpoints stay. */
LAM_API void lam_monitor_forget(lam_monitor *monitor);

/* ---- What it keeps. The oldest gives way ---- */

/* An agent's latest messages, newest first, with their payloads in words. A row's label is its
 * tick, and "in", "out" or "own". The same message several times running is counted in one row. */
LAM_API void lam_monitor_messages(const lam_monitor *monitor, lam_agent agent,
                                  const lam_outline *rows);

/* The same without those that the game sent, of which a busy feed would leave room for no others.
 */
LAM_API void lam_monitor_talk(const lam_monitor *monitor, lam_agent agent, const lam_outline *rows);

/* A behavior, state or plan that began. */
typedef struct lam_monitor_change {
    uint32_t tick;
    const char *layer, *name;
} lam_monitor_change;

/* Stores an agent's latest, oldest first, and returns how many. Unless the mode is
 * LAM_MONITOR_LIVE, some may be later than the world's tick. The texts last as long as the monitor.
 */
LAM_API uint32_t lam_monitor_changes(const lam_monitor *monitor, lam_agent agent,
                                     lam_monitor_change *changes, uint32_t capacity);

/* ---- Warnings ---- */

/* Failed layers, stuck agents, flapping, and messages that nobody hears, in that order. A row of
 * depth 0 stands for all the agents of an archetype that have the same trouble. Its `subject` is
 * the latest, and rows of depth 1 name a few. */
LAM_API void lam_monitor_warnings(const lam_monitor *monitor, const lam_outline *rows);

/* The tick of each of those rows of depth 1, counted from 0. It is 0 if a rewind has undone it. */
LAM_API uint32_t lam_monitor_warning_tick(const lam_monitor *monitor, uint32_t row);

LAM_API uint32_t lam_monitor_warning_count(const lam_monitor *monitor);
LAM_API void lam_monitor_clear_warnings(lam_monitor *monitor);

/* ---- Breakpoints ----
 *
 *     layer tactics                  it begins or ends something
 *     layer motion fails             or just "fails", for any layer
 *     message order                  sent or received; also "message order.attack", "... unheard"
 *     state flee                     a behavior, state, option or plan begins; also "... ends"
 *     when health < 0.25             an expression over facts becomes true
 *
 * Any may end in "for player", "for guard" or "for guard 12". They hold names and no handles, so
 * they outlast reloads and rewinds.
 */

/* Needs a world, against which it checks the names. */
LAM_API lam_status lam_monitor_add_break(lam_monitor *monitor, const char *text, lam_error *error);

typedef struct lam_monitor_break {
    const char *text;
    const char *doubt; /* why it may never fire, or "" */
    bool on;
    uint32_t hits, last_tick;
} lam_monitor_break;

/* In the order added, from 0 until false. Its texts are good until one is removed. */
LAM_API bool lam_monitor_get_break(const lam_monitor *monitor, uint32_t index,
                                   lam_monitor_break *found);

/* Both ignore an index that is too high. */
LAM_API void lam_monitor_switch_break(lam_monitor *monitor, uint32_t index, bool on);
LAM_API void lam_monitor_remove_break(lam_monitor *monitor, uint32_t index);

/* ---- Cost ---- */

/* Starts or stops measuring. What was measured stays. */
LAM_API lam_status lam_monitor_set_measuring(lam_monitor *monitor, bool on, lam_error *error);

/* NULL until it has measured. */
LAM_API const lam_profile *lam_monitor_profile(const lam_monitor *monitor);

#endif
