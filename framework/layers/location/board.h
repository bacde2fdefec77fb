/* Smart objects and their users. All state lies in the users: each says which slot it holds or asks
 * for. The board is worked out from that in every tick, so a user that is removed, stopped,
 * reloaded or restored can leave no reservation behind. */
#ifndef LAMINA_LOCATION_BOARD_H
#define LAMINA_LOCATION_BOARD_H

#include "list.h"

#include <lamina/core/self.h>
#include <lamina/layers/location.h>

struct location_site;

typedef struct benefit_plan {
    lam_name need;
    float amount;
} benefit_plan;

typedef struct offer_plan {
    lam_name name;
    const char *text;
    benefit_plan *gives;
    uint32_t give_count;
    const lam_expression *when;
    lam_tags tags;
    lam_side side;
    uint32_t slots; /* a bit for each */
    bool shared;
    uint32_t timeout; /* ticks */
    uint32_t direction_count;
    lam_direction directions[LAM_MAX_OFFER_DIRECTIONS];
} offer_plan;

typedef struct object_plan {
    offer_plan *offers;
    uint32_t offer_count;
    lam_vec2 *slots;
    uint32_t slot_count; /* with none, slot 0 is anywhere against the body */
    lam_own_slot users;
} object_plan;

typedef struct need_plan {
    lam_name name;
    const lam_expression *weight;
} need_plan;

typedef struct want_plan {
    lam_want def; /* with its defaults filled in, but for `range`; a name that lasts; no needs */
    lam_name name;
    need_plan *needs;
    uint32_t need_count;
    lam_own_slot percept, offer, all;
    lam_state_slot state;  /* a booking */
    lam_state_slot passed; /* `def.memory` of passed_object */
} want_plan;

/* What one want has chosen. It asks for a slot if it is claimed or the want reserves. */
typedef struct booking {
    lam_agent object;
    lam_name offer;
    uint32_t slot;
    float score;
    uint32_t take, claim;
    uint32_t since;  /* the tick from which it has asked for this object */
    uint32_t served; /* and that of its last grant */
    bool granted, begun, waiting;
} booking;

typedef struct passed_object {
    lam_agent object;
    uint32_t until; /* the tick */
} passed_object;

/* A booking that asks for a slot. Links are one more than an index, and 0 at the end. */
typedef struct slot_bid {
    lam_agent user;
    const want_plan *want;
    booking asked;  /* once granted, with the slot that it got */
    uint32_t slots; /* that it would take */
    uint32_t next;
} slot_bid;

typedef struct listed_object {
    lam_agent agent;
    const object_plan *plan;
    uint32_t open; /* a bit for each offer whose condition holds */
    uint32_t users;
    uint32_t bids, grants; /* links */
} listed_object;

typedef struct object_board {
    LIST(listed_object) objects; /* by agent index */
    LIST(slot_bid) bids;
    lam_spatial *index; /* of `objects`; built only if there are wants */
    bool is_ready;      /* false in a tick in which memory ran out */
} object_board;

/* Lists the objects, and shares out their slots. False if memory ran out. */
bool lami_board_run(struct location_site *site);

/* NULL if there is none. */
const listed_object *lami_board_object(const object_board *board, lam_agent agent);
const offer_plan *lami_board_offer(const listed_object *object, lam_name name);

/* Whether the offer's condition holds, and it is meant for such a body. */
bool lami_board_suits(const lam_world *world, const listed_object *object, const offer_plan *offer,
                      const lam_body *user);

/* How an object's slots stand for one want of one user, a bit for each. */
typedef struct slot_standing {
    uint32_t own, barred;
} slot_standing;

slot_standing lami_board_standing(const object_board *board, const listed_object *object,
                                  lam_agent user, const want_plan *want);

/* One more than the refused bids that go before a user's, or before one that it has yet to make. */
uint32_t lami_board_place(const object_board *board, const listed_object *object,
                          const slot_bid *bid);

static inline bool booking_asks(const booking *chosen, const want_plan *want) {
    return !lam_agent_is_null(chosen->object) && (chosen->claim != 0 || want->def.reserves);
}

static inline uint32_t slot_bit(uint32_t slot) {
    return slot < LAM_MAX_OBJECT_SLOTS ? 1U << slot : 0;
}

/* `slots` is not 0. */
static inline uint32_t first_slot(uint32_t slots) {
    uint32_t slot = 0;
    while ((slots >> slot & 1U) == 0) {
        slot++;
    }
    return slot;
}

/* Not wrapped. */
static inline lam_vec2 slot_place(const object_plan *plan, const lam_body *body, uint32_t slot) {
    return slot < plan->slot_count
               ? lam_vec2_add(body->position, lam_vec2_rotate(plan->slots[slot],
                                                              lam_vec2_from_angle(body->heading)))
               : body->position;
}

#endif
