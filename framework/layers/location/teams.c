/* A world's fogs and control maps: adding and feeding them, and their gauges. */
#include <lamina/core/resource.h>

#include "plan.h"

/* One of the two. */
typedef struct team_map {
    struct team_map *next;
    const lam_world *world;
    uint32_t period;   /* ticks */
    body_feed *bodies; /* a viewer's range is its mark's radius */
    uint32_t body_count;
    lam_fog *fog;
    void (*feed_fog)(void *user, lam_fog *fog);
    lam_control_map *control;
    void (*feed_control)(void *user, lam_control_map *control);
    void *user;
    const char *name;
    bool has_warned;
} team_map;

lam_fog *lam_location_fog(const lam_world *world, const char *name) {
    return lam_resource_find(world, LAM_FOG_KIND, name);
}

lam_control_map *lam_location_control(const lam_world *world, const char *name) {
    return lam_resource_find(world, LAM_CONTROL_KIND, name);
}

/* ---- Gauges ---- */

static float read_visible(const void *source, const lam_probe *probe) {
    const team_map *map = source;
    return lam_fog_at(map->fog, probe->team, probe->point) == LAM_FOG_VISIBLE ? 1 : 0;
}

static float read_explored(const void *source, const lam_probe *probe) {
    const team_map *map = source;
    return lam_fog_at(map->fog, probe->team, probe->point) != LAM_FOG_UNEXPLORED ? 1 : 0;
}

static float read_age(const void *source, const lam_probe *probe) {
    const team_map *map = source;
    const lam_cell cell = lam_cells_at(lam_fog_cells(map->fog), probe->point);
    return lam_min(lam_fog_age(map->fog, probe->team, cell), (float)lam_world_tick(map->world)) *
           lam_world_tick_seconds(map->world);
}

static const lam_gauge fog_gauges[] = {
    {".visible", read_visible}, {".explored", read_explored}, {".age", read_age}};

static const lam_control_map *control_of(const void *source) {
    return ((const team_map *)source)->control;
}

static float read_own(const void *source, const lam_probe *probe) {
    return lam_control_map_strength(control_of(source), probe->team, probe->point);
}

static float read_rival(const void *source, const lam_probe *probe) {
    return lam_control_map_rival(control_of(source), probe->team, probe->point);
}

static float read_lead(const void *source, const lam_probe *probe) {
    return read_own(source, probe) - read_rival(source, probe);
}

static float read_owner(const void *source, const lam_probe *probe) {
    return (float)lam_control_map_at(control_of(source), probe->point).owner;
}

static float read_held(const void *source, const lam_probe *probe) {
    const int32_t owner = lam_control_map_at(control_of(source), probe->point).owner;
    return owner == LAM_NO_OWNER ? 0.0f : (uint32_t)owner == probe->team ? 1.0f : -1.0f;
}

static float read_contested(const void *source, const lam_probe *probe) {
    return lam_control_map_at(control_of(source), probe->point).contested ? 1 : 0;
}

static float read_region(const void *source, const lam_probe *probe) {
    return (float)lam_control_map_at(control_of(source), probe->point).region;
}

static const lam_gauge control_gauges[] = {
    {".own", read_own},       {".rival", read_rival}, {".lead", read_lead},
    {".owner", read_owner},   {".held", read_held},   {".contested", read_contested},
    {".region", read_region},
};

static uint32_t count_fronts(const void *source) {
    uint32_t count;
    lam_control_map_fronts(control_of(source), &count);
    return count;
}

static bool place_front(const void *source, uint32_t team, uint32_t index, lam_vec2 *point) {
    uint32_t count;
    const lam_front *front = &lam_control_map_fronts(control_of(source), &count)[index];
    *point = lam_vec2_scale(lam_vec2_add(front->from, front->to), 0.5f);
    return front->teams[0] == team || front->teams[1] == team;
}

static uint32_t count_regions(const void *source) {
    uint32_t count;
    lam_control_map_regions(control_of(source), &count);
    return count;
}

static bool place_own(const void *source, uint32_t team, uint32_t index, lam_vec2 *point) {
    uint32_t count;
    const lam_territory *region = &lam_control_map_regions(control_of(source), &count)[index];
    *point = region->center;
    return region->team == team;
}

static bool place_rival(const void *source, uint32_t team, uint32_t index, lam_vec2 *point) {
    return !place_own(source, team, index, point);
}

static const lam_places control_lists[] = {
    {".front", count_fronts, place_front},
    {".own_regions", count_regions, place_own},
    {".rival_regions", count_regions, place_rival},
};

void lami_teams_draw(const lam_gauge *gauge, uint32_t team, const lam_draw *draw) {
    for (uint32_t i = 0; i < LAM_COUNT(fog_gauges); i++) {
        if (gauge->read == fog_gauges[i].read) {
            lam_fog_draw(((const team_map *)gauge->source)->fog, team, draw);
        }
    }
    for (uint32_t i = 0; i < LAM_COUNT(control_gauges); i++) {
        if (gauge->read == control_gauges[i].read) {
            lam_control_map_draw(control_of(gauge->source), draw, NULL);
        }
    }
}

/* ---- Adding them ---- */

/* NULL on failure, as for the next. */
static team_map *begin_map(lam_world *world, const char *name, float interval, const void *feeds,
                           uint32_t feed_count) {
    lam_error error;
    if (!name || name[0] == '\0') {
        lam_world_report(world, LAM_INVALID,
                         "a fog or a control map needs a definition with a name");
        return NULL;
    }
    if (!lami_location_is_interval(interval, &error) ||
        lam_list_check("the count of its feeds", feeds, feed_count, UINT32_MAX, &error) != LAM_OK) {
        lam_world_report(world, error.status, "'%s': %s", name, error.message);
        return NULL;
    }
    map_list *list = lami_location_need_list(world, name);
    team_map *map = list ? lam_arena_allocate(&list->arena, 1, sizeof *map) : NULL;
    body_feed *bodies = map ? lam_arena_allocate(&list->arena, feed_count, sizeof *bodies) : NULL;
    const char *kept = bodies ? lam_arena_copy_text(&list->arena, name) : NULL;
    if (!kept) {
        if (list) {
            lam_world_report(world, LAM_NO_MEMORY, "out of memory while adding '%s'", name);
        }
        return NULL;
    }
    const uint32_t ticks = lam_world_ticks_in(world, interval);
    *map = (team_map){list->teams, world, ticks > 0 ? ticks : 1, bodies, .name = kept};
    return map;
}

static bool add_feed(lam_world *world, const char *name, team_map *map, const char *tags,
                     const lam_stamp_shape *mark) {
    if (!tags || tags[0] == '\0') {
        lam_world_report(world, LAM_INVALID, "'%s': feed %u names no tags", name,
                         (unsigned)map->body_count);
        return false;
    }
    map->bodies[map->body_count] = (body_feed){lam_world_tags(world, tags), *mark};
    return map->bodies[map->body_count++].tags != 0;
}

static void transfer_fog(void *data, lam_archive *archive) {
    lam_fog_transfer(data, archive);
}

static void destroy_fog(void *data) {
    lam_fog_destroy(data);
}

static bool spans(bool wraps, float origin, float size, float plane_origin, float plane_wrap) {
    const float slack = 1e-4f * size;
    return wraps == (plane_wrap > 0) &&
           (!wraps || (fabsf(origin - plane_origin) <= slack && fabsf(size - plane_wrap) <= slack));
}

static bool fits_plane(const lam_cells *cells, const lam_plane *plane) {
    return spans(cells->wrap_x, cells->origin.x, (float)cells->columns * cells->cell_size.x,
                 plane->origin.x, plane->wrap.x) &&
           spans(cells->wrap_y, cells->origin.y, (float)cells->rows * cells->cell_size.y,
                 plane->origin.y, plane->wrap.y);
}

/* Makes room for the viewers' ranges, so that none is cut unasked. */
static lam_fog *make_fog(const lam_world *world, lam_fog_def fitted, const team_map *map,
                         lam_error *error) {
    const float cell = fitted.walls ? lam_grid_cells(fitted.walls)->cell_size.x
                                    : lam_or_default(fitted.cell_size, 1);
    float longest = 0;
    for (uint32_t i = 0; fitted.longest_range == 0 && i < map->body_count; i++) {
        longest = lam_max(longest, map->bodies[i].mark.radius);
    }
    if (cell > 0 && longest > LAM_FOG_MAX_RANGE_CELLS * cell) {
        lam_error_set(error, LAM_INVALID,
                      "a viewer's range is %g, but cells of %g allow %g; use larger cells",
                      (double)longest, (double)cell, (double)(LAM_FOG_MAX_RANGE_CELLS * cell));
        return NULL;
    }
    if (longest > LAM_FOG_USUAL_RANGE_CELLS * cell) {
        fitted.longest_range = longest;
    }
    fitted.lasts = fitted.lasts > map->period ? fitted.lasts : map->period;
    fitted.allocator = *lam_world_allocator(world);
    lam_fog *fog = lam_fog_create(&fitted, error);
    if (fog && !fits_plane(lam_fog_cells(fog), lam_world_plane(world))) {
        lam_fog_destroy(fog);
        lam_error_set(
            error, LAM_INVALID,
            "a fog, or its walls, must wrap just where the world's plane does, and span it there");
        return NULL;
    }
    return fog;
}

lam_fog *lam_location_add_fog(lam_world *world, const lam_named_fog_def *def) {
    def = def ? def : &(const lam_named_fog_def){0};
    team_map *map = begin_map(world, def->name, def->interval, def->viewers, def->viewer_count);
    for (uint32_t i = 0; map && i < def->viewer_count; i++) {
        const lam_viewer_feed *feed = &def->viewers[i];
        if (!(feed->range >= 0)) {
            lam_world_report(world, LAM_INVALID,
                             "'%s': a viewer's range is %g, but must be 0 or more", def->name,
                             (double)feed->range);
            return NULL;
        }
        map = add_feed(world, def->name, map, feed->tags, &(lam_stamp_shape){.radius = feed->range})
                  ? map
                  : NULL;
    }
    if (!map) {
        return NULL;
    }
    lam_error error;
    map->fog = make_fog(world, def->fog, map, &error);
    map->feed_fog = def->feed;
    map->user = def->user;
    if (!map->fog) {
        lam_world_report(world, error.status, "'%s': %s", def->name, error.message);
        return NULL;
    }
    if (lam_resource_add(world, &(lam_resource_def){LAM_FOG_KIND, def->name, map->fog, transfer_fog,
                                                    .destroy = destroy_fog}) != LAM_OK) {
        lam_fog_destroy(map->fog);
        return NULL;
    }
    lami_location_list(world)->teams = map;
    const location_parts parts = {fog_gauges, LAM_COUNT(fog_gauges)};
    return lami_location_register(world, def->name, map, &parts) ? map->fog : NULL;
}

static void transfer_control(void *data, lam_archive *archive) {
    lam_control_map_transfer(data, archive);
}

static void destroy_control(void *data) {
    lam_control_map_destroy(data);
}

static bool make_control(lam_world *world, const lam_named_control_def *def, team_map *map) {
    lam_control_map_def fitted = def->control;
    lam_error error;
    if (lami_location_fit(world, &fitted.influence, &error)) {
        map->control = lam_control_map_create(&fitted, &error);
    }
    bool is_sound = map->control != NULL;
    for (uint32_t i = 0; is_sound && i < def->body_count; i++) {
        const lam_stamp stamp = location_stamp(&def->bodies[i].mark);
        is_sound = lam_influence_check(lam_control_map_influence(map->control, 0), &stamp,
                                       &error) == LAM_OK;
    }
    if (!is_sound) {
        lam_world_report(world, error.status, "'%s': %s", def->name, error.message);
    }
    for (uint32_t i = 0; is_sound && i < def->body_count; i++) {
        is_sound = add_feed(world, def->name, map, def->bodies[i].tags, &def->bodies[i].mark);
    }
    return is_sound;
}

lam_control_map *lam_location_add_control(lam_world *world, const lam_named_control_def *def) {
    def = def ? def : &(const lam_named_control_def){0};
    team_map *map = begin_map(world, def->name, def->interval, def->bodies, def->body_count);
    if (!map) {
        return NULL;
    }
    if (!make_control(world, def, map) ||
        lam_resource_add(world, &(lam_resource_def){LAM_CONTROL_KIND, def->name, map->control,
                                                    transfer_control,
                                                    .destroy = destroy_control}) != LAM_OK) {
        lam_control_map_destroy(map->control);
        return NULL;
    }
    map->feed_control = def->feed;
    map->user = def->user;
    lami_location_list(world)->teams = map;
    const location_parts parts = {control_gauges, LAM_COUNT(control_gauges), control_lists,
                                  LAM_COUNT(control_lists)};
    return lami_location_register(world, def->name, map, &parts) ? map->control : NULL;
}

/* ---- Feeding them ---- */

static void look(const team_map *map, const lam_roster *roster) {
    lam_fog_begin(map->fog);
    for (const body_feed *feed = map->bodies; feed < map->bodies + map->body_count; feed++) {
        for (uint32_t i = 0; i < roster->count; i++) {
            const lam_body *body = &roster->bodies[i];
            if ((body->tags & feed->tags) != 0) {
                lam_fog_add(map->fog, &(lam_viewer){body->position, feed->mark.radius, body->team});
            }
        }
    }
    if (map->feed_fog) {
        map->feed_fog(map->user, map->fog);
    }
    lam_fog_end(map->fog, lam_world_tick(map->world));
}

typedef struct team_source {
    const team_map *map;
    const lam_body *bodies;
    uint32_t team;
} team_source;

static bool stamp_of_member(const void *context, uint32_t index, lam_stamp *stamp) {
    const team_source *source = context;
    const lam_body *body = &source->bodies[index / source->map->body_count];
    const body_feed *feed = &source->map->bodies[index % source->map->body_count];
    if (body->team != source->team || (body->tags & feed->tags) == 0) {
        return false;
    }
    *stamp = location_stamp(&feed->mark);
    stamp->position = body->position;
    stamp->radius = lam_min(stamp->radius + body->radius, LAM_MAX_LENGTH);
    return true;
}

static void survey(const team_map *map, const lam_roster *roster, const lam_jobs *jobs) {
    const float seconds = (float)map->period * lam_world_tick_seconds(map->world);
    for (uint32_t team = 0; team < lam_control_map_team_count(map->control); team++) {
        lam_influence *strength = lam_control_map_influence(map->control, team);
        if (map->body_count > 0) {
            lam_influence_refresh(strength, stamp_of_member,
                                  &(team_source){map, roster->bodies, team},
                                  roster->count * map->body_count, jobs);
        }
        lam_influence_step(strength, seconds, jobs, NULL);
    }
    if (map->feed_control) {
        map->feed_control(map->user, map->control);
    }
    lam_control_map_survey(map->control);
}

/* Teams count from 0, so it is easy to allow for one too few. */
static void warn_of_strays(lam_world *world, team_map *map, const lam_roster *roster) {
    const uint32_t count =
        map->fog ? lam_fog_team_count(map->fog) : lam_control_map_team_count(map->control);
    lam_tags tags = 0;
    for (uint32_t i = 0; i < map->body_count; i++) {
        tags |= map->bodies[i].tags;
    }
    for (uint32_t i = 0; tags != 0 && !map->has_warned && i < roster->count; i++) {
        const lam_body *body = &roster->bodies[i];
        if (body->team >= count && (body->tags & tags) != 0) {
            map->has_warned = true;
            lam_world_report(world, LAM_SUSPECT,
                             "'%s' leaves out agent %u of team %u: its team_count is %u, and must "
                             "be above the highest team",
                             map->name, (unsigned)i, (unsigned)body->team, (unsigned)count);
        }
    }
}

void lami_teams_run(lam_world *world, const map_list *list) {
    for (team_map *map = list->teams; map; map = map->next) {
        if ((list->last_run - 1) % map->period != 0) {
            continue;
        }
        const lam_roster roster = lam_world_roster(world);
        warn_of_strays(world, map, &roster);
        if (map->fog) {
            look(map, &roster);
        } else {
            survey(map, &roster, lam_world_jobs(world));
        }
    }
}
