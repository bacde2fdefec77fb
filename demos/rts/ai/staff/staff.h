/* The general and all who advise it. They know the rules and the map, and beyond those only the
 * messages of dispatches.h, so a staff works just as well in a world that has nothing else. What
 * they want goes to the desk, as commands that a person could give.
 */
#ifndef RTS_AI_STAFF_STAFF_H
#define RTS_AI_STAFF_STAFF_H

#include "../assembly.h"
#include "desk.h"
#include "ledger.h"

#include <lamina/core/resource.h>

/* The brains that are no generals, and may see the whole map. */
#define STAFF_SPARRING "rush-worker rush-light rush-heavy rush-ranged turtle idle"

/* How much of the general this world has. liaison.h explains the halves. */
typedef enum staff_share {
    STAFF_WHOLE,
    STAFF_NEAR, /* all but its strategy */
    STAFF_FAR,  /* its strategy and what that reads, and no army */
} staff_share;

/* It must stay where it is. Layers may read it during the world's step, on any thread. */
typedef struct staff {
    lam_world *world;
    uint32_t side;
    uint32_t start; /* which of the map's first two sites is its own */
    model_rules rules;
    const model_map *map;
    dispatch_topics topics;
    ledger *ledger;
    desk *desk;
    bool loaded;       /* the parts' archetypes are */
    lam_agent general; /* the world's first agent */
    staff_share share;
    lam_agent courier; /* takes a far general's orders */
} staff;

/* One share of the staff. Every function is optional, and leaves a failure's reason in the world.
 * A part keeps its state in its agents, or in a resource that changes only on the game's thread. */
typedef struct staff_part {
    /* Registers code, facts, resources and listeners, ahead of every archetype. */
    lam_status (*wire)(staff *office);
    /* Adds archetypes with staff_add(), after a general's. */
    bool (*load)(staff *office, const assembly_cast *cast, lam_error *error);
    /* Spawns them, once the general has been. All of a staff's agents must be spawned here. A
     * sparring partner has none. */
    lam_status (*appoint)(staff *office);
    void (*draw)(const staff *office, assembly_overlay overlay, const lam_draw *draw);
} staff_part;

/* Fill in `world`, `side`, `start`, `rules`, `map` and `share` first. */
lam_status staff_wire(staff *office);
bool staff_appoint(staff *office, const assembly_cast *cast, lam_error *error);
bool staff_watch(staff *office, const assembly_cast *cast, lam_error *error);
void staff_draw(const staff *office, assembly_overlay overlay, const lam_draw *draw);

/* For a task's or a computation's `bind`. */
const staff *staff_of(const lam_world *world);

/* Adds FOLDER/SHELF/NAME.yaml as the archetype `name`, or `path` itself if it has a dot or a slash.
 * Null on failure. */
lam_archetype staff_add(const assembly_cast *cast, const char *shelf, lam_data_use use,
                        lam_error *error);

/* One of those, or a file in a folder named sparring. */
bool staff_is_sparring(const char *brain);

/* Zeroed memory that the world owns as the resource ("rts", name). NULL on failure, which is
 * reported. With no `transfer` it is no part of the state. */
void *staff_keep(lam_world *world, const char *name, size_t size,
                 void (*transfer)(void *data, lam_archive *archive));

#endif
