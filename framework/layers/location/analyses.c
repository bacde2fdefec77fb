/* Terrain analyses as a world's resources. */
#include <lamina/layers/location/analyses.h>

#include <lamina/core/resource.h>
#include <lamina/core/world.h>

#include "map_state.h"

typedef struct kept_analysis {
    lam_allocator allocator;
    lam_analysis *analysis;
    lam_analyst *analyst;
} kept_analysis;

static void transfer(void *data, lam_archive *archive) {
    const kept_analysis *kept = data;
    lam_archive_number(archive, lam_analysis_fingerprint(kept->analysis));
}

static void destroy(void *data) {
    const kept_analysis kept = *(kept_analysis *)data;
    lam_analyst_destroy(kept.analyst);
    lam_analysis_destroy(kept.analysis);
    lam_release(&kept.allocator, data, 1, sizeof kept);
}

const lam_analysis *lam_location_add_analysis(lam_world *world, const char *name,
                                              const lam_analysis_def *def) {
    if (!def || !name || name[0] == '\0') {
        lam_world_report(world, LAM_INVALID, "an analysis needs a name and a definition");
        return NULL;
    }
    lam_analysis_def fitted = *def;
    fitted.allocator = *lam_world_allocator(world);
    kept_analysis *kept = lam_allocate(&fitted.allocator, 1, sizeof *kept);
    if (!kept) {
        lam_world_report(world, LAM_NO_MEMORY, "out of memory for the analysis '%s'", name);
        return NULL;
    }
    lam_error error;
    kept->allocator = fitted.allocator;
    kept->analysis = lam_analysis_create(&fitted, &error);
    kept->analyst = kept->analysis ? lam_analyst_create(kept->analysis, &error) : NULL;
    if (!kept->analyst) {
        lam_world_report(world, error.status, "'%s': %s", name, error.message);
    }
    const lam_resource_def resource = {LAM_ANALYSIS_KIND, name, kept, transfer, true, destroy};
    if (!kept->analyst || lam_resource_add(world, &resource) != LAM_OK) {
        destroy(kept);
        return NULL;
    }
    return lami_location_register_land(world, name, kept->analysis) ? kept->analysis : NULL;
}

const lam_analysis *lam_location_analysis(const lam_world *world, const char *name) {
    const kept_analysis *kept = lam_resource_find(world, LAM_ANALYSIS_KIND, name);
    return kept ? kept->analysis : NULL;
}

lam_analyst *lam_location_analyst(const lam_world *world, const char *name) {
    const kept_analysis *kept = lam_resource_find(world, LAM_ANALYSIS_KIND, name);
    return kept ? kept->analyst : NULL;
}
