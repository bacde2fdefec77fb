/* A guard, his rounds and a trigger, all placed in Tiled. Run it with the path of yard.tmx. */
#include <lamina/addons/data/tiled.h>
#include <lamina/lamina.h>
#include <lamina/layers/location/triggers.h>

#include <stdio.h>

/* All guards are of one kind, and each has a route and a speed of his own. */
static lam_archetype create_guards(lam_world *world) {
    lam_fact_declare_structs(world, "beat", lam_itinerary_table(), 1);
    const lam_patrol_def patrol = {.along = "beat"};
    const lam_behavior_def stack = {&(lam_entry_def){"rounds", NULL, "patrol", NULL, &patrol}, 1};
    const lam_archetype_def def = {
        .name = "guard",
        .layers = {lam_behavior_use(&stack), lam_motion_use(NULL)},
    };
    return lam_archetype_create(world, &def);
}

static void brief(lam_world *world, lam_agent agent, lam_draft *draft, const lam_tiled_map *map,
                  const lam_tiled_object *guard) {
    const lam_tiled_object *route = lam_tiled_link(draft, map, guard->properties, "route");
    if (route) {
        lam_fact_set_itinerary(world, agent, lam_fact_find(world, "beat"), route->points,
                               route->point_count);
    }
    lam_fact_set_float(world, agent, lam_fact_find(world, "speed"),
                       (float)lam_tiled_number(draft, guard->properties, "speed", 50));
}

static bool walk_to_a_trigger(lam_world *world, lam_agent agent, lam_body body) {
    const float frame_seconds = 1.0f / 60;
    for (int frame = 1; frame <= 600; frame++) {
        lam_agent_set_body(world, agent, &body);
        lam_world_advance(world, (double)frame_seconds);
        body.velocity = lam_agent_drive(world, agent).velocity;
        body.position = lam_vec2_advance(body.position, body.velocity, frame_seconds);
        if (lam_agent_is_inside(world, agent, "gate")) {
            printf("at the gate after %.1f s\n", (double)((float)frame * frame_seconds));
            return true;
        }
    }
    return false;
}

int main(int count, char **arguments) {
    lam_error error = {LAM_INVALID, "no guard reached the gate"};
    const lam_world_def def = {.layers = lam_layers_standard(), .on_report = lam_report_print};
    lam_world *world = lam_world_create(&def, &error);
    lam_draft draft = {0};
    const lam_tiled_map *map =
        world ? lam_tiled_load(&draft, count > 1 ? arguments[1] : "yard.tmx") : NULL;

    for (const lam_tiled_object *area = NULL; lam_tiled_next_object(map, "trigger", &area);) {
        lam_vec2 curve[LAM_TILED_CURVE_POINTS];
        lam_trigger_def trigger = {area->name};
        trigger.corners = lam_tiled_outline(area, curve, &trigger.corner_count);
        lam_trigger_add(world, &trigger);
    }
    const lam_archetype kind = map ? create_guards(world) : (lam_archetype){0};
    bool arrived = false;
    for (const lam_tiled_object *guard = NULL; lam_tiled_next_object(map, "guard", &guard);) {
        const lam_body body = {.position = guard->position, .radius = 6};
        const lam_agent agent = lam_agent_spawn(world, kind, &body);
        brief(world, agent, &draft, map, guard);
        arrived |= walk_to_a_trigger(world, agent, body);
    }
    const bool failed = lam_draft_error(&draft, &error) != LAM_OK || !arrived;
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
    }
    lam_draft_release(&draft);
    lam_world_destroy(world);
    return failed;
}
