#include "rig.h"

#include "quiet.h"
#include "support/harness.h"

void rig_open(test_rig *rig, uint32_t wall_categories, const lam_allocator *allocator) {
    quiet_chipmunk();
    *rig = (test_rig){.space = cpSpaceNew()};
    rig->world = lam_world_create(
        &(lam_world_def){.allocator = allocator ? *allocator : (lam_allocator){0}}, NULL);
    REQUIRE(rig->world != NULL);
    const lam_source_def source = {"test", "steer throttle velocity"};
    rig->ball = lam_archetype_create(
        rig->world, &(lam_archetype_def){.name = "ball", .sources = &source, .source_count = 1});
    lam_bus_listen(rig->world, &(lam_listener_def){.topic = LAM_TOPIC_CONTACT});
    rig->link = lam_chipmunk_create(rig->world, &(lam_chipmunk_def){rig->space, wall_categories});
    REQUIRE(rig->link != NULL);
}

static void free_space(test_rig *rig) {
    cpSpaceFree(rig->space);
    while (rig->shape_count > 0) {
        cpShapeFree(rig->shapes[--rig->shape_count]);
    }
    while (rig->body_count > 0) {
        cpBodyFree(rig->bodies[--rig->body_count]);
    }
}

void rig_close(test_rig *rig) {
    free_space(rig);
    lam_world_destroy(rig->world);
}

void rig_replace_space(test_rig *rig) {
    free_space(rig);
    rig->space = cpSpaceNew();
    lam_chipmunk_set_space(rig->link, rig->space);
}

cpShape *rig_keep(test_rig *rig, cpShape *shape) {
    REQUIRE(rig->shape_count < RIG_CAPACITY);
    rig->shapes[rig->shape_count++] = shape;
    return cpSpaceAddShape(rig->space, shape);
}

cpBody *rig_add_body(test_rig *rig, cpVect position, cpVect velocity) {
    cpBody *body = cpSpaceAddBody(rig->space, cpBodyNew(2, 1));
    cpBodySetPosition(body, position);
    cpBodySetVelocity(body, velocity);
    rig_keep(rig, cpCircleShapeNew(body, 1, cpvzero));
    rig->bodies[rig->body_count++] = body;
    return body;
}

lam_agent rig_add_agent(test_rig *rig, cpBody *body) {
    const lam_agent agent =
        lam_agent_spawn(rig->world, rig->ball, &(lam_body){.radius = 1, .team = 3});
    REQUIRE(lam_chipmunk_attach(rig->link, agent, body) == LAM_OK);
    return agent;
}
