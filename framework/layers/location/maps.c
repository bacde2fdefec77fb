/* Adding maps and grids to a world. */
#include <lamina/core/resource.h>
#include <lamina/core/standard.h>

#include "map_state.h"
#include "site.h"

static const char list_kind[] = "location";
static const char list_name[] = "maps";
static const float max_interval = 30; /* well within what a map can be stepped by */

map_list *lami_location_list(const lam_world *world) {
    return lam_resource_find(world, list_kind, list_name);
}

bool lam_location_is_running(const lam_world *world) {
    const map_list *list = lami_location_list(world);
    return list && list->last_run != 0 && lam_world_tick(world) - list->last_run <= 1;
}

lam_influence *lam_location_map(const lam_world *world, const char *name) {
    return lam_resource_find(world, LAM_INFLUENCE_KIND, name);
}

lam_grid *lam_location_grid(const lam_world *world, const char *name) {
    return lam_resource_find(world, LAM_GRID_KIND, name);
}

static void transfer_list(void *data, lam_archive *archive) {
    map_list *list = data;
    list->last_run = (uint32_t)lam_archive_number(archive, list->last_run);
    /* The deposits are no state, but this is how the world asks which causes are held. */
    for (map_state *map = list->first; archive->visit && map; map = map->next) {
        lami_location_hold_deposits(map, archive);
    }
}

/* They were laid in another history. */
static void forget_deposits(lam_world *world, void *data) {
    (void)world;
    for (map_state *map = ((map_list *)data)->first; map; map = map->next) {
        map->deposit_count = 0;
        for (uint32_t i = 0; i < REMEMBERED_DEPOSITS; i++) {
            map->deposits[i] = (deposit_record){0};
        }
    }
}

static void destroy_list(void *data) {
    const map_list *list = data;
    lam_arena arena = list->arena; /* a copy, because the list lies in it */
    for (map_state *map = list->first; map; map = map->next) {
        lam_release(&arena.allocator, map->changes, map->change_capacity, sizeof *map->changes);
    }
    lam_arena_release(&arena);
}

static void report_no_memory(lam_world *world, const char *name) {
    lam_world_report(world, LAM_NO_MEMORY, "out of memory while adding the map '%s'", name);
}

map_list *lami_location_need_list(lam_world *world, const char *map_name) {
    map_list *list = lami_location_list(world);
    if (list) {
        return list;
    }
    lam_arena arena = {*lam_world_allocator(world)};
    list = lam_arena_allocate(&arena, 1, sizeof *list);
    if (!list) {
        report_no_memory(world, map_name);
        return NULL;
    }
    *list = (map_list){arena, .last_run = lam_world_tick(world)};
    const lam_resource_def resource = {list_kind,
                                       list_name,
                                       list,
                                       transfer_list,
                                       .destroy = destroy_list,
                                       .restored = forget_deposits};
    if (lam_resource_add(world, &resource) != LAM_OK) {
        destroy_list(list);
        return NULL;
    }
    return list;
}

/* Reports why a map's definition is refused, and returns false. */
static bool refuse(lam_world *world, const lam_map_def *def, const lam_error *error) {
    lam_world_report(world, error->status, "map '%s': %s", def->name, error->message);
    return false;
}

static bool is_sound_mark(const map_state *map, const lam_stamp_shape *mark, lam_error *error) {
    const lam_stamp stamp = location_stamp(mark);
    return lam_influence_check(map->influence, &stamp, error) == LAM_OK;
}

static bool add_body_feeds(lam_world *world, const lam_map_def *def, map_state *map) {
    lam_error error;
    for (uint32_t i = 0; i < def->body_count; i++) {
        const lam_body_feed *feed = &def->bodies[i];
        if (!feed->tags || feed->tags[0] == '\0') {
            lam_error_set(&error, LAM_INVALID, "body feed %u names no tags", (unsigned)i);
            return refuse(world, def, &error);
        }
        if (!is_sound_mark(map, &feed->mark, &error)) {
            return refuse(world, def, &error);
        }
        map->bodies[i] = (body_feed){lam_world_tags(world, feed->tags), feed->mark,
                                     lam_arena_copy_text(&map->list->arena, feed->tags)};
        if (!map->bodies[i].tag_names) {
            report_no_memory(world, def->name);
            return false;
        }
        if (map->bodies[i].tags == 0) {
            return false;
        }
    }
    map->body_count = def->body_count;
    return true;
}

static bool find_field(const lam_table *table, const char *path, lam_type type, uint32_t *offset,
                       lam_error *error) {
    lam_field field;
    if (!table) {
        lam_error_set(error, LAM_NOT_FOUND, "the topic has no payload, so no '%s'", path);
        return false;
    }
    if (lam_table_find(table, path, &field, error) != LAM_OK) {
        return false;
    }
    if (field.type != type) {
        lam_error_set(error, LAM_INVALID, "'%s' is of type %s, but must be of type %s", path,
                      lam_type_text(field.type), lam_type_text(type));
        return false;
    }
    *offset = field.offset;
    return true;
}

static bool bind_event_feed(const lam_world *world, const lam_event_feed *def, event_feed *feed,
                            lam_error *error) {
    const char *name = def->topic ? def->topic : "";
    const lam_topic topic = lam_topic_find(world, name);
    if (topic.id == 0) {
        lam_error_set(error, LAM_NOT_FOUND, "there is no topic '%s'; declare it before the map",
                      name);
        return false;
    }
    if (lam_influence_definition(feed->map->influence)->kind == LAM_INFLUENCE_FLAGS) {
        lam_error_set(error, LAM_INVALID, "flags do not fade, so events need another kind of map");
        return false;
    }
    const lam_table *table = lam_topic_table(world, topic);
    feed->has_position = find_field(table, def->position ? def->position : "position", LAM_VEC2,
                                    &feed->position_offset, error);
    if (def->position && !feed->has_position) {
        return false;
    }
    feed->has_scale = def->scale != NULL;
    return (!def->scale || find_field(table, def->scale, LAM_FLOAT, &feed->scale_offset, error)) &&
           is_sound_mark(feed->map, &def->mark, error);
}

static bool add_event_feeds(lam_world *world, const lam_map_def *def, map_state *map) {
    for (uint32_t i = 0; i < def->event_count; i++) {
        event_feed *feed = &map->events[i];
        *feed = (event_feed){map, def->events[i].mark};
        lam_error error;
        if (!bind_event_feed(world, &def->events[i], feed, &error)) {
            return refuse(world, def, &error);
        }
        const lam_listener_def listener = {lam_topic_find(world, def->events[i].topic),
                                           lami_location_hear, feed, .observes = true};
        feed->listener = lam_bus_listen(world, &listener);
        if (feed->listener.id == 0) {
            return false;
        }
        map->event_count++;
    }
    return true;
}

static void transfer_map(void *data, lam_archive *archive) {
    lam_influence_transfer(data, archive);
}

static void destroy_map(void *data) {
    lam_influence_destroy(data);
}

bool lami_location_fit(const lam_world *world, lam_influence_def *def, lam_error *error) {
    const lam_plane *plane = lam_world_plane(world);
    if ((def->wrap_x && !(plane->wrap.x > 0)) || (def->wrap_y && !(plane->wrap.y > 0))) {
        lam_error_set(error, LAM_INVALID,
                      "it wraps where the world does not; set the wrap in the world's plane");
        return false;
    }
    def->allocator = *lam_world_allocator(world);
    def->wrap_x = plane->wrap.x > 0;
    def->wrap_y = plane->wrap.y > 0;
    if (def->wrap_x) {
        def->origin.x = plane->origin.x;
        def->size.x = plane->wrap.x;
    }
    if (def->wrap_y) {
        def->origin.y = plane->origin.y;
        def->size.y = plane->wrap.y;
    }
    return true;
}

bool lami_location_is_interval(float interval, lam_error *error) {
    if (interval >= 0 && interval <= max_interval) {
        return true;
    }
    lam_error_set(error, LAM_INVALID, "interval is %g, but must be from 0 to %g seconds",
                  (double)interval, (double)max_interval);
    return false;
}

static lam_influence *create_influence(lam_world *world, const lam_map_def *def) {
    lam_influence_def fitted = def->influence;
    fitted.moves |= def->follows != NULL;
    /* Then nothing in a tick can deposit on it or refresh it. */
    fitted.expects_only_stamps =
        def->body_count == 0 && def->event_count == 0 && !def->formula && !def->feed;
    lam_error error;
    lam_influence *influence = NULL;
    if (lami_location_fit(world, &fitted, &error) &&
        lami_location_is_interval(def->interval, &error) &&
        lam_list_check("body_count", def->bodies, def->body_count, UINT32_MAX, &error) == LAM_OK &&
        lam_list_check("event_count", def->events, def->event_count, UINT32_MAX, &error) ==
            LAM_OK) {
        influence = lam_influence_create(&fitted, &error);
    }
    if (!influence) {
        refuse(world, def, &error);
    }
    return influence;
}

static bool add_formula(lam_world *world, const lam_map_def *def, map_state *map) {
    lam_error error;
    if (!def->formula) {
        return true;
    }
    if (def->body_count > 0 || def->influence.kind == LAM_INFLUENCE_FLAGS ||
        def->samples > LAM_FORMULA_MAX_SAMPLES) {
        lam_error_set(&error, LAM_INVALID,
                      "a map with a formula has no bodies, no flags and at most %d samples",
                      LAM_FORMULA_MAX_SAMPLES);
    } else {
        map->formula =
            lami_location_formula(world, def->formula, NULL, 0, NULL, &map->list->arena, &error);
    }
    return map->formula || refuse(world, def, &error);
}

static map_state *allocate_state(lam_world *world, const lam_map_def *def, map_list *list) {
    map_state *map = lam_arena_allocate(&list->arena, 1, sizeof *map);
    if (map) {
        map->bodies = lam_arena_allocate(&list->arena, def->body_count, sizeof *map->bodies);
        map->events = lam_arena_allocate(&list->arena, def->event_count, sizeof *map->events);
    }
    if (!map || !map->bodies || !map->events) {
        report_no_memory(world, def->name);
        return NULL;
    }
    const uint32_t ticks = lam_world_ticks_in(world, def->interval);
    map->list = list;
    map->period = ticks > 0 ? ticks : 1;
    map->team = def->team == 0 && def->influence.kind == LAM_INFLUENCE_CONTROL ? 1 : def->team;
    map->samples = def->samples;
    map->feed = def->feed;
    map->user = def->user;
    map->name = lam_world_name(world, def->name);
    return map->name.id != 0 ? map : NULL;
}

lam_influence *lam_location_add_map(lam_world *world, const lam_map_def *def) {
    if (!def || !def->name || def->name[0] == '\0') {
        lam_world_report(world, LAM_INVALID, "a map needs a definition with a name");
        return NULL;
    }
    lam_influence *influence = create_influence(world, def);
    map_list *list = influence ? lami_location_need_list(world, def->name) : NULL;
    map_state *map = list ? allocate_state(world, def, list) : NULL;
    if (map) {
        map->influence = influence;
        map->settings = lam_influence_definition(influence);
        map->cells = lam_influence_cells(influence);
        const lam_resource_def resource = {LAM_INFLUENCE_KIND, def->name, influence, transfer_map,
                                           .destroy = destroy_map};
        if (lami_location_tags(world, def->follows, &map->follows) &&
            add_formula(world, def, map) && add_body_feeds(world, def, map) &&
            add_event_feeds(world, def, map) && lam_resource_add(world, &resource) == LAM_OK) {
            map_state **end = &list->first;
            while (*end) {
                end = &(*end)->next;
            }
            *end = map;
            return influence;
        }
        for (uint32_t i = 0; i < map->event_count; i++) {
            lam_bus_unlisten(world, map->events[i].listener);
        }
    }
    lam_influence_destroy(influence);
    return NULL;
}

static void transfer_grid(void *data, lam_archive *archive) {
    lam_grid_transfer(data, archive);
}

static void destroy_grid(void *data) {
    lam_grid_destroy(data);
}

/* Whether a grid's two edges on an axis are the plane's seam, to within half a cell. */
static bool spans_wrap(float origin, float cell_size, int32_t count, float plane_origin,
                       float wrap) {
    return wrap > 0 && fabsf(origin - plane_origin) < cell_size / 2 &&
           fabsf(cell_size * (float)count - wrap) < cell_size / 2;
}

lam_grid *lam_location_add_grid(lam_world *world, const lam_named_grid_def *def) {
    if (!def || !def->name || def->name[0] == '\0') {
        lam_world_report(world, LAM_INVALID, "a grid needs a definition with a name");
        return NULL;
    }
    const lam_plane *plane = lam_world_plane(world);
    lam_grid_def fitted = def->grid;
    const float width = lam_or_default(fitted.cell_size.x, 1);
    const float height = lam_or_default(fitted.cell_size.y, width);
    fitted.allocator = *lam_world_allocator(world);
    fitted.wrap_x =
        spans_wrap(fitted.origin.x, width, fitted.columns, plane->origin.x, plane->wrap.x);
    fitted.wrap_y =
        spans_wrap(fitted.origin.y, height, fitted.rows, plane->origin.y, plane->wrap.y);
    lam_error error;
    lam_grid *grid = lam_grid_create(&fitted, &error);
    if (!grid) {
        lam_world_report(world, error.status, "'%s': %s", def->name, error.message);
        return NULL;
    }
    const lam_resource_def resource = {LAM_GRID_KIND, def->name, grid, transfer_grid,
                                       .destroy = destroy_grid};
    if (lam_resource_add(world, &resource) != LAM_OK) {
        lam_grid_destroy(grid);
        return NULL;
    }
    if (def->walls) {
        /* Only a busy world refuses walls, and it would have refused the resource. */
        const lam_walls walls = lam_grid_walls(grid);
        lam_world_set_walls(world, &walls);
    }
    return grid;
}
