/* A world's decisions, messages and failures as JSON Lines. The bytes are the same at any thread
 * count. docs/monitoring.md has the format.
 *
 *     const lam_journal_def def = {"layer=tactics ticks=600..900"};
 *     lam_journal *journal = lam_journal_create(&def, &error);
 *     lam_journal_attach(journal, &(lam_inspected){world}, &error);
 *     while (playing) {
 *         lam_world_step(world);
 *         lines.size = 0;
 *         lam_journal_take(journal, &lines, &error);
 *         fwrite(lines.bytes, 1, lines.size, file);
 *     }
 */
#ifndef LAMINA_ADDONS_INSPECTOR_JOURNAL_H
#define LAMINA_ADDONS_INSPECTOR_JOURNAL_H

#include <lamina/addons/inspector/words.h>

typedef struct lam_journal lam_journal;

typedef struct lam_journal_def {
    /* Terms such as "agent=player,rock 212 kind=message". A line must fit one value of each key:
     * agent, archetype, layer, topic, name, kind, world, ticks. NULL lets all through. */
    const char *filter;
    lam_allocator allocator;
} lam_journal_def;

LAM_API lam_journal *lam_journal_create(const lam_journal_def *def, lam_error *error);

/* Before its world is destroyed, unless that was taken away. NULL is ignored. */
LAM_API void lam_journal_destroy(lam_journal *journal);

/* Refuses a filter that names what none of the worlds has, and offers the nearest name. */
LAM_API lam_status lam_journal_check(const lam_journal *journal, const lam_inspected *worlds,
                                     uint32_t count, lam_error *error);

/* Turns tracing on, and follows that world from now; NULL stops. The same world again renews its
 * words. */
LAM_API lam_status lam_journal_attach(lam_journal *journal, const lam_inspected *inspected,
                                      lam_error *error);

/* Call it after each tick. Appends the lines since the last call. If memory ran out, they are lost
 * whole, and it fails. */
LAM_API lam_status lam_journal_take(lam_journal *journal, lam_writer *lines, lam_error *error);

#endif
