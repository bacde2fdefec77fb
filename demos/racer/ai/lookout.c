/* The computed value `lookout`: what a driver checks before pulling out, from the grass, a box or
 * the pit lane.
 */
#include "minds.h"

#include <lamina/core/agent.h>
#include <lamina/layers/perception/computation.h>

/* A car that is slower than this is itself waiting. To wait for it might be to wait for ever. */
static const float CRAWL = 3;

/* Metres between two cars' sides within which one is in the other's way. */
static const float ELBOW_ROOM = 0.5f;

static const float DETOUR_FROM = 30; /* metres before a parked car */

typedef struct lookout_plan {
    lam_slot car, along, pit;
    lam_fact their_along, their_pit, their_in_pits, their_human;
} lookout_plan;

const lam_table *lookout_status_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lookout_status, known, LAM_BOOL),
        LAM_FIELD(lookout_status, track, LAM_FLOAT),
        LAM_FIELD(lookout_status, lane, LAM_FLOAT),
        LAM_FIELD(lookout_status, queue, LAM_FLOAT),
        LAM_FIELD(lookout_status, queue_speed, LAM_FLOAT),
        LAM_FIELD(lookout_status, entry_blocked, LAM_BOOL),
        LAM_FIELD(lookout_status, box_taken, LAM_BOOL),
        LAM_FIELD(lookout_status, box_blocked, LAM_BOOL),
        LAM_FIELD(lookout_status, detour, LAM_BOOL),
        LAM_FIELD(lookout_status, detour_across, LAM_FLOAT),
    };
    static const lam_table table = LAM_TABLE(lookout_status, fields);
    return &table;
}

static void bind_lookout(lam_builder *builder, const void *settings, void *plan) {
    (void)settings;
    lookout_plan *bound = plan;
    bound->car = lam_builder_bind(builder, "car", lam_car_table());
    bound->along = lam_builder_bind(builder, "along", lam_type_table(LAM_FLOAT));
    bound->pit = lam_builder_bind(builder, "pit", pit_status_table());
    bound->their_along = lam_builder_watch(builder, "along");
    bound->their_pit = lam_builder_watch(builder, "pit");
    bound->their_in_pits = lam_builder_watch(builder, "in_pits");
    bound->their_human = lam_builder_watch(builder, "human");
}

/* Seconds until a car that is `gap` ahead draws level; 0 until it has gone by. */
static float arrival(float gap, float speed, float own_speed, float length) {
    if (gap > length || speed < CRAWL) {
        return LAM_NEVER;
    }
    if (gap > -length) {
        return 0;
    }
    return speed > own_speed ? lam_min((-gap - length) / (speed - own_speed), LAM_NEVER)
                             : LAM_NEVER;
}

static void queue_behind(float gap, float speed, lookout_status *seen) {
    if (gap > 0 && gap < seen->queue) {
        seen->queue = gap;
        seen->queue_speed = speed;
    }
}

static void note_in_lane(const lam_self *self, const lookout_plan *plan, lam_agent rival,
                         const circuit_pits *pits, lam_racetrack_spot box, lookout_status *seen) {
    const lam_car *car = lam_self_fact(self, plan->car);
    const pit_status *pit = lam_self_fact(self, plan->pit);
    const pit_status *theirs =
        lam_fact_get(self->world, rival, plan->their_pit, pit_status_table());
    const lam_body *other = lam_agent_body(self->world, rival);
    const float gap = pit->near ? theirs->along - pit->along : theirs->along + pit->to_entry;
    const float speed = lam_vec2_length(other->velocity);
    const float reach = car->width + ELBOW_ROOM;
    seen->lane = lam_min(seen->lane,
                         arrival(gap, speed, lam_vec2_length(self->body->velocity), car->length));
    const bool parked = speed < 1 && !theirs->held &&
                        (theirs->idle || lam_fact_get_bool(self->world, rival, plan->their_human));
    if (parked && fabsf(theirs->across) < reach && gap > -car->length && gap < DETOUR_FROM) {
        const float side = box.across < 0 ? -1.0f : 1.0f;
        seen->detour = true;
        seen->detour_across = theirs->across + (theirs->across * side < reach / 2 ? side : -side) *
                                                   (reach + ELBOW_ROOM);
    }
    if (parked && fabsf(theirs->along - box.along) < car->length &&
        fabsf(theirs->across) >= reach) {
        seen->box_blocked = true;
    }
    seen->entry_blocked |= parked && gap > 0 && theirs->along < pits->limit_from;
    /* It goes round a parked car, and pulls out round a car in the next box. */
    if (parked || (pit->served && speed < 1 && fabsf(theirs->across) > reach)) {
        return;
    }
    const bool is_mate = other->team == self->body->team;
    if (is_mate && gap > 0 && theirs->along < box.along + car->length &&
        (!theirs->served || fabsf(theirs->along - box.along) < car->length)) {
        seen->box_taken = true;
    }
    /* One that is pulling out, or has just come in, will be in the way soon. */
    const bool joining = theirs->served ? gap > car->length : theirs->along < pits->limit_from;
    if (fabsf(theirs->across - pit->across) < reach || (joining && speed > CRAWL / 3)) {
        queue_behind(gap, speed, seen);
    }
}

static void compute_lookout(const lam_self *self, const void *memory, void *user, void *value) {
    const assembly *minds = user;
    const lookout_plan *plan = memory;
    const game_circuit *circuit = minds->circuit;
    const lam_car *car = lam_self_fact(self, plan->car);
    const lam_racetrack_spot box = pitting_box(circuit, self->body);
    const pit_status *pit = lam_self_fact(self, plan->pit);
    lookout_status seen = {true, LAM_NEVER, LAM_NEVER, LAM_NEVER};
    for (uint32_t i = 0; i < minds->car_count; i++) {
        const lam_agent rival = minds->drivers[i];
        if (lam_agent_equal(rival, self->agent)) {
            continue;
        }
        if (lam_fact_get_bool(self->world, rival, plan->their_in_pits)) {
            note_in_lane(self, plan, rival, &circuit->pits, box, &seen);
            continue;
        }
        const lam_body *other = lam_agent_body(self->world, rival);
        const pit_status *theirs =
            lam_fact_get(self->world, rival, plan->their_pit, pit_status_table());
        if (pit->near && theirs->near && fabsf(theirs->across) < car->width + ELBOW_ROOM) {
            const float speed = lam_vec2_length(other->velocity);
            if (speed > 1) {
                queue_behind(theirs->along - pit->along, speed, &seen);
            } else if (theirs->along > pit->along && theirs->along < circuit->pits.limit_from) {
                seen.entry_blocked = true;
            }
        }
        const float gap =
            lam_racetrack_gap(circuit->track, lam_self_float(self, plan->along),
                              lam_fact_get_float(self->world, rival, plan->their_along));
        seen.track =
            lam_min(seen.track, arrival(gap, lam_vec2_length(other->velocity),
                                        lam_vec2_length(self->body->velocity), car->length));
    }
    *(lookout_status *)value = seen;
}

lam_status lookout_register(assembly *minds) {
    const lam_computation lookout = {compute_lookout, bind_lookout, sizeof(lookout_plan),
                                     lookout_status_table(), .user = minds};
    return lam_computation_register(minds->world, "lookout", &lookout);
}
