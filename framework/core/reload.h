/* Putting compiled archetypes into a world, new or in place of old ones. All that can fail comes
 * first, and changes nothing that cannot be taken back. */
#ifndef LAMINA_CORE_PRIVATE_RELOAD_H
#define LAMINA_CORE_PRIVATE_RELOAD_H

#include "world.h"

/* Bytes that go from a cell of the old archetype to the new one's. */
typedef struct lami_move {
    uint32_t from_column;
    uint32_t to_column;
    uint32_t from;
    uint32_t to;
    uint32_t size;
} lami_move;

typedef struct lami_succession {
    lami_archetype *old; /* NULL if the name is new */
    lami_archetype *next;
    lami_move *moves;
    uint32_t move_count;
    uint32_t move_capacity;
} lami_succession;

/* ---- archetype.c ---- */

/* `handle` is the one that it is to have. A failure fills in `error`, though a draft says more. The
 * result is then NULL, or else is good only for others to look up its facts. With the name "" it
 * takes no place among the world's names. */
lami_archetype *lami_archetype_compile(lam_world *world, const lam_archetype_def *def,
                                       lam_archetype handle, lam_error *error);

/* ---- migrate.c ---- */

/* Works out what goes where, and makes room for it. False if memory ran out. */
bool lami_migration_prepare(lam_world *world, lami_succession *change);

/* Moves the agents over, once their layers have retired. It cannot fail. */
void lami_migration_run(lam_world *world, const lami_succession *change);

#endif
