/* A world with no layers, linked to a space. */
#ifndef TESTS_CHIPMUNK_RIG_H
#define TESTS_CHIPMUNK_RIG_H

#include <lamina/addons/chipmunk.h>
#include <lamina/core/agent.h>
#include <lamina/core/archetype.h>
#include <lamina/core/standard.h>

#include <chipmunk/chipmunk.h>

enum {
    RIG_CAPACITY = 256
};

typedef struct test_rig {
    lam_world *world;
    lam_archetype ball; /* its source "test" writes the drive */
    lam_chipmunk *link;
    cpSpace *space;
    cpShape *shapes[RIG_CAPACITY];
    cpBody *bodies[RIG_CAPACITY];
    uint32_t shape_count, body_count;
} test_rig;

/* `allocator` may be NULL. Contacts are kept for lam_bus_next(). */
void rig_open(test_rig *rig, uint32_t wall_categories, const lam_allocator *allocator);
void rig_close(test_rig *rig);

/* Frees all that is in the space, and links an empty one. */
void rig_replace_space(test_rig *rig);

cpShape *rig_keep(test_rig *rig, cpShape *shape);

/* A circle of radius 1 and mass 2. */
cpBody *rig_add_body(test_rig *rig, cpVect position, cpVect velocity);

/* A new agent, attached to the body unless that is NULL. */
lam_agent rig_add_agent(test_rig *rig, cpBody *body);

#endif
