/* A monitor follows one world from tick to tick. It keeps the latest decisions and messages, stops
 * at breakpoints, notices trouble, counts costs and writes logs. It needs no screen, its memory is
 * bounded, and it never changes what agents do.
 *
 *     lam_monitor *monitor = lam_monitor_create(&(lam_monitor_def){0}, &error);
 *     lam_monitor_attach(monitor, &(lam_inspected){world}, &error);
 *     while (playing) {
 *         lam_world_step(world);
 *         lam_monitor_update(monitor, NULL);
 *     }
 */
#ifndef LAMINA_ADDONS_INSPECTOR_MONITOR_H
#define LAMINA_ADDONS_INSPECTOR_MONITOR_H

#include <lamina/addons/inspector/words.h>
#include <lamina/core/outline.h>

typedef struct lam_monitor lam_monitor;

typedef struct lam_monitor_def {
    size_t memory; /* bytes for what it keeps; 8 MiB */
    lam_allocator allocator;
} lam_monitor_def;

LAM_API lam_monitor *lam_monitor_create(const lam_monitor_def *def, lam_error *error);
LAM_API void lam_monitor_destroy(lam_monitor *monitor);

/* Turns tracing on, and follows that world from now. Pass NULL before the world is destroyed.
 * Breakpoints stay. What it kept of ticks later than the world's is dropped, as after a rewind. */
LAM_API lam_status lam_monitor_attach(lam_monitor *monitor, const lam_inspected *inspected,
                                      lam_error *error);

/* Call it after each tick. Returns what a breakpoint found in that tick, in words, or NULL; `agent`
 * then gets whom it concerns. */
LAM_API const char *lam_monitor_update(lam_monitor *monitor, lam_agent *agent);

/* An agent's latest messages, in and out, newest first. */
LAM_API void lam_monitor_messages(const lam_monitor *monitor, lam_agent agent,
                                  const lam_outline *rows);

/* A change of behavior, state or plan. */
typedef struct lam_monitor_change {
    uint32_t tick;
    const char *layer, *name;
} lam_monitor_change;

/* Stores an agent's latest, oldest first, and returns how many. Good until the next update. */
LAM_API uint32_t lam_monitor_changes(const lam_monitor *monitor, lam_agent agent,
                                     lam_monitor_change *changes, uint32_t capacity);

/* Flapping, stuck agents, and messages that nobody hears. */
LAM_API void lam_monitor_warnings(const lam_monitor *monitor, const lam_outline *rows);

#endif
