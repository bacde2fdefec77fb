/* A world with the standard layers, whose archetypes are YAML texts that a test edits.
 *
 * The game declares the fact `health`, and registers the actions `hum` and `tap` and the task
 * `chore: NAME`. All three run for ever, and log their starts and stops as "+name" and "-name".
 */
#ifndef TESTS_CORE_STUDIO_H
#define TESTS_CORE_STUDIO_H

#include <support/harness.h>

#include <lamina/addons/data.h>
#include <lamina/base/number.h>
#include <lamina/lamina.h>

enum {
    STUDIO_TICK_RATE = 10,
    STUDIO_MOST_FILES = 4,
};

/* It must not move once open. */
typedef struct studio {
    lam_world *world;
    lam_fact health;
    bool lenient;
    bool quiet;        /* nothing is logged, so any number of threads may run */
    lam_writer faults; /* of the last load */
    lam_writer log;
    lam_writer scratch;
    int32_t running; /* starts less stops, unless it is quiet */
    uint32_t failures;
    uint32_t warnings;
    lam_error report; /* the latest of either */
} studio;

/* Start from zeros. Any earlier world is ended. */
void studio_reopen(studio *made, lam_world_def def);
void studio_close(studio *opened);

/* Runs the cases, and closes the studio that they use. */
int studio_run(studio *used, const test_case *cases, size_t count);

/* Reloads the texts together, as the files "a.yaml", "b.yaml" and so on. */
lam_status studio_load_all(studio *self, const char *const *texts, uint32_t count);

/* One text, which is a format. Anything but the status is in `faults`. */
lam_status studio_try(studio *self, const char *format, ...) LAM_PRINTF(2, 3);

/* The same, and a fault ends the case. */
void studio_load(studio *self, const char *format, ...) LAM_PRINTF(2, 3);

lam_agent studio_spawn(studio *self, const char *archetype, float x, float y);

/* Moves each body as its drive asks, in each tick. */
void studio_step(studio *self, uint32_t ticks);

/* NaN if there is no such number. */
float studio_number(const studio *self, lam_agent agent, const char *fact);
const lam_percept *studio_percept(const studio *self, lam_agent agent, const char *fact);
void studio_set(studio *self, lam_agent agent, const char *fact, float value);

/* Each text is valid until the next of these calls. The log is then empty. */
const char *studio_take_log(studio *self);
const char *studio_tasks(studio *self, lam_agent agent);
const char *studio_describe(studio *self, const char *archetype, lam_describe_style style);

static inline const char *studio_faults(const studio *self) {
    return (const char *)self->faults.bytes;
}

#endif
