/* A courier with a Chipmunk body walks to a door, and stops once it feels a crate in its way. */
#include <lamina/addons/chipmunk.h>
#include <lamina/lamina.h>

#include <chipmunk/chipmunk.h>
#include <stdio.h>
#include <string.h>

static const lam_walker legs = {.top_speed = 3.5f, .turn_rate = 6, .acceleration = 20};
static const float radius = 0.4f;

static lam_archetype create_courier(lam_world *world) {
    const lam_percept_def bump = {.name = "bump", .sense = LAM_SENSE_TOUCH, .remember = 10};
    const lam_entry_def entries[] = {
        {"halt", "bump.known", "stop"},
        {"deliver", NULL, "go", .point = &(lam_vec2){10, 0}},
    };
    const lam_perception_def senses = {&bump, 1};
    const lam_behavior_def stack = {entries, LAM_COUNT(entries)};
    const lam_motion_def motion = {.settings = &legs};
    const lam_archetype_def courier = {
        .name = "courier",
        .layers = {lam_perception_use(&senses), lam_behavior_use(&stack), lam_motion_use(&motion)},
    };
    return lam_archetype_create(world, &courier);
}

int main(void) {
    const lam_world_def def = {.layers = lam_layers_standard(), .on_report = lam_report_print};
    lam_world *world = lam_world_create(&def, NULL);
    if (!world) {
        return 1;
    }
    cpSpace *space = cpSpaceNew();
    cpBody *body = cpSpaceAddBody(space, cpBodyNew(70, 6));
    cpShape *torso = cpSpaceAddShape(space, cpCircleShapeNew(body, (cpFloat)radius, cpvzero));
    cpShape *crate = cpSpaceAddShape(
        space, cpBoxShapeNew2(cpSpaceGetStaticBody(space), cpBBNew(5, -1, 6, 1), 0));

    lam_chipmunk *link = lam_chipmunk_create(world, &(lam_chipmunk_def){.space = space});
    const lam_agent bob =
        lam_agent_spawn(world, create_courier(world), &(lam_body){.radius = radius});
    lam_chipmunk_attach(link, bob, body);
    for (int tick = 0; tick < 180; tick++) {
        lam_chipmunk_read_bodies(link);
        lam_world_step(world);
        lam_chipmunk_drive_walker(link, bob, &legs);
        cpSpaceStep(space, (cpFloat)lam_world_tick_seconds(world));
        lam_chipmunk_post_contacts(link);
    }
    const char *doing = lam_behavior_winner(world, bob, LAM_CHANNEL_MOVE);
    printf("%s at x = %.1f\n", doing, cpBodyGetPosition(body).x);
    const bool halted = strcmp(doing, "halt") == 0;

    lam_world_destroy(world);
    cpSpaceFree(space);
    cpShapeFree(crate);
    cpShapeFree(torso);
    cpBodyFree(body);
    return halted ? 0 : 1;
}
