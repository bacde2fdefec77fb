/* Where a world's time goes, by layer and archetype. A profile keeps the latest ticks, in bounded
 * memory, and needs no tracing.
 *
 *     lam_profile *profile = lam_profile_create(&(lam_profile_def){0}, &error);
 *     lam_profile_attach(profile, &(lam_inspected){world}, &error);
 *     ... ticks ...
 *     lam_profile_write(&(const lam_profile *){profile}, 1, &json);
 */
#ifndef LAMINA_ADDONS_INSPECTOR_COST_H
#define LAMINA_ADDONS_INSPECTOR_COST_H

#include <lamina/addons/inspector/words.h>
#include <lamina/core/outline.h>

typedef struct lam_profile lam_profile;

typedef struct lam_profile_def {
    size_t memory; /* bytes for what it keeps; 2 MiB, and at least 64 KiB */
    lam_allocator allocator;
} lam_profile_def;

LAM_API lam_profile *lam_profile_create(const lam_profile_def *def, lam_error *error);

/* Before its world is destroyed, unless that was taken away. NULL is ignored. */
LAM_API void lam_profile_destroy(lam_profile *profile);

/* Measures that world from now; NULL stops. What it has kept stays. */
LAM_API lam_status lam_profile_attach(lam_profile *profile, const lam_inspected *inspected,
                                      lam_error *error);

/* Over the latest ticks that were measured. */
typedef struct lam_profile_cost {
    const char *layer; /* NULL for the whole tick */
    const char
        *archetype;    /* NULL for the whole layer, with its work on resources and its barrier */
    double mean, peak; /* seconds in a tick; an archetype's are summed over the workers */
    uint32_t agents;   /* of the archetype, at most */
} lam_profile_cost;

/* Over at most `ticks` ticks: the whole tick, then each layer in order followed by its archetypes,
 * dearest first. Returns how many it stored; what does not fit is left out, archetypes first. */
LAM_API uint32_t lam_profile_costs(const lam_profile *profile, uint32_t ticks,
                                   lam_profile_cost *costs, uint32_t capacity);

/* Stores the seconds that the latest ticks took, oldest first, and returns how many. */
LAM_API uint32_t lam_profile_ticks(const lam_profile *profile, float *seconds, uint32_t capacity);

/* Appends one file of Trace Event JSON, with a process for each profile. NULL ones are left out. */
LAM_API void lam_profile_write(const lam_profile *const *profiles, uint32_t count,
                               lam_writer *json);

#endif
