/* The words that the foes' files are written in. No foe has code of its own: each is a file in
 * data/minds/ over these senses, moves and one motion model. docs/platformer-foes.md lists them.
 */
#ifndef PLATFORMER_AI_FOES_H
#define PLATFORMER_AI_FOES_H

#include "minds.h"

#include <lamina/core/self.h>

/* Acts, which foes.c turns into controls. */
#define FOE_ACT_JUMP "jump"
#define FOE_ACT_THROW "throw" /* at its position */
#define FOE_ACT_POST "post"   /* the sleeper whose spawn is its amount, to its position */

typedef struct foe_self {
    const game_thing *thing; /* NULL, with the layer failed, if the agent stands for none */
    const model_mover *mover;
    const game_spawn *spawn; /* or NULL */
} foe_self;

foe_self foe_of(const assembly *minds, lam_self *self);

lam_status foe_wire_senses(assembly *minds);
lam_status foe_wire_moves(assembly *minds);
lam_status foe_wire_pad(assembly *minds);
lam_status foe_wire_posts(assembly *minds);

/* What a FOE_ACT_POST asks for. */
game_posting foe_posting_of(const lam_act *order);

#endif
