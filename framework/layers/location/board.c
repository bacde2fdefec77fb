/* Listing the objects, and sharing out their slots. */
#include "plan.h"

static uint64_t index_of_object(const void *object) {
    return ((const listed_object *)object)->agent.index;
}

const listed_object *lami_board_object(const object_board *board, lam_agent agent) {
    const uint32_t at = LIST_LOCATE(board->objects, index_of_object, agent.index);
    return at < board->objects.count && lam_agent_equal(board->objects.items[at].agent, agent)
               ? &board->objects.items[at]
               : NULL;
}

const offer_plan *lami_board_offer(const listed_object *object, lam_name name) {
    for (uint32_t i = 0; object && i < object->plan->offer_count; i++) {
        if (lam_name_equal(object->plan->offers[i].name, name)) {
            return &object->plan->offers[i];
        }
    }
    return NULL;
}

bool lami_board_suits(const lam_world *world, const listed_object *object, const offer_plan *offer,
                      const lam_body *user) {
    return (object->open >> (offer - object->plan->offers) & 1U) != 0 &&
           (offer->tags == 0 || (offer->tags & user->tags) != 0) &&
           (offer->side == LAM_SIDE_ANY ||
            (offer->side == LAM_SIDE_OWN) ==
                (lam_agent_body(world, object->agent)->team == user->team));
}

slot_standing lami_board_standing(const object_board *board, const listed_object *object,
                                  lam_agent user, const want_plan *want) {
    slot_standing standing = {0};
    for (uint32_t link = object->grants; link != 0; link = board->bids.items[link - 1].next) {
        const slot_bid *grant = &board->bids.items[link - 1];
        if (grant->want == want && lam_agent_equal(grant->user, user)) {
            standing.own |= slot_bit(grant->asked.slot);
        } else if (grant->want->def.rank >= want->def.rank) {
            standing.barred |= slot_bit(grant->asked.slot);
        }
    }
    return standing;
}

static listed_object list_object(const lam_view *view, const object_plan *plan) {
    listed_object object = {view->agent, plan};
    for (uint32_t i = 0; i < plan->offer_count; i++) {
        const lam_expression *when = plan->offers[i].when;
        object.open |= (uint32_t)(!when || lam_expression_holds(when, view->facts)) << i;
    }
    return object;
}

/* Whether a holder's offer has closed is for its own update to judge, since news that it has begun
 * may be in its inbox. */
static void enter_bid(location_site *site, const lam_view *view, const want_plan *want) {
    object_board *board = &site->board;
    const booking *chosen = (const booking *)(view->state + want->state.offset);
    const listed_object *found =
        booking_asks(chosen, want) ? lami_board_object(board, chosen->object) : NULL;
    const offer_plan *offer = lami_board_offer(found, chosen->offer);
    if (!found || !offer ||
        !(chosen->granted || lami_board_suits(site->world, found, offer, view->body))) {
        return;
    }
    listed_object *object = &board->objects.items[found - board->objects.items];
    if (offer->shared) {
        object->users++;
        return;
    }
    const uint32_t slots = offer->slots & (chosen->granted ? slot_bit(chosen->slot) : UINT32_MAX);
    board->bids.items[board->bids.count++] =
        (slot_bid){view->agent, want, *chosen, slots, object->bids};
    object->bids = board->bids.count;
}

static bool goes_first(const slot_bid *first, const slot_bid *second) {
    if (first->want->def.rank != second->want->def.rank) {
        return first->want->def.rank > second->want->def.rank;
    }
    if (first->asked.granted != second->asked.granted) {
        return first->asked.granted;
    }
    if (first->asked.since != second->asked.since) {
        return first->asked.since < second->asked.since;
    }
    if (first->asked.served != second->asked.served) {
        return first->asked.served < second->asked.served;
    }
    if (first->asked.score != second->asked.score) {
        return first->asked.score > second->asked.score;
    }
    return first->user.index != second->user.index ? first->user.index < second->user.index
                                                   : first->want < second->want;
}

uint32_t lami_board_place(const object_board *board, const listed_object *object,
                          const slot_bid *bid) {
    uint32_t place = 1;
    for (uint32_t link = object->bids; link != 0 && place < LAM_LAST_PLACE;
         link = board->bids.items[link - 1].next) {
        const slot_bid *other = &board->bids.items[link - 1];
        place += (other->slots & bid->slots) != 0 && !lam_agent_equal(other->user, bid->user) &&
                 goes_first(other, bid);
    }
    return place;
}

/* Moves bids to the object's grants, the foremost first, while any has a slot left to it. */
static void settle(slot_bid *bids, listed_object *object) {
    for (uint32_t taken = 0;;) {
        uint32_t *foremost = NULL;
        for (uint32_t *link = &object->bids; *link != 0; link = &bids[*link - 1].next) {
            if ((bids[*link - 1].slots & ~taken) != 0 &&
                (!foremost || goes_first(&bids[*link - 1], &bids[*foremost - 1]))) {
                foremost = link;
            }
        }
        if (!foremost) {
            return;
        }
        const uint32_t won = *foremost;
        slot_bid *bid = &bids[won - 1];
        const uint32_t left = bid->slots & ~taken;
        bid->asked.slot =
            (left & slot_bit(bid->asked.slot)) != 0 ? bid->asked.slot : first_slot(left);
        taken |= slot_bit(bid->asked.slot);
        *foremost = bid->next;
        bid->next = object->grants;
        object->grants = won;
        object->users++;
    }
}

static bool index_objects(location_site *site) {
    object_board *board = &site->board;
    if (!board->index) {
        board->index = lam_spatial_create(lam_world_plane(site->world), &site->allocator, NULL);
    }
    lam_spatial_item *items =
        board->index ? lam_spatial_begin(board->index, board->objects.count) : NULL;
    if (!items) {
        return false;
    }
    const lam_body *bodies = lam_world_roster(site->world).bodies;
    for (uint32_t i = 0; i < board->objects.count; i++) {
        const lam_body *body = &bodies[board->objects.items[i].agent.index];
        items[i] = (lam_spatial_item){body->position, body->radius, i};
    }
    lam_spatial_build(board->index, board->objects.count);
    return true;
}

bool lami_board_run(location_site *site) {
    object_board *board = &site->board;
    size_t objects = 0;
    size_t wants = 0;
    for (uint32_t i = 0; i < site->cast.count; i++) {
        const location_plan *plan = site->cast.items[i].plan;
        objects += plan->object.offer_count > 0;
        wants += plan->want_count;
    }
    board->objects.count = 0;
    board->bids.count = 0;
    if (!LIST_RESERVE(&site->allocator, board->objects, objects) ||
        !LIST_RESERVE(&site->allocator, board->bids, wants)) {
        return false;
    }
    for (uint32_t i = 0; i < site->cast.count; i++) {
        const location_plan *plan = site->cast.items[i].plan;
        if (plan->object.offer_count > 0) {
            board->objects.items[board->objects.count++] =
                list_object(&site->cast.items[i], &plan->object);
        }
    }
    if (objects == 0 || wants == 0) {
        return true;
    }
    for (uint32_t i = 0; i < site->cast.count; i++) {
        const location_plan *plan = site->cast.items[i].plan;
        for (uint32_t want = 0; want < plan->want_count; want++) {
            enter_bid(site, &site->cast.items[i], &plan->wants[want]);
        }
    }
    for (uint32_t i = 0; i < board->objects.count; i++) {
        settle(board->bids.items, &board->objects.items[i]);
    }
    return index_objects(site);
}

lam_agent lam_object_holder(const lam_world *world, lam_agent object, uint32_t slot) {
    lam_view view;
    if (!lami_location_view(world, object, &view)) {
        return (lam_agent){0};
    }
    const listed_object listed = {object, &((const location_plan *)view.plan)->object};
    for (lam_agent user = {0}; lam_world_next_agent(world, &user);) {
        const location_plan *plan = lami_location_view(world, user, &view) ? view.plan : NULL;
        for (uint32_t i = 0; plan && i < plan->want_count; i++) {
            const booking *chosen = (const booking *)(view.state + plan->wants[i].state.offset);
            const offer_plan *offer = lami_board_offer(&listed, chosen->offer);
            if (chosen->granted && lam_agent_equal(chosen->object, object) &&
                chosen->slot == slot && offer && !offer->shared) {
                return user;
            }
        }
    }
    return (lam_agent){0};
}
