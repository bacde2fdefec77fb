/* The action "pit": the way in, the limit, the queue, the box, the release and the way out. It goes
 * by where the car is and keeps no state, so it can take over from a human at any point.
 */
#include "minds.h"

#include <lamina/core/traffic.h>
#include <lamina/layers/behavior/action.h>

static const float TO_THE_EDGE = 100; /* an offset that reaches the edge of any road */

/* Shares of grip: that it uses in the lane, and that it counts on to choose between two limits. */
static const float LANE_EFFORT = 0.8f;
static const float BRAKING = 0.6f;

static const float ENTRY_SPEED = 1.6f; /* times the limit, where the lane leaves a dry track */
static const float TURN_IN_SPEED = 9;  /* at which it can get between two boxes that are in use */
static const float PULL_OUT_SPEED = 6;
static const float DROP_BACK = 2; /* for each metre by which it is too close */

/* Metres. */
static const float LINE_UP = 100;     /* before the lane, at which it takes the track's edge */
static const float TURN_IN = 17;      /* before its box, at which it leaves the through lane */
static const float WAITING_ROOM = 20; /* before its box, at which it waits for its team-mate */
static const float OVERSHOOT = 3.5f;  /* past its box, at which it gives up the stop */
static const float BERTH = 0.8f;      /* by which it keeps away from the boxes */
static const float MISSED_BY = 3;     /* beside the lane, at which it gives up the way in */
static const float BOX_REACH = 2;     /* from its box, within which its crew will have it */
static const float QUEUE_GAP = 2.5f;  /* to the car ahead */
static const float HANDOVER = 6;      /* before the lane's end, at which it is on the track */

/* Seconds of clear road that it needs to leave its box, and to join the track. */
static const float RELEASE_GAP = 2.5f;
static const float MERGE_GAP = 3;

/* How far along the way out it gives way, while it is still clear of the track. */
static const float MERGE_SHARE = 0.35f;

/* Its look at the track beyond the lane: so many samples, so many metres apart, and the share of
 * the racing line's speed that it allows itself there. */
enum {
    EXIT_SAMPLES = 16
};
static const float EXIT_STEP = 10;
static const float EDGE_PACE = 0.7f;

static const lookout_status UNSEEING = {false, LAM_NEVER, LAM_NEVER, LAM_NEVER};

typedef struct pit_plan {
    lam_slot car, grip, effort, in_pits, finished, pit, lookout, traffic;
    lam_source lane;
    lam_name pits;
} pit_plan;

/* One update's view of the stop. */
typedef struct pit_visit {
    const circuit_pits *pits;
    const lam_car *car;
    const pit_status *pit;
    const lookout_status *lookout;
    lam_racetrack_spot box;
    float speed, limit, braking;
    bool finished;
} pit_visit;

lam_racetrack_spot pitting_box(const game_circuit *circuit, const lam_body *body) {
    const circuit_pits *pits = &circuit->pits;
    if (!pits->lane) {
        return (lam_racetrack_spot){0};
    }
    const circuit_slot *box = &pits->boxes[(body->team - 1) % GAME_MAX_TEAMS];
    return lam_racetrack_locate(pits->lane, box->position, box->along);
}

static void declare_pit(lam_builder *builder, const lam_action_setup *setup) {
    pit_plan *plan = setup->plan;
    plan->lane =
        lam_action_source(builder, setup, lam_road_lane_signal(lam_builder_world(builder)));
}

static void bind_pit(lam_builder *builder, const lam_action_setup *setup) {
    pit_plan *plan = setup->plan;
    plan->car = lam_builder_bind(builder, "car", lam_car_table());
    plan->grip = lam_builder_bind(builder, "grip", lam_type_table(LAM_FLOAT));
    plan->effort = lam_builder_trait(builder, "effort", 1);
    plan->in_pits = lam_builder_bind(builder, "in_pits", lam_type_table(LAM_BOOL));
    plan->finished = lam_builder_bind(builder, "finished", lam_type_table(LAM_BOOL));
    plan->pit = lam_builder_bind(builder, "pit", pit_status_table());
    plan->lookout = lam_builder_bind(builder, "lookout", lookout_status_table());
    plan->traffic = lam_builder_bind(builder, "traffic", lam_traffic_table());
    plan->pits = lam_builder_name(builder, MINDS_PITS);
}

/* A lane has one limit, so of two it keeps the one that allows the lower speed here. */
static void limit(const pit_visit *visit, lam_road_lane *lane, float speed, float within) {
    within = lam_max(within, 0);
    if (!lane->limited || speed * speed + 2 * visit->braking * within <
                              lane->speed * lane->speed + 2 * visit->braking * lane->within) {
        lane->limited = true;
        lane->speed = speed;
        lane->within = within;
    }
}

/* The middle of the lane's road lies partly among the boxes, so it goes by the centre line. */
static void keep_to(lam_road_lane *lane, float across) {
    lane->bounded = true;
    lane->least = lane->most = across;
}

static void slow_for_box(const pit_visit *visit, lam_road_lane *lane, float to_box) {
    if (visit->lookout->box_taken) {
        limit(visit, lane, 0, to_box - WAITING_ROOM);
    } else {
        limit(visit, lane, TURN_IN_SPEED, to_box - TURN_IN);
        limit(visit, lane, 0, to_box);
    }
}

static void make_for_box(const pit_visit *visit, lam_road_lane *lane) {
    const float to_box = visit->box.along - visit->pit->along;
    slow_for_box(visit, lane, to_box);
    if (to_box < TURN_IN && !visit->lookout->box_taken) {
        keep_to(lane, visit->box.across);
    }
}

static void make_for_track(const pit_visit *visit, lam_road_lane *lane) {
    const pit_status *pit = visit->pit;
    const bool in_box = fabsf(pit->along - visit->box.along) < OVERSHOOT && visit->speed < 1;
    if (in_box && visit->lookout->lane < RELEASE_GAP) {
        limit(visit, lane, 0, 0);
    }
    if (pit->across * visit->pits->side > visit->car->width / 4 &&
        pit->along < visit->pits->limit_to) {
        limit(visit, lane, PULL_OUT_SPEED, 0);
    }
    const float length = lam_racetrack_length(visit->pits->lane);
    const float to_merge = lam_lerp(visit->pits->limit_to, length, MERGE_SHARE) - pit->along;
    const float stopping = visit->speed * visit->speed / (2 * visit->braking) * BRAKING;
    if (stopping < to_merge + visit->car->length && visit->lookout->track < MERGE_GAP) {
        limit(visit, lane, 0, to_merge);
    }
}

/* No crew serves a car that has finished, or that is level with the box and not in it. */
static bool can_stop(const pit_visit *visit) {
    const pit_status *pit = visit->pit;
    const float to_box = visit->box.along - pit->along;
    return !pit->served && !visit->finished && !visit->lookout->box_blocked &&
           to_box > -OVERSHOOT &&
           (to_box > BOX_REACH || fabsf(pit->across - visit->box.across) < BOX_REACH);
}

/* It lets a car go that is between it and the lane. */
static void drop_behind(const pit_visit *visit, const lam_traffic *traffic, lam_road_lane *lane) {
    for (uint32_t i = 0; i < traffic->count && i < LAM_TRAFFIC_RIVALS; i++) {
        const lam_racer *rival = &traffic->rivals[i];
        if ((float)rival->beside == visit->pits->side && rival->gap > -visit->car->length / 2) {
            limit(visit, lane,
                  lam_max(rival->speed - DROP_BACK * visit->car->length, TURN_IN_SPEED), 0);
        }
    }
}

/* The lane's road ends where it joins, so the car would not see a bend that lies just beyond. It
 * will take that from the edge, well below the racing line's speed. */
static void slow_for_track(const pit_visit *visit, const lam_road *road, lam_road_lane *lane) {
    const lam_raceline *line = lam_road_line_of(road, LAM_ROAD_RACING);
    const float to_end = lam_racetrack_length(visit->pits->lane) - visit->pit->along;
    const float share = EDGE_PACE * sqrtf(visit->braking / (BRAKING * visit->car->limits.grip));
    float speed = LAM_NEVER;
    for (uint32_t i = 0; i < EXIT_SAMPLES; i++) {
        const float beyond = EXIT_STEP * (float)i;
        const float along = lam_racetrack_wrap(lam_road_track(road), visit->pits->exit + beyond);
        const float there = share * lam_raceline_at(line, along).speed;
        speed = lam_min(speed, sqrtf(there * there + 2 * visit->braking * beyond));
    }
    limit(visit, lane, speed, to_end - EXIT_STEP);
}

static void drive_lane(const pit_visit *visit, lam_road_lane *lane) {
    const pit_status *pit = visit->pit;
    if (pit->along < visit->pits->limit_to) {
        limit(visit, lane, visit->limit, visit->pits->limit_from - pit->along);
    }
    if (pit->held) {
        limit(visit, lane, 0, 0);
    } else if (visit->lookout->detour) {
        keep_to(lane, visit->lookout->detour_across);
        limit(visit, lane, TURN_IN_SPEED, 0);
    } else if (can_stop(visit)) {
        make_for_box(visit, lane);
    } else {
        make_for_track(visit, lane);
    }
}

static lam_result update_pit(lam_self *self, const lam_activity *activity) {
    const assembly *minds = activity->user;
    const pit_plan *plan = activity->plan;
    const circuit_pits *pits = &minds->circuit->pits;
    if (!pits->lane) {
        return LAM_RESULT_FAILED;
    }
    const lam_car *car = lam_self_fact(self, plan->car);
    const lookout_status *lookout = lam_self_fact(self, plan->lookout);
    const pit_visit visit = {pits,
                             car,
                             lam_self_fact(self, plan->pit),
                             lookout->known ? lookout : &UNSEEING,
                             pitting_box(minds->circuit, self->body),
                             lam_vec2_length(self->body->velocity),
                             minds->rules.pit_speed,
                             BRAKING * car->limits.grip * lam_self_float(self, plan->grip),
                             *(const bool *)lam_self_fact(self, plan->finished)};
    const pit_status *pit = visit.pit;
    const bool inside = *(const bool *)lam_self_fact(self, plan->in_pits);
    lam_road_lane lane = {.effort = LANE_EFFORT};
    if (pit->near && pit->along > 0) {
        const bool at_end = pit->along > lam_racetrack_length(pits->lane) - HANDOVER;
        if (at_end || (!inside && pit->along > pits->limit_from + car->length)) {
            return at_end || pit->along > pits->limit_to ? LAM_RESULT_SUCCEEDED : LAM_RESULT_FAILED;
        }
        /* With a car between it and the lane, or stopped in the lane's mouth, it stays out. */
        if (!inside && pit->along < pits->limit_to &&
            (fabsf(pit->across) > MISSED_BY || visit.lookout->entry_blocked)) {
            return LAM_RESULT_FAILED;
        }
        lane.road = plan->pits;
        keep_to(&lane, -pits->side * BERTH);
        drive_lane(&visit, &lane);
        slow_for_track(&visit, minds->road, &lane);
    } else {
        const float to_entry = pit->near && pit->to_entry > visit.box.along ? 0 : pit->to_entry;
        lane = to_entry < LINE_UP
                   ? (lam_road_lane){.middle = true, .offset = pits->side * TO_THE_EDGE}
                   : (lam_road_lane){.side = pits->side};
        lane.effort = lam_min(lam_self_float(self, plan->effort), 1);
        limit(&visit, &lane,
              ENTRY_SPEED * visit.limit * lam_min(lam_self_float(self, plan->grip), 1), to_entry);
        limit(&visit, &lane, visit.limit, to_entry + pits->limit_from);
        slow_for_box(&visit, &lane, to_entry + visit.box.along);
        drop_behind(&visit, lam_self_fact(self, plan->traffic), &lane);
    }
    if (visit.lookout->queue < LAM_NEVER) {
        const float spare = visit.lookout->queue - car->length - QUEUE_GAP;
        limit(&visit, &lane, lam_max(visit.lookout->queue_speed + DROP_BACK * lam_min(spare, 0), 0),
              spare);
    }
    if (!inside) {
        lam_traffic_guard(lam_self_fact(self, plan->traffic), &lane);
    }
    lam_self_write(self, plan->lane, &(lam_write){LAM_PAYLOAD(lane)});
    lam_activity_move(self, activity, &(lam_goal){LAM_GOAL_LANE});
    return LAM_RESULT_RUNNING;
}

lam_status pitting_register(assembly *minds) {
    const lam_action_def pit = {.name = "pit",
                                .channels = LAM_CHANNEL_MOVE,
                                .plan_size = sizeof(pit_plan),
                                .declare = declare_pit,
                                .bind = bind_pit,
                                .update = update_pit,
                                .user = minds};
    return lam_action_register(minds->world, &pit);
}
