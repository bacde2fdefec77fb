/* What a world's formulas can read. */
#include <lamina/core/inventory.h>
#include <lamina/core/resource.h>

#include "plan.h"

lam_status lam_gauge_register(lam_world *world, const lam_gauge *gauge) {
    if (!gauge || !gauge->name || !gauge->read) {
        return lam_world_report(world, LAM_INVALID, "a gauge needs a name and `read`");
    }
    return lam_code_register(world, LAM_GAUGE_CODE, gauge->name, gauge, sizeof *gauge);
}

lam_status lam_places_register(lam_world *world, const lam_places *places) {
    if (!places || !places->name || !places->count || !places->place) {
        return lam_world_report(world, LAM_INVALID,
                                "a list of places needs a name, `count` and `place`");
    }
    return lam_code_register(world, LAM_PLACES_CODE, places->name, places, sizeof *places);
}

bool lami_location_register(lam_world *world, const char *name, const void *source,
                            const location_parts *parts) {
    bool is_ok = true;
    for (uint32_t i = 0; is_ok && i < parts->gauge_count; i++) {
        const lam_word word = suffixed(name, parts->gauges[i].name);
        const lam_gauge gauge = {word.text, parts->gauges[i].read, source};
        is_ok = lam_gauge_register(world, &gauge) == LAM_OK;
    }
    for (uint32_t i = 0; is_ok && i < parts->list_count; i++) {
        const lam_word word = suffixed(name, parts->lists[i].name);
        const lam_places places = {word.text, parts->lists[i].count, parts->lists[i].place, source};
        is_ok = lam_places_register(world, &places) == LAM_OK;
    }
    return is_ok;
}

static float read_x(const void *source, const lam_probe *probe) {
    (void)source;
    return probe->point.x;
}

static float read_y(const void *source, const lam_probe *probe) {
    (void)source;
    return probe->point.y;
}

static float read_map(const void *source, const lam_probe *probe) {
    const map_state *map = source;
    const float value = lam_influence_sample(map->influence, probe->point, NULL);
    return lami_location_side(map, probe->team) < 0 ? 0 - value : value;
}

/* Returns how many there are. `gauges` may be NULL. */
static uint32_t list_gauges(const lam_world *world, lam_gauge *gauges) {
    uint32_t count = 0;
    const map_list *list = lami_location_list(world);
    for (const map_state *map = list ? list->first : NULL; map; map = map->next, count++) {
        if (gauges) {
            gauges[count] = (lam_gauge){lam_world_name_text(world, map->name), read_map, map};
        }
    }
    for (lam_listing code = {LAM_LISTED_CODE, LAM_GAUGE_CODE}; lam_world_next_listed(world, &code);
         count++) {
        if (gauges) {
            gauges[count] = *(const lam_gauge *)code.data;
            gauges[count].name = code.name;
        }
    }
    return count;
}

const lam_formula *lami_location_formula(const lam_world *world, const char *text,
                                         const lam_gauge *own, uint32_t own_count,
                                         const lam_scope *others, lam_arena *arena,
                                         lam_error *error) {
    const lam_gauge axes[] = {{"x", read_x}, {"y", read_y}};
    const uint32_t first = own_count + (uint32_t)LAM_COUNT(axes);
    const uint32_t count = first + list_gauges(world, NULL);
    lam_gauge *gauges = lam_allocate(lam_world_allocator(world), count, sizeof *gauges);
    if (!gauges) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a formula");
        return NULL;
    }
    for (uint32_t i = 0; i < first; i++) {
        gauges[i] = i < own_count ? own[i] : axes[i - own_count];
    }
    list_gauges(world, gauges + first);
    const lam_formula *formula = lam_formula_compile(text, gauges, count, others, arena, error);
    lam_release(lam_world_allocator(world), gauges, count, sizeof *gauges);
    return formula;
}

lam_cause lami_formula_cause_at(const lam_formula *formula, const lam_plane *plane,
                                lam_vec2 point) {
    const lam_gauge *gauge = NULL;
    lam_cause cause = {0};
    for (uint32_t i = 0; cause.id == 0 && formula && (gauge = lam_formula_gauge(formula, i)); i++) {
        cause =
            gauge->read == read_map ? lami_location_cause_at(gauge->source, plane, point) : cause;
    }
    return cause;
}

void lami_formula_draw(const lam_formula *formula, uint32_t team, const lam_draw *draw) {
    const lam_gauge *gauge = NULL, *last = NULL;
    for (uint32_t i = 0; formula && (gauge = lam_formula_gauge(formula, i)); i++, last = gauge) {
        if (gauge->read == read_map) {
            lam_influence_draw(((const map_state *)gauge->source)->influence, draw, NULL);
        } else if (!last || last->source != gauge->source) {
            lami_teams_draw(gauge, team, draw);
        }
    }
}
