/* An agent's wants: choosing among offers, and keeping up its bookings. */
#include "plan.h"

#include <string.h>

static const float default_range_in_radii = 50;

/* One want of one agent, in its update. */
typedef struct errand {
    lam_self *self;
    const want_plan *want;
    const object_board *board;
    booking *chosen;
    passed_object *passed;
} errand;

static errand errand_of(lam_self *self, const want_plan *want) {
    return (errand){self, want, &((const location_plan *)self->plan)->site->board,
                    lam_self_state(self, want->state), lam_self_state(self, want->passed)};
}

static void let_go(booking *chosen) {
    *chosen = (booking){.take = chosen->take + !lam_agent_is_null(chosen->object),
                        .claim = chosen->claim,
                        .served = chosen->served};
}

/* It takes the place of the object that would be forgiven soonest. */
static void pass_over(const errand *work, float seconds) {
    const uint32_t until = work->self->tick + lam_world_ticks_in(work->self->world, seconds);
    passed_object *place = work->passed;
    for (uint32_t i = 1; i < work->want->def.memory; i++) {
        place = work->passed[i].until < place->until ? &work->passed[i] : place;
    }
    *place = (passed_object){work->chosen->object, until};
    let_go(work->chosen);
}

static bool is_passed_over(const errand *work, lam_agent object) {
    for (uint32_t i = 0; i < work->want->def.memory; i++) {
        if (work->passed[i].until > work->self->tick &&
            lam_agent_equal(work->passed[i].object, object)) {
            return true;
        }
    }
    return false;
}

/* ---- News from the user ---- */

static void hear(const errand *work, const lam_usage *usage) {
    booking *chosen = work->chosen;
    if (usage->stage == LAM_USAGE_CLAIMED) {
        chosen->since = booking_asks(chosen, work->want) ? chosen->since : work->self->tick;
        chosen->claim = usage->claim;
        return;
    }
    if (usage->claim != chosen->claim) {
        return;
    }
    const bool is_current = usage->take == chosen->take && !lam_agent_is_null(chosen->object);
    if (usage->stage == LAM_USAGE_BEGUN) {
        chosen->begun |= is_current && chosen->granted;
        return;
    }
    if (is_current && usage->stage != LAM_USAGE_DROPPED) {
        pass_over(work,
                  usage->stage == LAM_USAGE_DONE ? work->want->def.rest : work->want->def.shun);
    } else if (is_current || usage->claim != 0) {
        let_go(chosen);
    }
    chosen->claim = 0;
}

void lami_wants_hear(lam_self *self) {
    const location_plan *plan = self->plan;
    for (lam_message message; lam_self_receive(self, &message);) {
        const lam_usage *usage = message.payload;
        const bool is_own = message.to.audience == LAM_TO_AGENT;
        for (uint32_t i = 0; is_own && i < plan->want_count; i++) {
            if (lam_name_equal(plan->wants[i].name, usage->want)) {
                const errand work = errand_of(self, &plan->wants[i]);
                hear(&work, usage);
            }
        }
    }
}

/* ---- Choosing ---- */

typedef struct candidate {
    const listed_object *object;
    const offer_plan *offer;
    uint32_t slot;
    bool is_free;
    lam_name need;
    float score;
    float appeal; /* the score, with loyalty */
    float distance;
    lam_vec2 offset; /* to the slot */
} candidate;

typedef struct survey {
    const errand *work;
    float weights[LAM_MAX_NEEDS];
    float range;
    bool is_bound; /* its choice is made, and leads whatever else there is */
    uint32_t count, room;
    candidate *best;
} survey;

/* Nothing but a dead heat depends on handles, which what the agent cannot know may have shifted. */
static bool is_better(const candidate *first, const candidate *second) {
    const float keys[][2] = {
        {second->is_free, first->is_free},   {second->appeal, first->appeal},
        {first->distance, second->distance}, {first->offset.y, second->offset.y},
        {first->offset.x, second->offset.x},
    };
    for (uint32_t i = 0; i < LAM_COUNT(keys); i++) {
        if (keys[i][0] != keys[i][1]) {
            return keys[i][0] < keys[i][1];
        }
    }
    return first->object < second->object;
}

static void weigh(const survey *look, candidate *judged) {
    const want_plan *want = look->work->want;
    float most = 0;
    for (uint32_t give = 0; give < judged->offer->give_count; give++) {
        const benefit_plan *benefit = &judged->offer->gives[give];
        for (uint32_t i = 0; i < want->need_count; i++) {
            if (lam_name_equal(want->needs[i].name, benefit->need)) {
                const float worth = benefit->amount * look->weights[i];
                judged->score += worth;
                judged->need = worth > most ? benefit->need : judged->need;
                most = lam_max(worth, most);
            }
        }
    }
}

static void measure(const errand *work, candidate *judged) {
    const lam_self *self = work->self;
    const lam_body *body = lam_agent_body(self->world, judged->object->agent);
    judged->offset = lam_plane_offset(self->plane, self->body->position,
                                      slot_place(judged->object->plan, body, judged->slot));
    judged->distance = lam_vec2_length(judged->offset);
}

/* Takes the slot that the agent holds, or else the nearest that will do. False if none will. */
static bool find_slot(const errand *work, candidate *judged) {
    const lam_self *self = work->self;
    const offer_plan *offer = judged->offer;
    const slot_standing standing =
        offer->shared ? (slot_standing){0}
                      : lami_board_standing(work->board, judged->object, self->agent, work->want);
    const uint32_t own = offer->slots & standing.own;
    const uint32_t left = own != 0 ? own : offer->slots & ~standing.barred;
    candidate trial = *judged;
    trial.is_free = left != 0;
    bool found = false;
    for (uint32_t slots = left == 0 && work->want->def.queues ? offer->slots : left; slots != 0;
         slots &= slots - 1) {
        trial.slot = first_slot(slots);
        measure(work, &trial);
        if ((!found || trial.distance < judged->distance) &&
            !(work->want->def.in_sight &&
              lam_walls_screen(lam_world_walls(self->world), self->plane, self->body->position,
                               trial.offset, self->body->radius))) {
            *judged = trial;
            found = true;
        }
    }
    return found;
}

static bool judge(const survey *look, candidate *judged) {
    const errand *work = look->work;
    const lam_want *def = &work->want->def;
    weigh(look, judged);
    if (judged->score <= def->least ||
        !lami_board_suits(work->self->world, judged->object, judged->offer, work->self->body) ||
        !find_slot(work, judged)) {
        return false;
    }
    judged->score *= 1 - def->distance_cost * lam_min(judged->distance / look->range, 1);
    const bool is_last = lam_agent_equal(judged->object->agent, work->chosen->object) &&
                         lam_name_equal(judged->offer->name, work->chosen->offer);
    judged->appeal = is_last ? judged->score * (1 + def->loyalty) : judged->score;
    return judged->score > def->least;
}

static bool visit(void *context, const lam_spatial_item *item, lam_vec2 offset) {
    (void)offset;
    survey *look = context;
    const errand *work = look->work;
    const listed_object *object = &work->board->objects.items[item->id];
    if (lam_agent_equal(object->agent, work->self->agent) ||
        (look->is_bound && object == look->best[0].object)) {
        return true;
    }
    candidate best = {0};
    for (uint32_t i = 0; i < object->plan->offer_count; i++) {
        candidate judged = {object, &object->plan->offers[i]};
        if (judge(look, &judged) && (!best.object || is_better(&judged, &best))) {
            best = judged;
        }
    }
    if (!best.object || is_passed_over(work, object->agent)) {
        return true;
    }
    /* `best` has a place more than `room`, for the one that drops out. */
    uint32_t at = look->count < look->room ? look->count : look->room;
    for (; at > look->is_bound && is_better(&best, &look->best[at - 1]); at--) {
        look->best[at] = look->best[at - 1];
    }
    look->best[at] = best;
    look->count++;
    return true;
}

static void search(survey *look) {
    const lam_self *self = look->work->self;
    const want_plan *want = look->work->want;
    bool has_need = false;
    for (uint32_t i = 0; i < want->need_count; i++) {
        const lam_expression *weight = want->needs[i].weight;
        const float value = weight ? lam_expression_value(weight, self->facts) : 1;
        look->weights[i] = value > 0 ? lam_min(value, LAM_MAX_LENGTH) : 0;
        has_need |= value > 0;
    }
    look->range = lam_or_default(
        want->def.range, lam_or_default(default_range_in_radii * self->body->radius, INFINITY));
    if (has_need && look->work->board->objects.count > 0) {
        lam_spatial_query(look->work->board->index,
                          &(lam_spatial_filter){self->body->position, look->range}, visit, look);
    }
}

static void adopt(const errand *work, const candidate *best) {
    lam_self *self = work->self;
    booking *chosen = work->chosen;
    if (!lam_agent_equal(best->object->agent, chosen->object) ||
        !lam_name_equal(best->offer->name, chosen->offer)) {
        let_go(chosen);
        chosen->take++;
        chosen->since = self->tick;
        chosen->object = best->object->agent;
        chosen->offer = best->offer->name;
        if (self->tracing) {
            const lam_reason reason = {"chose",
                                       work->want->def.name,
                                       .subject = chosen->object,
                                       .measure = "score",
                                       .value = best->score,
                                       .kind = LAM_REASON_MEASURED};
            lam_self_because(self, &reason);
            lam_self_explain(self, work->want->percept);
        }
    }
    chosen->slot = best->slot;
    chosen->score = best->score;
    chosen->waiting = !best->is_free;
}

/* ---- Answering ---- */

static lam_track track_of(const errand *work, const candidate *listed) {
    const lam_self *self = work->self;
    const object_plan *plan = listed->object->plan;
    const lam_body *body = lam_agent_body(self->world, listed->object->agent);
    return (lam_track){
        listed->object->agent, lam_plane_wrap(self->plane, slot_place(plan, body, listed->slot)),
        body->velocity, plan->slot_count > 0 ? 0 : body->radius, .impact = LAM_NEVER};
}

static void publish(const errand *work, const candidate *best, uint32_t count) {
    const lam_self *self = work->self;
    const booking *chosen = work->chosen;
    lam_percept *percept = lam_self_edit(self, work->want->percept);
    lam_offer *offer = lam_self_edit(self, work->want->offer);
    if (!best->object) {
        if (percept->known) {
            *percept = (lam_percept){0};
            *offer = (lam_offer){0};
        }
        offer->claim = chosen->claim;
        return;
    }
    const lam_track track = track_of(work, best);
    *percept = (lam_percept){true,           true,
                             track.agent,    track.position,
                             track.velocity, track.radius,
                             best->distance, .strength = chosen->score,
                             .awareness = 1, .impact = LAM_NEVER,
                             .count = count, .tick = self->tick};
    /* One who has begun ends by the directions that it began with, even if they are edited. */
    if (!chosen->begun) {
        offer->direction_count = best->offer->direction_count;
        memcpy(offer->directions, best->offer->directions, sizeof offer->directions);
    }
    const lam_body *body = lam_agent_body(self->world, track.agent);
    offer->name = chosen->offer;
    offer->need = best->need.id != 0 ? best->need : offer->need;
    offer->object = chosen->object;
    offer->center = body->position;
    offer->facing = lam_vec2_from_angle(body->heading);
    offer->slot = chosen->slot;
    offer->take = chosen->take;
    offer->claim = chosen->claim;
    offer->granted = chosen->granted;
    offer->place = 0;
    if (chosen->waiting) {
        slot_bid bid = {self->agent, work->want, *chosen, best->offer->slots};
        bid.asked.since = booking_asks(chosen, work->want) ? chosen->since : self->tick;
        offer->place = lami_board_place(work->board, best->object, &bid);
    }
}

/* Brings the booking in line with the board, and lets go of one that no longer stands. */
static candidate review(const errand *work) {
    const lam_self *self = work->self;
    booking *chosen = work->chosen;
    const listed_object *object = lami_board_object(work->board, chosen->object);
    const offer_plan *offer = lami_board_offer(object, chosen->offer);
    if (!offer || !(chosen->begun || lami_board_suits(self->world, object, offer, self->body))) {
        let_go(chosen);
        return (candidate){0};
    }
    const uint32_t own =
        !booking_asks(chosen, work->want) ? 0
        : offer->shared                   ? offer->slots & slot_bit(chosen->slot)
                        : lami_board_standing(work->board, object, self->agent, work->want).own;
    if (chosen->granted && own == 0) {
        let_go(chosen);
        return (candidate){0};
    }
    if (chosen->granted && self->tick - chosen->served >= offer->timeout) {
        pass_over(work, work->want->def.shun);
        chosen->claim = 0;
        return (candidate){0};
    }
    if (own != 0 && !chosen->granted) {
        chosen->slot = first_slot(own);
        chosen->served = self->tick;
        chosen->granted = true;
        chosen->waiting = false;
    }
    candidate held = {object, offer, chosen->slot, !chosen->waiting};
    measure(work, &held);
    return held;
}

bool lami_want_answer(lam_self *self, const want_plan *want, bool is_due) {
    const errand work = errand_of(self, want);
    booking *chosen = work.chosen;
    if (!work.board->is_ready) {
        return true;
    }
    const lam_percept *last = lam_self_edit(self, want->percept);
    candidate best[LAM_MAX_WANT_LISTED + 1];
    best[0] = review(&work);
    const bool is_bound = chosen->granted && (chosen->claim != 0 || chosen->begun);
    const bool is_unsettled =
        (last->known && !best[0].object) || (booking_asks(chosen, want) && !chosen->granted);
    if (!is_due && !is_unsettled) {
        publish(&work, best, last->count);
        return booking_asks(chosen, want);
    }
    survey look = {&work, .is_bound = is_bound, .count = is_bound,
                   .room = want->def.list > 0 ? want->def.list : 1, .best = best};
    if (!is_bound || want->def.list > 0) {
        search(&look);
    }
    if (look.count == 0) {
        let_go(chosen);
        best[0] = (candidate){0};
    } else if (!is_bound) {
        adopt(&work, best);
    }
    publish(&work, best, look.count);
    for (uint32_t i = 0; i < want->def.list; i++) {
        ((lam_track *)lam_self_edit(self, want->all))[i] =
            i < look.count ? track_of(&work, &best[i]) : (lam_track){0};
    }
    return booking_asks(chosen, want);
}
