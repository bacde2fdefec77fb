/* What formulas and position queries can ask of a terrain analysis. */
#include <lamina/techniques/space/analysis.h>

#include "map_state.h"

static const lam_map_region *region_at(const void *land, const lam_probe *probe) {
    return lam_analysis_region(land, lam_analysis_region_at(land, probe->point));
}

static float read_open(const void *land, const lam_probe *probe) {
    return region_at(land, probe) ? 1 : 0;
}

static float read_region(const void *land, const lam_probe *probe) {
    const uint32_t region = lam_analysis_region_at(land, probe->point);
    return region == LAM_ANALYSIS_NOWHERE ? -1 : (float)region;
}

static float read_island(const void *land, const lam_probe *probe) {
    const lam_map_region *region = region_at(land, probe);
    return region ? (float)region->island : -1;
}

static float read_clearance(const void *land, const lam_probe *probe) {
    return lam_analysis_clearance(land, probe->point);
}

static float read_cover(const void *land, const lam_probe *probe) {
    return lam_analysis_cover(land, probe->point);
}

static float read_exposure(const void *land, const lam_probe *probe) {
    return lam_analysis_exposure(land, probe->point);
}

static float read_walk(const void *land, const lam_probe *probe) {
    return lam_analysis_distance(land, probe->origin, probe->point);
}

static uint32_t count_chokes(const void *land) {
    return lam_analysis_choke_count(land);
}

static bool place_choke(const void *land, uint32_t team, uint32_t index, lam_vec2 *point) {
    (void)team;
    *point = lam_analysis_choke(land, index)->center;
    return true;
}

static uint32_t count_regions(const void *land) {
    return lam_analysis_region_count(land);
}

static bool place_region(const void *land, uint32_t team, uint32_t index, lam_vec2 *point) {
    (void)team;
    *point = lam_analysis_region(land, index)->center;
    return true;
}

bool lami_location_register_land(lam_world *world, const char *name, const lam_analysis *land) {
    static const lam_gauge gauges[] = {
        {".open", read_open},   {".region", read_region},       {".island", read_island},
        {".cover", read_cover}, {".clearance", read_clearance}, {".exposure", read_exposure},
        {".walk", read_walk},
    };
    static const lam_places lists[] = {{".chokes", count_chokes, place_choke},
                                       {".regions", count_regions, place_region}};
    return lami_location_register(
        world, name, land, &(location_parts){gauges, LAM_COUNT(gauges), lists, LAM_COUNT(lists)});
}
