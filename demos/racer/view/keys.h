/* From keys and a gamepad to what the player's hands do. */
#ifndef RACER_VIEW_KEYS_H
#define RACER_VIEW_KEYS_H

#include "../ai/assembly.h"
#include "view.h"

typedef struct view_keys {
    view_choices *choices;
    view_tyres tyres;
    game_tyres advised;

} view_keys;

/* Once a frame: the keys that switch something. */
void keys_switch(view_keys *keys, const shell_input *input);

/* After each tick. The tyres advised are those that the pit wall calls for, or else the kind with
 * more grip on a road between what it is and what the forecast will make it. */
void keys_take_advice(view_keys *keys, const game_observation *seen, const assembly *minds);

/* Before each tick in which the player drives. */
assembly_hands keys_read(const view_keys *keys, const shell_input *input);

/* Those that the next stop would fit. */
game_tyres keys_next_tyres(const view_keys *keys);

#endif
