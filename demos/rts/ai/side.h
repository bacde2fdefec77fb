/* What the files of ai/ share, but for the staff's, which know only staff/staff.h. */
#ifndef RTS_AI_SIDE_H
#define RTS_AI_SIDE_H

#include "assembly.h"
#include "staff/staff.h"

struct assembly {
    lam_allocator allocator;
    lam_world *world;
    uint32_t side;
    /* The latest. Layers may read it during the world's step, on any thread. */
    game_sight seen;
    game_sight foe; /* zeroed, but for a sparring partner */
    bool spars;
    bool human;  /* has the seat */
    staff staff; /* the wild's has only the rules and the map */
    struct corps *corps;
    struct journal *journal;
};

/* One share of the wiring. Every function is optional, and leaves a failure's reason in the world.
 * A part keeps its state in a resource of the world, which hashes, saves and frees it. */
typedef struct side_part {
    /* Registers code, facts and resources, ahead of every archetype. `seen` is not yet set. */
    lam_status (*wire)(assembly *minds);
    bool (*load)(assembly *minds, const assembly_cast *cast, lam_error *error);
    /* Adds the archetypes that only other sides use, for assembly_watch(). */
    bool (*watch)(assembly *minds, const assembly_cast *cast, lam_error *error);
    /* Ahead of each step of the world. */
    lam_status (*observe)(assembly *minds);
    /* After the world's step. This side's deeds start as zeros. */
    void (*conclude)(assembly *minds, game_controls *controls);
    void (*draw)(const assembly *minds, assembly_overlay overlay, lam_vec2 least, lam_vec2 most,
                 const lam_draw *draw);
} side_part;

extern const side_part units_part;
extern const side_part dispatch_part;
extern const side_part show_part;
extern const side_part journal_part;

/* Of a thing that has an agent; or NULL. */
const char *units_kind_name(const assembly *minds, uint32_t id);

/* The causes of the command behind an order, and of a building's newest work. */
lam_cause journal_order_cause(const assembly *minds, const game_order *order);
lam_cause journal_work_cause(const assembly *minds, uint32_t slot);
const char *journal_verb(uint32_t verb);

#endif
