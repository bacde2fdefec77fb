/* Adding, replacing, saving and destroying a world's navigations. */
#include "navigation.h"
#include "routing.h"

#include <lamina/core/resource.h>

#include <string.h>

enum {
    DEFAULT_BUDGET = 10000,
};

/* In its radii: how far a mesh stops short of the point of a square corner, rounded up. */
static const float CORNER_DEPTH = 1.5f;

static const char list_kind[] = "motion";
static const char list_name[] = "navigations";

navigation_list *lami_navigation_list(const lam_world *world) {
    return lam_resource_find(world, list_kind, list_name);
}

static const void *map_of(const navigation_parts *parts) {
    return parts->terrain ? (const void *)parts->terrain
           : parts->mesh  ? (const void *)parts->mesh
                          : parts->waypoints;
}

/* The first navigation that has this map is the one that saves it, and the last destroys it. */
static const navigation *first_holder(const navigation_list *list, const void *map) {
    const navigation *holder = list->first;
    while (holder && map_of(&holder->parts) != map) {
        holder = holder->next;
    }
    return holder;
}

static void destroy_searches(const navigation_parts *parts, const lam_pathfinder *spared) {
    lam_flow_set_destroy(parts->fields);
    lam_path_queue_destroy(parts->queue);
    if (parts->finder != spared) {
        lam_pathfinder_destroy(parts->finder);
    }
}

/* Puts new parts in, and destroys what nothing uses any longer. */
static void replace_parts(navigation *ground, const navigation_parts *next) {
    const navigation_parts old = ground->parts;
    ground->parts = *next;
    destroy_searches(&old, next->finder);
    if (!first_holder(ground->list, map_of(&old))) {
        lam_terrain_destroy(old.terrain);
        lam_mesh_destroy(old.mesh);
        lam_waypoints_destroy(old.waypoints);
    }
}

static void empty_navigation(void *data) {
    replace_parts(data, &(navigation_parts){0});
}

static void destroy_list(void *data) {
    navigation_list *list = data;
    const lam_allocator allocator = list->allocator;
    for (navigation *ground = list->first; ground;) {
        navigation *next = ground->next;
        lam_release(&allocator, ground, 1, sizeof *ground);
        ground = next;
    }
    lam_release(&allocator, list, 1, sizeof *list);
}

lam_status lami_routing_attach(lam_world *world) {
    navigation_list *list = lam_allocate(lam_world_allocator(world), 1, sizeof *list);
    if (!list) {
        return lam_world_report(world, LAM_NO_MEMORY, "out of memory for the motion layer");
    }
    *list = (navigation_list){world, *lam_world_allocator(world)};
    const lam_status status = lam_resource_add(
        world, &(lam_resource_def){list_kind, list_name, list, .destroy = destroy_list});
    if (status != LAM_OK) {
        destroy_list(list);
    }
    return status;
}

static void transfer(void *data, lam_archive *archive) {
    const navigation *ground = data;
    const navigation_parts *parts = &ground->parts;
    const char *kind = parts->terrain     ? "terrain"
                       : parts->mesh      ? "mesh"
                       : parts->waypoints ? "waypoint network"
                                          : "map of the game's own";
    const char *saved = lam_archive_text(archive, kind);
    if (strcmp(saved, kind) != 0) {
        lam_archive_fail(archive, LAM_BAD_DATA,
                         "in the snapshot the navigation '%s' has a %s, but in this world a %s",
                         ground->name, saved, kind);
        return;
    }
    if (lam_archive_number(archive, first_holder(ground->list, map_of(parts)) == ground) != 0) {
        if (parts->terrain) {
            lam_terrain_transfer(parts->terrain, archive);
        } else if (parts->mesh) {
            lam_mesh_transfer(parts->mesh, archive);
        } else if (parts->waypoints) {
            lam_waypoints_transfer(parts->waypoints, archive);
        }
    }
    lam_path_queue_transfer(parts->queue, archive);
    if (parts->fields) {
        lam_flow_set_transfer(parts->fields, archive);
    }
}

/* A group has no body, so its search starts where it last said that it was. */
static void locate(void *user, uint32_t traveller, lam_vec2 *position) {
    const lam_world *world = user;
    const lam_roster roster = lam_world_roster(world);
    const lam_body *body =
        traveller < roster.count ? lam_agent_body(world, roster.agents[traveller]) : NULL;
    if (body) {
        *position = body->position;
    }
}

static lam_status find_danger(const lam_world *world, const lam_navigation_def *def,
                              const lam_influence **danger, lam_error *error) {
    if (!def->terrain) {
        return lam_error_set(error, LAM_INVALID, "only a terrain can have a `danger` map");
    }
    *danger = lam_resource_find(world, LAM_INFLUENCE_KIND, def->danger);
    if (*danger && lam_influence_definition(*danger)->moves) {
        return lam_error_set(error, LAM_INVALID, "the `danger` map '%s' moves, but must stay put",
                             def->danger);
    }
    return *danger ? LAM_OK
                   : lam_error_set(error, LAM_NOT_FOUND,
                                   "there is no influence map '%s'; add it first", def->danger);
}

/* A map may lie within a plane that wraps, but its own seams must be the plane's. */
static lam_status check_seams(const lam_world *world, const lam_pathfinder *finder,
                              lam_error *error) {
    const lam_vec2 own = lam_pathfinder_plane(finder)->wrap;
    const lam_vec2 plane = lam_world_plane(world)->wrap;
    const float rounding = 0x1p-16f;
    if ((own.x > 0 && fabsf(own.x - plane.x) > rounding * own.x) ||
        (own.y > 0 && fabsf(own.y - plane.y) > rounding * own.y)) {
        return lam_error_set(error, LAM_INVALID,
                             "its map wraps at %g by %g, but the world's plane at %g by %g",
                             (double)own.x, (double)own.y, (double)plane.x, (double)plane.y);
    }
    return LAM_OK;
}

static bool add_fields(const lam_navigation_def *def, const lam_influence *danger,
                       navigation_parts *parts, lam_error *error) {
    const lam_cells *cells = lam_terrain_cells(def->terrain);
    parts->grain = lam_vec2_length(cells->cell_size);
    parts->has_danger = danger != NULL;
    parts->fields = lam_flow_set_create(
        &(lam_flow_set_def){.terrain = def->terrain, .danger = danger, .capacity = def->fields},
        error);
    return parts->fields != NULL;
}

static bool make_parts(lam_world *world, const lam_navigation_def *def, navigation_parts *parts,
                       lam_error *error) {
    *parts = (navigation_parts){def->terrain, def->mesh, def->waypoints, def->finder,
                                .budget = def->budget > 0 ? def->budget : DEFAULT_BUDGET};
    if (!!def->terrain + !!def->mesh + !!def->waypoints + !!def->finder != 1) {
        lam_error_set(error, LAM_INVALID,
                      "give exactly one of `terrain`, `mesh`, `waypoints` and `finder`; did making "
                      "it fail?");
        return false;
    }
    const lam_influence *danger = NULL;
    if (def->danger && find_danger(world, def, &danger, error) != LAM_OK) {
        return false;
    }
    if (def->terrain) {
        parts->finder = lam_terrain_pathfinder(
            def->terrain,
            &(lam_terrain_search_def){.danger = danger, .learns = true, .frugal = true}, error);
    } else if (def->mesh) {
        parts->finder = lam_mesh_pathfinder(def->mesh, error);
        parts->grain = CORNER_DEPTH * lam_mesh_definition(def->mesh)->radius;
    } else if (def->waypoints) {
        parts->finder = lam_waypoints_pathfinder(def->waypoints, error);
    }
    if (!parts->finder || check_seams(world, parts->finder, error) != LAM_OK) {
        return false;
    }
    const lam_walls *walls = lam_pathfinder_walls(parts->finder);
    parts->walls = walls->cast ? walls : NULL;
    if (def->walls && !parts->walls) {
        lam_error_set(error, LAM_INVALID,
                      "its map has no walls to give the world; leave out `walls`");
        return false;
    }
    parts->queue = lam_path_queue_create(
        &(lam_path_queue_def){parts->finder, locate, world, *lam_world_allocator(world)}, error);
    return parts->queue && (!def->terrain || add_fields(def, danger, parts, error));
}

static navigation *add_empty(navigation_list *list, const char *name) {
    lam_world *world = list->world;
    const lam_name known = lam_world_name(world, name);
    if (known.id == 0) {
        return NULL;
    }
    navigation *ground = lam_allocate(&list->allocator, 1, sizeof *ground);
    if (!ground) {
        lam_world_report(world, LAM_NO_MEMORY, "out of memory for the navigation '%s'", name);
        return NULL;
    }
    *ground = (navigation){.list = list, .name = lam_world_name_text(world, known)};
    const lam_resource_def resource = {LAM_NAVIGATION_KIND, name, ground, transfer,
                                       .destroy = empty_navigation};
    if (lam_resource_add(world, &resource) != LAM_OK) {
        lam_release(&list->allocator, ground, 1, sizeof *ground);
        return NULL;
    }
    navigation **end = &list->first;
    while (*end) {
        end = &(*end)->next;
    }
    *end = ground;
    list->usual = strcmp(name, NAVIGATION_USUAL_NAME) == 0 ? ground : list->usual;
    return ground;
}

static bool is_finder_taken(const navigation_list *list, const navigation *replaced,
                            const lam_pathfinder *finder) {
    for (const navigation *other = list->first; other; other = other->next) {
        if (other != replaced && other->parts.finder == finder) {
            return true;
        }
    }
    return false;
}

/* The world's walls follow a replaced map, since the old one is about to go. */
static void hand_over_walls(lam_world *world, const navigation *ground,
                            const navigation_parts *next, bool asked) {
    const lam_walls *old = ground->parts.finder ? lam_pathfinder_walls(ground->parts.finder) : NULL;
    if (asked || (old && old->cast && old->user == lam_world_walls(world)->user)) {
        const lam_walls *walls = lam_pathfinder_walls(next->finder);
        lam_world_set_walls(world, walls->cast ? walls : NULL);
    }
}

lam_status lam_navigation_add(lam_world *world, const lam_navigation_def *def) {
    if (!world) {
        return LAM_INVALID;
    }
    /* Setting the walls that it has changes nothing, and is refused whenever this call must be. */
    const lam_walls walls = *lam_world_walls(world);
    const lam_status status = lam_world_set_walls(world, walls.cast ? &walls : NULL);
    if (status != LAM_OK) {
        return status;
    }
    navigation_list *list = lami_navigation_list(world);
    if (!list || !def) {
        return lam_world_report(world, LAM_INVALID, "lam_navigation_add: %s",
                                list ? "the definition is NULL" : "the world has no motion layer");
    }
    const char *name = def->name && def->name[0] != '\0' ? def->name : NAVIGATION_USUAL_NAME;
    navigation *ground = lam_resource_find(world, LAM_NAVIGATION_KIND, name);
    if (def->finder && is_finder_taken(list, ground, def->finder)) {
        return lam_world_report(world, LAM_INVALID,
                                "navigation '%s': another has that finder; make one for each",
                                name);
    }
    navigation_parts parts;
    lam_error error;
    if (!make_parts(world, def, &parts, &error)) {
        destroy_searches(&parts, def->finder);
        return lam_world_report(world, error.status, "navigation '%s': %s", name, error.message);
    }
    ground = ground ? ground : add_empty(list, name);
    if (!ground) {
        destroy_searches(&parts, def->finder);
        return lam_world_error(world)->status;
    }
    hand_over_walls(world, ground, &parts, def->walls);
    replace_parts(ground, &parts);
    return LAM_OK;
}

lam_terrain *lam_navigation_terrain(const lam_world *world, const char *name) {
    const navigation *ground =
        lam_resource_find(world, LAM_NAVIGATION_KIND, name ? name : NAVIGATION_USUAL_NAME);
    return ground ? ground->parts.terrain : NULL;
}
