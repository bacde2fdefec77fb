/* Makes agents of a Tiled map's objects. */
#include "set.h"

#include <lamina/addons/data/stage.h>
#include <lamina/core/fact.h>
#include <lamina/layers/behavior.h>

const lam_tiled_object *lam_tiled_only(lam_draft *draft, const lam_tiled_map *map,
                                       const char *class_name) {
    const lam_tiled_object *first = NULL;
    const char *shown = class_name ? class_name : "";
    if (!lam_tiled_next_object(map, class_name, &first)) {
        if (map) {
            lam_draft_fault_at(draft, map->place, LAM_NOT_FOUND,
                               "the map needs an object of class '%s'", shown);
        }
        return NULL;
    }
    const lam_tiled_object *second = first;
    if (lam_tiled_next_object(map, class_name, &second)) {
        lam_draft_fault_at(draft, second->place, LAM_INVALID,
                           "the map may have only one object of class '%s'", shown);
        return NULL;
    }
    return first;
}

static void blame(lam_draft *draft, lam_place place, const lam_error *error) {
    lam_draft_fault_at(draft, place, error->status, "%s", error->message);
}

static void set_numbers(lam_draft *draft, lam_world *world, lam_agent agent,
                        lam_tiled_properties properties) {
    for (uint32_t i = 0; i < properties.count; i++) {
        const lam_tiled_property *property = &properties.items[i];
        const lam_fact fact = lam_fact_find(world, property->name);
        const float *old = lam_fact_get(world, agent, fact, lam_type_table(LAM_FLOAT));
        if (!old) {
            continue;
        }
        const double number = lam_tiled_number(draft, properties, property->name, (double)*old);
        const float value = fabs(number) <= (double)FLT_MAX ? (float)number : INFINITY;
        if (lam_fact_set_float(world, agent, fact, value) != LAM_OK) {
            blame(draft, property->place, lam_world_error(world));
        }
    }
}

static lam_archetype add_archetype(lam_draft *draft, const lam_tiled_object *object,
                                   lam_data *data) {
    const lam_data_use use = {lam_tiled_file(draft, object->properties, "archetype")};
    if (!use.path) {
        lam_draft_fault_at(draft, object->place, LAM_INVALID,
                           "object %u needs a property 'archetype' that names a file", object->id);
        return (lam_archetype){0};
    }
    if (draft->failures > 0 && lam_data_is_broken(data)) {
        return (lam_archetype){0}; /* or else each object would tell the same file's faults again */
    }
    lam_error error;
    const lam_archetype kind = lam_data_add_archetype(data, &use, &error);
    if (kind.id == 0) {
        blame(draft, lam_tiled_find(object->properties, "archetype")->place, &error);
    }
    return kind;
}

lam_agent lam_tiled_spawn(lam_draft *draft, const lam_tiled_map *map,
                          const lam_tiled_object *object, lam_data *data, float radius) {
    if (!map || !object) {
        return (lam_agent){0};
    }
    lam_world *world = data ? data->world : NULL;
    if (!world) {
        lam_draft_fault_at(draft, object->place, LAM_INVALID, "spawning needs a set with a world");
        return (lam_agent){0};
    }
    const uint32_t failures = draft->failures;
    const lam_fact fact = lam_fact_declare_structs(world, "route", lam_itinerary_table(), 1);
    const lam_tiled_object *route = lam_tiled_link(draft, map, object->properties, "route");
    const lam_archetype kind = add_archetype(draft, object, data);
    if (kind.id == 0 || draft->failures != failures) {
        return (lam_agent){0};
    }
    const lam_body body = {.position =
                               lam_vec2_scale(lam_vec2_add(object->least, object->most), 0.5f),
                           .heading = lam_angle_wrap(object->rotation),
                           .radius = radius};
    const lam_agent agent = lam_agent_spawn(world, kind, &body);
    if (lam_agent_is_null(agent)) {
        blame(draft, object->place, lam_world_error(world));
        return agent;
    }
    lam_agent_set_id(world, agent, object->id);
    if (route &&
        lam_fact_set_itinerary(world, agent, fact, route->points, route->point_count) != LAM_OK) {
        blame(draft, route->place, lam_world_error(world));
    }
    set_numbers(draft, world, agent, object->properties);
    if (draft->failures != failures) {
        lam_agent_remove(world, agent);
        return (lam_agent){0};
    }
    return agent;
}
