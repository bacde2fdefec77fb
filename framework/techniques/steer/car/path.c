/* The path that a lane makes, and the speeds along it. The path is a smooth line and a shift from
 * it, sampled at stations as far ahead as braking could matter.
 */
#include "driver.h"

enum {
    MAX_STATIONS = 128,
    BLUR = 3,             /* stations to each side that a shift is smoothed over */
    BEHIND = 2 * BLUR + 1 /* and so, how many behind the car bear on the path beside it */
};

/* Stations are this far apart in the line's own time, so they crowd where it bends. */
static const float STATION_SECONDS = 0.16f;
static const float LEAST_STEP = 2;

/* A stop from the limit in a bend takes pi / 2 times as far as on a straight. */
static const float HORIZON_IN_STOPS = 1.7f;
static const float HORIZON_EXTRA = 15;

static const float PLANNED_GRIP = 0.985f; /* the rest is for corrections */
static const float PLANNED_BRAKING =
    0.975f;                              /* of that, as a car that brakes late never catches up */
static const float SHIFTED_GRIP = 0.94f; /* of it, off the lines, where the path is rougher */
static const float TAPER = 0.15f; /* the slope at which a shift gives way to a narrowing road */
static const float MOST_EFFORT = 4;
static const float LEAST_EFFORT = 0.05f;
static const float EDGE_CLEARANCE = 0.2f;     /* between a shifted car's side and the edge */
static const float LEAST_RADIUS_SHARE = 0.3f; /* that a shift to the inside leaves of a bend */

/* A car that is off its path keeps grip in hand to get there: so much for each metre, up to a most,
 * and for so long. */
static const float RESERVE_PER_METRE = 0.06f;
static const float MOST_RESERVE = 0.2f;
static const float ON_THE_PATH = 0.3f;
static const float MERGE_SECONDS = 4;

static const float STEERING_LAG = 0.02f; /* seconds, beyond half of the interval */
static const float SQUEEZE_SECONDS = 2;
static const float LEAN_SECONDS = 1.5f;

typedef struct station {
    float along, across; /* of the line */
    float distance;      /* along the line, from the first station */
    float curvature;
    float least, most; /* shift that the road allows */
    float shift, slope;
    float grip;
    float speed_squared;
} station;

typedef struct survey {
    station stations[MAX_STATIONS];
    uint32_t count;
    uint32_t here;  /* the last that the car has passed */
    float distance; /* of the car */
} survey;

static lam_raceline_point line_at(const lam_driving_lane *lane, float along, bool open) {
    const float within = open ? lam_racetrack_wrap(lane->track, along) : along;
    const float share = fabsf(lane->place.side);
    const lam_raceline *base = lane->place.middle && lane->middle ? lane->middle : lane->line;
    const lam_raceline *side = lane->place.side > 0 ? lane->left : lane->right;
    lam_raceline_point point = lam_raceline_at(side && share >= 1 ? side : base, within);
    if (side && share > 0 && share < 1) {
        const lam_raceline_point other = lam_raceline_at(side, within);
        point.position = lam_vec2_advance(point.position,
                                          lam_vec2_subtract(other.position, point.position), share);
        point.direction = lam_vec2_normalize(lam_vec2_advance(
            point.direction, lam_vec2_subtract(other.direction, point.direction), share));
        point.spot.across = lam_lerp(point.spot.across, other.spot.across, share);
        point.curvature = lam_lerp(point.curvature, other.curvature, share);
    }
    if (within != along) {
        point.position = lam_vec2_advance(point.position, point.direction, along - within);
        point.curvature = 0;
    }
    return point;
}

static float step_from(const car_feel *feel, const lam_raceline_point *point) {
    return lam_max(point->speed * STATION_SECONDS, car_metres(feel, LEAST_STEP));
}

/* Each station follows from the last, and the first is kept from call to call. They therefore stay
 * where they are as the car moves, and the plan does not flicker. */
static void lay_stations(survey *road, const car_feel *feel, const lam_driving_lane *lane,
                         const lam_raceline_point *beside, float along, float grip, float *origin) {
    const bool open = lam_racetrack_definition(lane->track).open;
    const float step = step_from(feel, beside);
    const float behind = open ? along - *origin : lam_racetrack_gap(lane->track, *origin, along);
    const bool holds = behind > BLUR * step && behind < 3 * BEHIND * step;
    const float stopping = HORIZON_IN_STOPS / (2 * grip);
    const float soon = feel->speed + feel->car->limits.drive * 2 * feel->response;
    float horizon = FLT_MAX;
    float at = along - (holds ? behind : BEHIND * step);
    lam_vec2 last = {0, 0};
    road->count = road->here = 0;
    road->distance = 0;
    float distance = 0;
    do {
        const lam_raceline_point point = line_at(lane, at, open);
        distance += road->count > 0
                        ? lam_max(lam_vec2_length(lam_vec2_subtract(point.position, last)), 0.01f)
                        : 0;
        road->stations[road->count] = (station){at, point.spot.across, distance, point.curvature};
        if (at <= along) {
            road->here = road->count;
            road->distance =
                distance + lam_vec2_length(lam_vec2_subtract(beside->position, point.position));
        } else if (road->count >= road->here + BEHIND) {
            /* Nothing matters that lies more than a stop beyond a slow bend. */
            const float bend = grip / lam_max(fabsf(point.curvature), 1e-6f / feel->car->metre);
            horizon = lam_min(horizon, lam_min(road->distance + stopping * soon * soon + soon / 2,
                                               distance + stopping * bend) +
                                           car_metres(feel, HORIZON_EXTRA));
        }
        road->count++;
        last = point.position;
        at += step_from(feel, &point);
    } while (road->count < MAX_STATIONS && distance < horizon);
    const float first = road->stations[road->here > BEHIND ? road->here - BEHIND : 0].along;
    *origin = open ? first : lam_racetrack_wrap(lane->track, first);
}

static uint32_t neighbour(const survey *road, uint32_t index, int by) {
    const int wanted = (int)index + by;
    return wanted < 0 ? 0 : wanted >= (int)road->count ? road->count - 1 : (uint32_t)wanted;
}

/* The edges are drawn in by as far as the smoothing reaches, so the smoothed shift keeps to them.
 */
static void shift_stations(survey *road, const lam_driving_lane *lane, float offset, float margin) {
    static const float weights[2 * BLUR + 1] = {1 / 16.0f, 2 / 16.0f, 3 / 16.0f, 4 / 16.0f,
                                                3 / 16.0f, 2 / 16.0f, 1 / 16.0f};
    station *stations = road->stations;
    for (uint32_t i = 0; i < road->count; i++) {
        const lam_racetrack_section section =
            lam_racetrack_section_at(lane->track, stations[i].along);
        stations[i].least = lam_min(margin - section.right - stations[i].across, 0);
        stations[i].most = lam_max(section.left - margin - stations[i].across, 0);
    }
    for (uint32_t i = road->count - 1; i > 0; i--) {
        const float taper = TAPER * (stations[i].distance - stations[i - 1].distance);
        stations[i - 1].least = lam_max(stations[i - 1].least, stations[i].least - taper);
        stations[i - 1].most = lam_min(stations[i - 1].most, stations[i].most + taper);
    }
    float rough[MAX_STATIONS];
    for (uint32_t i = 0; i < road->count; i++) {
        const float across = stations[i].across;
        rough[i] = lane->place.bounded
                       ? lam_clamp(offset, lane->place.least - across,
                                   lam_max(lane->place.least, lane->place.most) - across)
                       : offset;
        for (int by = -BLUR; by <= BLUR; by++) {
            const station *near = &stations[neighbour(road, i, by)];
            rough[i] = lam_clamp(rough[i], near->least, near->most);
        }
    }
    for (uint32_t i = 0; i < road->count; i++) {
        for (int by = -BLUR; by <= BLUR; by++) {
            stations[i].shift += weights[by + BLUR] * rough[neighbour(road, i, by)];
        }
    }
}

static float radius_share(float curvature, float shift) {
    return lam_max(1 - curvature * shift, LEAST_RADIUS_SHARE);
}

/* From the line's distances and curvatures to the shifted path's. */
static void bend_stations(survey *road) {
    station *stations = road->stations;
    float before = 1, slope_before = 0, distance = 0;
    const float past = road->distance - stations[road->here].distance;
    for (uint32_t i = 0; i < road->count; i++) {
        station *at = &stations[i];
        const station *next = &stations[neighbour(road, i, 1)];
        const float stretch =
            (radius_share(at->curvature, at->shift) + radius_share(next->curvature, next->shift)) /
            2;
        const float after = next != at ? (next->distance - at->distance) * stretch : before;
        const float slope_after = (next->shift - at->shift) / after;
        at->slope = (slope_before * after + slope_after * before) / (before + after);
        at->curvature = at->curvature / radius_share(at->curvature, at->shift) +
                        2 * (slope_after - slope_before) / (before + after);
        at->distance = distance;
        road->distance = i == road->here ? distance + past * stretch : road->distance;
        distance += after;
        before = after;
        slope_before = slope_after;
    }
}

/* Only the fields that the car reads. */
static station sample(const survey *road, float ahead) {
    const float distance = road->distance + ahead;
    uint32_t index = road->here;
    while (index + 2 < road->count && road->stations[index + 1].distance < distance) {
        index++;
    }
    const station *from = &road->stations[index];
    const station *to = &road->stations[neighbour(road, index, 1)];
    const float span = lam_max(to->distance - from->distance, 1e-3f);
    const float share = lam_clamp((distance - from->distance) / span, 0, 1);
    return (station){.curvature = lam_lerp(from->curvature, to->curvature, share),
                     .shift = lam_lerp(from->shift, to->shift, share),
                     .slope = lam_lerp(from->slope, to->slope, share),
                     .speed_squared = lam_lerp(from->speed_squared, to->speed_squared, share)};
}

/* The speed that each station's own bend and surface allow. */
static void limit_stations(survey *road, const car_feel *feel, const lam_driving_lane *lane,
                           float grip, float error) {
    const float reserve = lam_clamp((fabsf(error) - car_metres(feel, ON_THE_PATH)) *
                                        RESERVE_PER_METRE / feel->car->metre,
                                    0, MOST_RESERVE);
    const float fading = 1 / (MERGE_SECONDS * lam_max(feel->speed, feel->car->metre));
    const float top = 2 * feel->car->limits.top_speed;
    for (uint32_t i = road->here; i < road->count; i++) {
        station *at = &road->stations[i];
        const float ahead = at->distance - road->distance;
        const float unmerged = lam_clamp(1 - ahead * fading, 0, 1);
        const float astray = error * unmerged * unmerged;
        const lam_racetrack_spot spot = {at->along, at->across + at->shift + astray / 2};
        const float span = road->stations[neighbour(road, i, 1)].along -
                           road->stations[neighbour(road, i, -1)].along;
        const float smooth =
            lam_lerp(1, SHIFTED_GRIP, lam_min(fabsf(at->shift) / feel->car->metre, 1));
        at->grip = grip * smooth * (1 - reserve * unmerged) *
                   car_surface_grip(lane, spot, span / 2 + feel->car->length,
                                    feel->car->width + fabsf(astray));
        const float bend = fabsf(at->curvature) / lam_min(radius_share(at->curvature, astray), 1);
        at->speed_squared = bend * top * top > at->grip ? at->grip / bend : top * top;
        if (lane->limited && ahead > lane->within + span) {
            at->speed_squared = lam_min(at->speed_squared, lane->speed * lane->speed);
        }
    }
}

/* Backward from a stop at the horizon, braking with the grip that each bend leaves. */
static void brake_for_stations(survey *road, float drag) {
    road->stations[road->count - 1].speed_squared = 0;
    for (uint32_t i = road->count - 1; i > road->here; i--) {
        const station *to = &road->stations[i];
        station *from = &road->stations[i - 1];
        const float span = to->distance - from->distance;
        const float grip = PLANNED_BRAKING * (from->grip + to->grip) / 2;
        const float bend = fabsf(from->curvature + to->curvature) / 2;
        const float midway =
            to->speed_squared + span * car_spare(grip, to->speed_squared * bend) / 2;
        const float braking = car_spare(grip, midway * bend) + drag * to->speed_squared;
        from->speed_squared = lam_min(from->speed_squared, to->speed_squared + 2 * span * braking);
    }
}

static float lean_ahead(const survey *road, float speed) {
    float most = 0;
    for (uint32_t i = road->here; i < road->count; i++) {
        const station *at = &road->stations[i];
        const float lean = at->curvature * lam_min(at->speed_squared, speed * speed);
        most = fabsf(lean) > fabsf(most) ? lean : most;
        if (at->distance - road->distance > speed * LEAN_SECONDS) {
            break;
        }
    }
    return most;
}

/* Whether the path soon comes so near to an edge that a car which kept its error would be off. */
static bool is_squeezed(const survey *road, const car_feel *feel, const lam_driving_lane *lane,
                        float error) {
    for (uint32_t i = road->here; i < road->count && fabsf(error) > car_metres(feel, ON_THE_PATH);
         i++) {
        const station *at = &road->stations[i];
        const lam_racetrack_section section = lam_racetrack_section_at(lane->track, at->along);
        const float across = at->across + at->shift + error;
        if (across > section.left - car_metres(feel, ON_THE_PATH) ||
            -across > section.right - car_metres(feel, ON_THE_PATH)) {
            return true;
        }
        if (at->distance - road->distance > feel->speed * SQUEEZE_SECONDS) {
            break;
        }
    }
    return false;
}

static car_path plan_on(survey *road, const car_feel *feel, const lam_driving_lane *lane,
                        lam_vec2 position, float along, float *origin) {
    const lam_car *car = feel->car;
    const float effort = lam_clamp(lam_or_default(lane->effort, 1), LEAST_EFFORT, MOST_EFFORT);
    const bool shifted = lane->place.offset != 0 || lane->place.bounded;
    const float grip = feel->tyres * effort * PLANNED_GRIP;
    const lam_raceline_point beside =
        line_at(lane, along, lam_racetrack_definition(lane->track).open);
    const float surface = lam_min(car_surface_grip(lane, beside.spot, 0, 0), 1);
    lay_stations(road, feel, lane, &beside, along, grip * surface, origin);
    if (shifted) {
        shift_stations(road, lane, lane->place.offset,
                       car->width / 2 + car_metres(feel, EDGE_CLEARANCE));
        bend_stations(road);
    }

    /* Level on the track is not quite abreast on the line. */
    const lam_vec2 offset = lam_vec2_subtract(position, beside.position);
    const float left = lam_vec2_cross(beside.direction, offset);
    const float lead =
        lam_vec2_dot(beside.direction, offset) / radius_share(beside.curvature, left);
    const station here = sample(road, 0);
    const float turn = lam_clamp(beside.curvature * lead, -1, 1) + here.slope;
    car_path path = {.direction = lam_vec2_rotate(beside.direction, lam_vec2_from_angle(turn)),
                     .error = left - here.shift};
    const float drift = feel->speed * lam_sin(feel->course - lam_vec2_angle(path.direction));
    const float coming = path.error + drift / 2;
    limit_stations(road, feel, lane, grip, fabsf(coming) > fabsf(path.error) ? coming : path.error);
    brake_for_stations(road,
                       feel->drag / lam_max(feel->speed * feel->speed, car->metre * car->metre));

    const float nose = car->wheelbase / 2;
    const float steered = nose + feel->speed * (STEERING_LAG + feel->seconds / 2);
    const float reach = feel->speed * feel->response;
    path.curvature = sample(road, steered).curvature;
    path.curvature /= radius_share(path.curvature, path.error);
    path.slows = sample(road, feel->speed * LEAN_SECONDS).speed_squared < feel->speed * feel->speed;
    path.squeezed = is_squeezed(road, feel, lane, path.error);
    path.lean = lean_ahead(road, feel->speed);
    path.speed =
        sqrtf(lam_min(sample(road, reach).speed_squared, sample(road, reach + nose).speed_squared));
    return path;
}

car_path lami_car_plan(const car_feel *feel, const lam_driving_lane *lane, lam_vec2 position,
                       float along, float *origin) {
    survey road;
    return plan_on(&road, feel, lane, position, along, origin);
}

void lami_car_draw_plan(const car_feel *feel, const lam_driving_lane *lane, lam_vec2 position,
                        float along, float origin, const lam_draw *draw) {
    const lam_color onward = {90, 230, 130, 230};
    const lam_color braking = {255, 90, 70, 230};
    survey road;
    plan_on(&road, feel, lane, position, along, &origin);
    const bool open = lam_racetrack_definition(lane->track).open;
    lam_vec2 from = position;
    for (uint32_t i = road.here + 1; i < road.count; i++) {
        const station *next = &road.stations[i];
        const lam_raceline_point point = line_at(lane, next->along, open);
        const lam_vec2 to = lam_vec2_advance(
            point.position, lam_vec2_make(-point.direction.y, point.direction.x), next->shift);
        const bool slows = next->speed_squared <
                           lam_min(road.stations[i - 1].speed_squared, feel->speed * feel->speed);
        lam_draw_line(draw, from, to, slows ? braking : onward);
        from = to;
    }
}
