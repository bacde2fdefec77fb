/* The general's hands. Whoever wants a command given posts a request. The desk holds each for the
 * general's trait `reaction`, and gives them out, the most urgent first, at no more than its trait
 * `command_rate` a minute.
 */
#ifndef RTS_AI_STAFF_DESK_H
#define RTS_AI_STAFF_DESK_H

#include "ledger.h"

#include <lamina/core/self.h>

enum {
    DESK_CAPACITY = 64 /* when it is full, the least urgent request is dropped */
};

typedef struct desk_request {
    game_command command; /* those who die meanwhile leave its selection */
    float urgency;        /* of equals, the oldest goes first */
    float patience;       /* seconds after its reaction in which it is still worth giving; 5 */
    uint32_t key;         /* unless 0, it takes the place of a waiting request with the same */
} desk_request;

typedef struct desk desk;

/* NULL on failure. The world owns it. */
desk *desk_open(lam_world *world, const dispatch_topics *topics, const ledger *book);

/* From a layer. The command carries `self->cause`. */
void desk_ask(const desk *hands, lam_self *self, const desk_request *request);

/* The requests that wait, as of the last barrier: from 0 until NULL. One that is given out shows in
 * the ledger by the next tick's first layer. */
const desk_request *desk_waiting(const desk *hands, uint32_t index);
bool desk_has(const desk *hands, uint32_t key);

/* How many commands it could give at once, less those that wait. It may be negative. */
float desk_slack(const desk *hands);

/* After the world's step. While a human has the seat, every request is dropped. */
void desk_give(desk *hands, lam_agent general, game_commands *commands);

#endif
