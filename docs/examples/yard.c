/* A guard, his rounds and a trigger, all placed in Tiled. Run it with the path of yard.tmx. */
#include <lamina/addons/data/tiled.h>
#include <lamina/lamina.h>
#include <lamina/layers/location/triggers.h>

#include <stdio.h>

static lam_archetype create_guard(lam_world *world, lam_draft *draft, const lam_tiled_map *map,
                                  const lam_tiled_object *guard) {
    const lam_tiled_object *route = lam_tiled_link(draft, map, guard->properties, "route");
    const lam_trait speed = {"speed",
                             (float)lam_tiled_number(draft, guard->properties, "speed", 50)};
    const lam_patrol_def patrol = {route ? route->points : &guard->position,
                                   route ? route->point_count : 1};
    const lam_behavior_def stack = {&(lam_entry_def){"rounds", NULL, "patrol", NULL, &patrol}, 1};
    const lam_archetype_def def = {
        .name = guard->name,
        .traits = &speed,
        .trait_count = 1,
        .layers = {lam_behavior_use(&stack), lam_motion_use(NULL)},
    };
    return lam_archetype_create(world, &def);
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

    for (const lam_tiled_object *area = NULL; lam_tiled_next(map, "trigger", &area);) {
        lam_trigger_add(world, &(lam_trigger_def){area->name, .corners = area->points,
                                                  .corner_count = area->point_count});
    }
    bool arrived = false;
    for (const lam_tiled_object *guard = NULL; lam_tiled_next(map, "guard", &guard);) {
        const lam_body body = {.position = guard->position, .radius = 6};
        const lam_agent agent =
            lam_agent_spawn(world, create_guard(world, &draft, map, guard), &body);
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
