/* Half of the mass lies on each axle, so a force on one does not push the other sideways. Each
 * axle's force is then an acceleration of its own, within its own friction circle.
 */
#include "tyres.h"

/* The rear's circle is this much the larger, which is what ends a slide. `balance` takes it away.
 */
static const float REAR_RESERVE = 0.12f;
static const float RESERVE_PER_BALANCE = 0.24f;

/* A sliding tyre loses this share of its grip, between these multiples of the slip at its limit. */
static const float SLIDE_LOSS = 0.08f;
static const float SLIDE_BEGINS = 1.5f;
static const float SLIDE_IS_FULL = 5;

static const float LOCKED_GRIP = 0.7f; /* of a wheel that the handbrake holds */
static const float LOCKED_SLIP = 3;
static const float REVERSE_DRIVE = 0.7f;

/* A held key asks this much more of the tyres than they have, and so finds their limit. */
static const float LOCK_TO_SPARE = 1.1f;

static const lam_field limits_fields[] = {
    LAM_FIELD(lam_car_limits, grip, LAM_FLOAT),      LAM_FIELD(lam_car_limits, drive, LAM_FLOAT),
    LAM_FIELD(lam_car_limits, top_speed, LAM_FLOAT), LAM_FIELD(lam_car_limits, power, LAM_FLOAT),
    LAM_FIELD(lam_car_limits, drag, LAM_FLOAT),
};
static const lam_table limits_table = LAM_TABLE(lam_car_limits, limits_fields);

const lam_table *lam_car_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD_STRUCT(lam_car, limits, &limits_table),
        LAM_FIELD(lam_car, length, LAM_FLOAT),
        LAM_FIELD(lam_car, width, LAM_FLOAT),
        LAM_FIELD(lam_car, wheelbase, LAM_FLOAT),
        LAM_FIELD(lam_car, lock, LAM_FLOAT),
        LAM_FIELD(lam_car, steer_rate, LAM_FLOAT),
        LAM_FIELD(lam_car, reverse_speed, LAM_FLOAT),
        LAM_FIELD(lam_car, balance, LAM_FLOAT),
        LAM_FIELD(lam_car, metre, LAM_FLOAT),
    };
    static const lam_table table = LAM_TABLE(lam_car, fields);
    return &table;
}

static float positive_or(float value, float fallback) {
    return value > 0 && value <= LAM_MAX_LENGTH ? value : fallback;
}

static float lever(float value) {
    return isnan(value) ? 0 : lam_clamp(value, -1, 1);
}

lam_car lam_car_complete(const lam_car *car) {
    const lam_car given = car ? *car : (lam_car){.length = 0};
    const float metre = positive_or(given.metre, 1);
    return (lam_car){
        .limits = {positive_or(given.limits.grip, 12 * metre),
                   positive_or(given.limits.drive, 6 * metre),
                   positive_or(given.limits.top_speed, 70 * metre),
                   positive_or(given.limits.power, 0), positive_or(given.limits.drag, 0)},
        .length = positive_or(given.length, 4.4f * metre),
        .width = positive_or(given.width, 1.8f * metre),
        .wheelbase = positive_or(given.wheelbase, 2.7f * metre),
        .lock = lam_min(positive_or(given.lock, 0.6f), LAM_CAR_MAX_LOCK),
        .steer_rate = positive_or(given.steer_rate, 3),
        .reverse_speed = positive_or(given.reverse_speed, 8 * metre),
        .balance = lever(given.balance),
        .metre = metre,
    };
}

float lam_car_useful_lock(const lam_car *car, float grip, float speed) {
    const float turn = lam_atan2(car->wheelbase * car->limits.grip * grip, speed * speed);
    const float slip = (CAR_FRONT_PEAK - CAR_REAR_PEAK) * grip;
    return lam_min(LOCK_TO_SPARE * (turn + slip) / car->lock, 1);
}

typedef struct axle {
    lam_vec2 velocity; /* in its wheels' frame: x is the way that they roll */
    float grip;
    float stiffness; /* acceleration for each radian of slip */
    bool brakes_first;
} axle;

typedef struct axle_force {
    lam_vec2 acceleration;
    float slip;
} axle_force;

/* Neither force may do more in a step than stop the motion that it opposes, which keeps a car
 * steady down to a standstill. Traction control and a brake valve leave the grip that cornering
 * needs; only the front brakes compete with it, so that a car which brakes too hard runs wide. */
static axle_force roll(const axle *wheels, float drive, float brake, float seconds) {
    const float rolling = fabsf(wheels->velocity.x);
    const float asked = -wheels->velocity.y / lam_max(rolling / wheels->stiffness, seconds);
    const float sliding =
        (fabsf(asked) / wheels->grip - SLIDE_BEGINS) / (SLIDE_IS_FULL - SLIDE_BEGINS);
    const float grip = wheels->grip * (1 - SLIDE_LOSS * lam_clamp(sliding, 0, 1));
    const float across = lam_clamp(asked, -grip, grip);
    const float most = wheels->brakes_first && brake > 0 ? grip : car_spare(grip, across);
    const float along = lam_clamp(
        drive - car_sign(wheels->velocity.x) * lam_min(brake, rolling / seconds), -most, most);
    return (axle_force){lam_vec2_limit(lam_vec2_make(along, across), grip),
                        lam_vec2_length(lam_vec2_make(along, asked)) / wheels->grip};
}

static axle_force skid(const axle *wheels, float seconds) {
    const lam_vec2 stop = lam_vec2_scale(wheels->velocity, -1 / seconds);
    return (axle_force){lam_vec2_limit(stop, LOCKED_GRIP * wheels->grip),
                        lam_min(lam_vec2_length(wheels->velocity), LOCKED_SLIP)};
}

/* `losses` is the deceleration that the engine must make up at its top speed. */
static float engine(const lam_car *car, const lam_car_controls *controls, lam_vec2 velocity,
                    float losses, float seconds) {
    const bool reverse = (controls->buttons & LAM_CAR_REVERSE) != 0;
    const float way = reverse ? -1.0f : 1.0f;
    const float speed = lam_vec2_length(velocity);
    const float top = reverse ? car->reverse_speed : car->limits.top_speed;
    const float full = car_drive_at(&car->limits, speed) * (reverse ? REVERSE_DRIVE : 1);
    const float governed = velocity.x * way > 0 ? (top - speed) / seconds + losses : full;
    return way * lam_max(lam_min(lever(controls->throttle) * full, governed), 0);
}

static float share_left(float loss) {
    return loss < 1 ? lam_max(1 - loss, 1e-3f) : 1e-3f;
}

lam_car_forces lam_car_push(const lam_car *car, const lam_car_motion *motion,
                            const lam_car_controls *controls, const lam_car_conditions *conditions,
                            float seconds) {
    if (!(seconds > 0)) {
        return (lam_car_forces){.wheel = motion->wheel};
    }
    const lam_car_conditions given = conditions ? *conditions : (lam_car_conditions){0};
    const float travel = car->steer_rate * seconds;
    const float wheel = lam_clamp(lever(controls->steer) * car->lock, motion->wheel - travel,
                                  motion->wheel + travel);
    const lam_vec2 facing = lam_vec2_from_angle(motion->heading);
    const lam_vec2 turned = lam_vec2_from_angle(wheel);
    const lam_vec2 velocity = {lam_vec2_dot(facing, motion->velocity),
                               lam_vec2_cross(facing, motion->velocity)};
    const float speed = lam_vec2_length(velocity);
    const float swing = motion->spin * car->wheelbase / 2;
    const float grip = car->limits.grip;
    const float front_grip = grip * share_left(given.front_loss);
    const float rear_grip = grip * share_left(given.rear_loss);
    const lam_vec2 nose = {velocity.x, velocity.y + swing};
    const axle front = {{lam_vec2_dot(turned, nose), lam_vec2_cross(turned, nose)},
                        front_grip,
                        grip / CAR_FRONT_PEAK,
                        true};
    const axle rear = {{velocity.x, velocity.y - swing},
                       rear_grip * (1 + REAR_RESERVE - RESERVE_PER_BALANCE * car->balance),
                       grip / CAR_REAR_PEAK,
                       false};

    const float damping =
        lam_min(given.resistance + car->limits.drag * (1 - given.shelter) * speed, 1 / seconds);
    const float drive = engine(car, controls, velocity, damping * speed, seconds);
    const float brake = lam_max(-lever(controls->throttle), 0) * grip;
    const axle_force ahead = roll(&front, drive, brake, seconds);
    const axle_force behind = (controls->buttons & LAM_CAR_HANDBRAKE) != 0
                                  ? skid(&rear, seconds)
                                  : roll(&rear, drive, brake, seconds);

    /* The rear's reserve steadies the car, and never takes it beyond its circle. */
    const lam_vec2 pull = lam_vec2_rotate(ahead.acceleration, turned);
    const lam_vec2 both = lam_vec2_scale(lam_vec2_add(pull, behind.acceleration), 0.5f);
    lam_vec2 tyres = lam_vec2_limit(both, (front_grip + rear_grip) / 2);

    /* Nor does a spin that unwinds fling it along faster than its engine could. */
    const lam_vec2 next = lam_vec2_advance(velocity, tyres, seconds);
    const float gain = lam_vec2_dot(tyres, lam_vec2_normalize(lam_vec2_add(velocity, next)));
    if (gain > car->limits.drive) {
        tyres = lam_vec2_scale(tyres, car->limits.drive / gain);
    }
    return (lam_car_forces){
        .acceleration =
            lam_vec2_advance(lam_vec2_rotate(tyres, facing), motion->velocity, -damping),
        .spin_acceleration = (pull.y - behind.acceleration.y) / car->wheelbase,
        .wheel = wheel,
        .front_slip = ahead.slip,
        .rear_slip = behind.slip,
    };
}

lam_car_forces lam_car_step(const lam_car *car, lam_car_motion *motion,
                            const lam_car_controls *controls, const lam_car_conditions *conditions,
                            float seconds) {
    const lam_car_forces forces = lam_car_push(car, motion, controls, conditions, seconds);
    if (seconds > 0) {
        motion->position = lam_vec2_advance(motion->position, motion->velocity, seconds);
        motion->heading = lam_angle_wrap(motion->heading + motion->spin * seconds);
        motion->velocity = lam_vec2_advance(motion->velocity, forces.acceleration, seconds);
        motion->spin += forces.spin_acceleration * seconds;
        motion->wheel = forces.wheel;
    }
    return forces;
}
