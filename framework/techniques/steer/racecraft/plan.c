/* From an intent to a line and a limit. The intent proposes, and the cars alongside dispose. */
#include "parts.h"

/* A driver leaves the slipstream this many seconds before it would reach the car ahead. */
#define PULL_OUT_SECONDS 2.5f
/* Or so many before the braking point. */
#define SET_UP_SECONDS 1.5f
#define TOO_LATE_SECONDS 0.2f
/* It gives up when it has had no chance for so long. */
#define PATIENCE_SECONDS 1.0f
/* A defender moves no later than this before braking, and no earlier than the second. */
#define LAST_MOVE_SECONDS 1.0f
#define FIRST_MOVE_SECONDS 8.0f
/* How far inside its own line a defender runs, to shut the door. */
#define COVER 1.5f
/* How much slower than the car that it lets by a driver goes. */
#define YIELD_SPEED 4.0f
/* And the least share of its own pace, lest the two slow each other down. */
#define YIELD_PACE 0.88f

/* A plan in the making. */
typedef struct sketch {
    const lam_race_lines *lines;
    const lam_traffic *traffic;
    const lam_racer *self;
    lam_race_plan plan;
    const lam_racer *target; /* to be given room as if it were alongside */
    uint32_t passing;        /* the rival that it is free to steer round */
} sketch;

static float line_of(const road_slice *slice, float side) {
    return side > 0 ? slice->left_line : side < 0 ? slice->right_line : 0;
}

static bool has_passed(const sketch *work, float along) {
    return lam_racetrack_gap(work->lines->track, work->self->spot.along, along) < 0;
}

static void follow(sketch *work) {
    const lam_racer *rival = lami_race_rival(work->traffic, work->traffic->ahead.id);
    if (!rival) {
        return;
    }
    work->plan.rival = rival->id;
    if (rival->mate && clear_length(work->self, rival) > 0) {
        lami_race_stay_behind(work->traffic, &work->plan, rival, false);
    }
    const next_corner next = lami_race_next_corner(work->lines, work->self->spot.along);
    const bool straight =
        !next.corner || seconds_for(work->self, next.to_braking) > 2 * SET_UP_SECONDS;
    if (straight && !rival->hazard && !work->traffic->alongside) {
        work->plan.offset =
            lam_clamp(rival->offset, -2 * metres(work->self, COVER), 2 * metres(work->self, COVER));
    }
}

static void pass(sketch *work, lam_race_move *move) {
    const lam_traffic *traffic = work->traffic;
    const lam_racer *self = work->self;
    if (move->rival == 0) {
        move->rival = traffic->ahead.id;
    }
    const lam_racer *rival = lami_race_rival(traffic, move->rival);
    if (!rival) {
        work->plan.outcome = LAM_RACE_GIVEN_UP;
        return;
    }
    work->plan.rival = rival->id;
    const float length = clear_length(self, rival);
    if (rival->gap < 0) {
        work->plan.outcome = length > 0 ? LAM_RACE_DONE : LAM_RACE_GOING;
        return;
    }
    if (rival->beside != 0) {
        move->side = (float)-rival->beside;
        return;
    }
    move->doubt = traffic->chance > 0 ? 0 : move->doubt + traffic->elapsed;
    if (traffic->ahead.id != rival->id || move->doubt > PATIENCE_SECONDS) {
        work->plan.outcome = LAM_RACE_GIVEN_UP;
        return;
    }
    if (traffic->chance <= 0) {
        return;
    }
    const next_corner next = lami_race_next_corner(work->lines, self->spot.along);
    const float to_braking = next.corner ? seconds_for(self, next.to_braking) : LAM_RACE_FAR;
    const bool due = length < 2 * self->half_length + traffic->ahead.closing * PULL_OUT_SECONDS ||
                     to_braking < SET_UP_SECONDS;
    /* Steering takes grip from the brakes, so it is now or after the corner. */
    if (to_braking < TOO_LATE_SECONDS &&
        clear_width(self, rival, DRIFT_SECONDS) < -metres(work->self, ELBOW_ROOM)) {
        move->side = 0;
    } else if (move->side != 0 || due) {
        move->side = traffic->opening;
        work->plan.side = move->side;
        work->target = rival;
    }
    work->passing = to_braking > SET_UP_SECONDS ? rival->id : 0;
}

/* One move, to the inside, made while the attacker is still in file. */
static void defend(sketch *work, lam_race_move *move) {
    const lam_traffic *traffic = work->traffic;
    const next_corner next = lami_race_next_corner(work->lines, work->self->spot.along);
    const float to_braking = next.corner ? seconds_for(work->self, next.to_braking) : 0;
    if (move->side == 0) {
        const lam_racer *rival = lami_race_rival(traffic, traffic->behind.id);
        if (!rival || rival->mate || !next.corner || to_braking < LAST_MOVE_SECONDS ||
            traffic->alongside) {
            work->plan.outcome = LAM_RACE_GIVEN_UP;
            return;
        }
        if (to_braking > FIRST_MOVE_SECONDS) {
            return;
        }
        *move = (lam_race_move){rival->id, next.corner->side, next.corner->apex};
    }
    work->plan.rival = move->rival;
    if (has_passed(work, move->until)) {
        work->plan.outcome = LAM_RACE_DONE;
        return;
    }
    work->plan.side = move->side;
    work->plan.offset = move->side * metres(work->self, COVER) * lam_clamp(to_braking, 0, 1);
    for (uint32_t i = 0; i < traffic->count; i++) {
        if ((float)traffic->rivals[i].beside == move->side) {
            work->plan.outcome = LAM_RACE_GIVEN_UP; /* it is through, and there is no second move */
        }
    }
}

static void yield(sketch *work, lam_race_move *move) {
    const lam_traffic *traffic = work->traffic;
    const lam_racer *self = work->self;
    if (move->rival == 0) {
        move->rival = traffic->behind.id;
        move->pace = lam_min(self->speed / lam_max(self->line_speed, metres(work->self, CRAWL)), 1);
    }
    const lam_racer *rival = lami_race_rival(traffic, move->rival);
    if (!rival || rival->gap > self->half_length) {
        work->plan.outcome = rival ? LAM_RACE_DONE : LAM_RACE_GIVEN_UP;
        return;
    }
    work->plan.rival = rival->id;
    if (seconds_for(rival, -rival->gap) > 1) {
        return;
    }
    if (rival->beside != 0) {
        move->side = (float)-rival->beside;
    } else if (move->side == 0) {
        move->side = sign_of(self->left_edge + self->right_edge); /* off the racing line */
    }
    work->plan.side = move->side;
    if (clear_width(self, rival, 0) > 0) {
        const float slowest = YIELD_PACE * move->pace * self->line_speed;
        const float gentle = self->speed - metres(self, 0.25f);
        lami_race_limit(
            traffic, &work->plan, rival->id,
            lam_max(lam_max(rival->speed - metres(work->self, YIELD_SPEED), slowest), gentle), 0);
    }
}

/* The offset from its own line that keeps a lane between it and a rival on side `where`. The rival
 * is taken to follow the line of that side, as far off it as it now is or is drifting. */
static float offset_clear_of(const sketch *work, const road_slice *near, const lam_racer *rival,
                             float where) {
    const float theirs = work->plan.side != 0 ? where : 0;
    const road_slice now = lami_race_slice(work->lines, rival->spot.along);
    const road_slice soon =
        lami_race_slice(work->lines, rival->spot.along + rival->speed * DRIFT_SECONDS);
    const float astray =
        lam_min(where * (rival->offset - line_of(&now, theirs)),
                where * (rival->offset + rival->drift * DRIFT_SECONDS - line_of(&soon, theirs)));
    const float lane = lane_width(work->self, rival);
    /* How near its edge of the road the rival can go. */
    const float kept =
        rival->half_width +
        (lami_race_is_crowded(work->traffic, rival) ? lane : -metres(work->self, ELBOW_ROOM) / 2);
    float spare = metres(rival, LAM_RACE_FAR);
    for (int i = 0; i < NEAR_STEPS; i++) {
        const float edge = where > 0 ? near[i].left_edge : near[i].right_edge;
        const float there =
            lam_min(where * line_of(&near[i], theirs) + astray, where * edge - kept);
        spare = lam_min(spare, there - where * line_of(&near[i], work->plan.side));
    }
    /* A car on the brakes is slow to move over, so it aims wider the closer they are. */
    const float pinch = rival->beside != 0
                            ? lam_clamp(metres(work->self, ELBOW_ROOM) -
                                            clear_width(work->self, rival, DRIFT_SECONDS),
                                        0, metres(work->self, ELBOW_ROOM))
                            : 0;
    return where * (spare - lane - pinch);
}

static float side_of(const sketch *work, const lam_racer *rival) {
    return rival == work->target && rival->beside == 0 ? -work->plan.side : (float)rival->beside;
}

/* Between two cars, it leaves a lane at each edge. */
static void keep_to_middle(sketch *work) {
    const lam_racer *self = work->self;
    const float along = lam_racetrack_wrap(work->lines->track, self->spot.along + self->speed);
    const lam_racetrack_section road = lam_racetrack_section_at(work->lines->track, along);
    const float kept = lane_width(self, self) + self->half_width;
    const float middle = (road.left - road.right) / 2;
    work->plan.bounded = true;
    work->plan.least = lam_min(kept - road.right, middle);
    work->plan.most = lam_max(road.left - kept, middle);
}

static void leave_room(sketch *work) {
    const lam_traffic *traffic = work->traffic;
    const lam_racer *self = work->self;
    bool left = false;
    bool right = false;
    for (uint32_t i = 0; i < traffic->count; i++) {
        left |= traffic->rivals[i].beside > 0;
        right |= traffic->rivals[i].beside < 0;
    }
    const float side = (float)right - (float)left;
    if (traffic->alongside && side != work->plan.side) {
        work->plan.side = side;
        work->plan.offset = 0;
        work->target = NULL;
    }
    if (!traffic->alongside && !work->target) {
        return;
    }
    road_slice near[NEAR_STEPS];
    for (int i = 0; i < NEAR_STEPS; i++) {
        near[i] = lami_race_slice(work->lines,
                                  self->spot.along + self->speed * OUTLOOK_STEP_SECONDS * (float)i);
    }
    if (left && right) {
        keep_to_middle(work);
    }
    float least = -metres(self, LAM_RACE_FAR);
    float most = metres(self, LAM_RACE_FAR);
    for (uint32_t i = 0; i < traffic->count; i++) {
        const lam_racer *rival = &traffic->rivals[i];
        const float where = side_of(work, rival);
        if (where > 0) {
            most = lam_min(most, offset_clear_of(work, near, rival, where));
        } else if (where < 0) {
            least = lam_max(least, offset_clear_of(work, near, rival, where));
        }
        if (where != 0 && work->plan.rival == 0) {
            work->plan.rival = rival->id;
        }
    }
    work->plan.offset =
        least > most ? (least + most) / 2 : lam_clamp(work->plan.offset, least, most);
}

/* The one behind backs out of what cannot end well: three abreast, a road too narrow for two, or a
 * corner that it had no mind to contest. */
static void back_out(sketch *work, bool attacking) {
    const lam_traffic *traffic = work->traffic;
    const lam_racer *self = work->self;
    for (uint32_t i = 0; i < traffic->count; i++) {
        const lam_racer *rival = &traffic->rivals[i];
        if (rival->beside == 0 || rival->gap <= 0 || rival->hazard) {
            continue;
        }
        const road_slice soon = lami_race_slice(work->lines, self->spot.along + 2 * self->speed);
        const float width =
            lam_min(soon.left_edge - soon.right_edge, rival->left_edge - rival->right_edge);
        const bool narrow = width < 2 * lane_width(self, rival);
        const bool crowded = rival->shut && (lam_max(soon.speed, metres(work->self, CRAWL)) <
                                                 self->speed + metres(work->self, CRAWL) ||
                                             width < 4 * lane_width(self, rival));
        const bool idle = !attacking && clear_length(self, rival) > 0 &&
                          surplus_of(self, rival) < metres(work->self, CRAWL);
        if (narrow || crowded || idle) {
            lami_race_stay_behind(traffic, &work->plan, rival, false);
        }
    }
}

lam_race_plan lam_racecraft_plan(const lam_race_lines *lines, const lam_traffic *traffic,
                                 lam_race_intent intent, lam_race_move *move) {
    sketch work = {lines, traffic, &traffic->self};
    switch (intent) {
    case LAM_RACE_RUN:
        break;
    case LAM_RACE_FOLLOW:
        follow(&work);
        break;
    case LAM_RACE_PASS:
        pass(&work, move);
        break;
    case LAM_RACE_DEFEND:
        defend(&work, move);
        break;
    case LAM_RACE_YIELD:
        yield(&work, move);
        break;
    case LAM_RACE_AVOID:
        lami_race_avoid(traffic, move, &work.plan);
        return work.plan;
    }
    leave_room(&work);
    back_out(&work, intent == LAM_RACE_PASS);
    lami_race_keep_clear(traffic, &work.plan, work.passing);
    return work.plan;
}
