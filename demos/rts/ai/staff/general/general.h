/* The general: what data/generals/ can name. docs/rts-ai.md has the keys.
 *
 * Its strategy says what it `wants`, in a signal that suppresses the plainer wants of its tactics.
 * Beneath both, chores `buy` what is wanted, `gather` and `rouse` the workers, and so on. It owns
 * the workers and the buildings; every other unit is the marshal's.
 */
#ifndef RTS_AI_STAFF_GENERAL_GENERAL_H
#define RTS_AI_STAFF_GENERAL_GENERAL_H

#include "../staff.h"

extern const staff_part general_part;

#endif
