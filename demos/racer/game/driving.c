/* What acts on a car, collisions aside: its controls, the ground under each wheel, and the air. */
#include "state.h"

#define WHEEL_INSET 0.15f /* from the car's side to the middle of a tyre */

#define ROLLING_WORK 0.1f /* the wear of rolling along, as a share of hard driving's */

#define LIMITER_GAIN 1.0f    /* throttle for each m/s under the limit */
#define LIMITER_BRAKES 0.85f /* the most that it uses, which leaves some grip to steer with */

#define WAKE_SPEED 25.0f  /* at which a car leaves a full wake */
#define WAKE_SPREAD 0.03f /* metres of half-width that it gains for each metre behind */

static bool is_near_oil(const game_session *game, const game_car *car, float reach) {
    const game_circuit *circuit = game->circuit;
    for (uint32_t i = 0; !game->trial && i < circuit->slick_count; i++) {
        const circuit_slick *slick = &circuit->slicks[i];
        const float gap = lam_racetrack_gap(circuit->track, car->spot.along, slick->center.along);
        if (fabsf(gap) < slick->length / 2 + reach) {
            return true;
        }
    }
    return false;
}

static model_surface surface_at(const game_session *game, lam_vec2 position, float along) {
    const model_surface surface = circuit_surface(game->circuit, position, along);
    return surface == MODEL_OIL && game->trial ? MODEL_TARMAC : surface;
}

/* What lies beyond the edge comes in gradually, so a tyre that just clips it loses little. */
static model_ground ground_under(const game_session *game, lam_vec2 wheel, float along, bool oily) {
    const model_ground *grounds = game->tuning.model.grounds;
    const float margin = lam_racetrack_margin(game->circuit->track, wheel, along);
    if (margin >= 0) {
        return grounds[oily ? surface_at(game, wheel, along) : MODEL_TARMAC];
    }
    const model_ground beyond = grounds[surface_at(game, wheel, along)];
    const float depth = lam_min(-margin / game->tuning.verge, 1);
    return (model_ground){lam_lerp(1, beyond.grip, depth * depth),
                          beyond.resistance * depth * depth};
}

static lam_car_conditions conditions_of(const game_session *game, const game_car *car,
                                        const lam_car *make) {
    const lam_vec2 middle = car->motion.position;
    const float along = car->spot.along;
    const lam_vec2 corner = {make->wheelbase / 2, make->width / 2 - WHEEL_INSET};
    const bool oily = is_near_oil(game, car, make->length);
    model_ground axles[2] = {{1, 0}, {1, 0}};
    if (oily ||
        lam_racetrack_margin(game->circuit->track, middle, along) < lam_vec2_length(corner)) {
        const lam_vec2 facing = lam_vec2_from_angle(car->motion.heading);
        const lam_vec2 left = lam_vec2_perpendicular(facing);
        for (uint32_t i = 0; i < LAM_COUNT(axles); i++) {
            const lam_vec2 axle = lam_vec2_advance(middle, facing, i == 0 ? corner.x : -corner.x);
            const model_ground near =
                ground_under(game, lam_vec2_advance(axle, left, corner.y), along, oily);
            const model_ground far =
                ground_under(game, lam_vec2_advance(axle, left, -corner.y), along, oily);
            axles[i] =
                (model_ground){(near.grip + far.grip) / 2, (near.resistance + far.resistance) / 2};
        }
    }
    return (lam_car_conditions){.front_loss = 1 - car->grip * axles[0].grip,
                                .rear_loss = 1 - car->grip * axles[1].grip,
                                .resistance = (axles[0].resistance + axles[1].resistance) / 2,
                                .shelter = car->shelter};
}

static float lever(float value) {
    return isnan(value) ? 0 : lam_clamp(value, -1, 1);
}

static lam_car_controls allowed(const game_session *game, uint32_t index, lam_car_controls asked) {
    const float speed = lam_vec2_length(game->state.cars[index].motion.velocity);
    const float spare = pits_speed_limit(game, index) - speed;
    return (lam_car_controls){
        lever(asked.steer),
        lam_min(lever(asked.throttle), lam_max(spare * LIMITER_GAIN, -LIMITER_BRAKES)),
        asked.buttons & (LAM_CAR_REVERSE | LAM_CAR_HANDBRAKE)};
}

/* On the grid or in its box, a car stops as fast as its tyres can stop it. */
static lam_car_forces hold(const game_car *car, const lam_car *make, float wheel) {
    const float grip = make->limits.grip;
    const lam_vec2 stop = lam_vec2_scale(car->motion.velocity, -MODEL_TICK_RATE);
    return (lam_car_forces){.acceleration = lam_vec2_limit(stop, grip),
                            .spin_acceleration =
                                lam_clamp(car->motion.spin * -MODEL_TICK_RATE, -grip, grip),
                            .wheel = wheel};
}

static void wear_tyres(const game_session *game, game_car *car, const game_entry *entry,
                       const lam_car_forces *forces) {
    const game_tuning *tuning = &game->tuning;
    const float grip = entry->car.limits.grip * car->grip;
    const float load = lam_min(lam_vec2_length_squared(forces->acceleration) / (grip * grip), 1);
    const float slide =
        (lam_clamp(forces->front_slip - 1, 0, 1) + lam_clamp(forces->rear_slip - 1, 0, 1)) / 2;
    const float work = lam_lerp(load, 1, ROLLING_WORK) + tuning->slide_wear * slide;
    const float cooling = lam_lerp(1, tuning->wet_wear, game->state.progress.wetness);
    const float metres = lam_vec2_length(car->motion.velocity) * MODEL_TICK;
    const float life = tuning->model.compounds[car->tyres].life;
    car->wear = lam_min(car->wear + entry->appetite * work * cooling * metres / life, 1);
}

lam_car_forces driving_push(game_session *game, uint32_t index, lam_car_controls levers) {
    game_car *car = &game->state.cars[index];
    const game_entry *entry = &game->entries[index];
    const lam_car_conditions conditions = conditions_of(game, car, &entry->car);
    car->levers = allowed(game, index, levers);
    lam_car_forces forces =
        lam_car_push(&entry->car, &car->motion, &car->levers, &conditions, MODEL_TICK);
    if (game->state.progress.phase == GAME_GRID || car->pit == GAME_PIT_SERVICE) {
        forces = hold(car, &entry->car, forces.wheel);
    }
    if (game->trial) {
        /* The grass's resistance would otherwise come on top of the tyres' circle. */
        forces.acceleration = lam_vec2_limit(forces.acceleration, entry->car.limits.grip);
    }
    car->motion.wheel = forces.wheel;
    car->front_slip = forces.front_slip;
    car->rear_slip = forces.rear_slip;
    wear_tyres(game, car, entry, &forces);
    return forces;
}

/* The share of a full slipstream that one car gives another. It fades with the distance behind,
 * and toward each side. */
static float wake_on(const game_session *game, const game_car *car, uint32_t leader) {
    const game_car *ahead = &game->state.cars[leader];
    const lam_vec2 offset = lam_vec2_subtract(ahead->motion.position, car->motion.position);
    const lam_vec2 velocity = ahead->motion.velocity;
    const float length = game->tuning.model.wake_length;
    if (lam_vec2_length_squared(offset) > length * length || lam_vec2_dot(offset, velocity) <= 0 ||
        lam_vec2_dot(car->motion.velocity, velocity) <= 0 ||
        circuit_is_apart(game->circuit, car->spot.along, ahead->spot.along)) {
        return 0;
    }
    const lam_car *make = &game->entries[leader].car;
    const lam_vec2 direction = lam_vec2_normalize(velocity);
    const float behind = lam_vec2_dot(offset, direction);
    const float aside = lam_vec2_cross(direction, offset) / (make->width + WAKE_SPREAD * behind);
    return lam_min(behind / make->length, 1) * lam_max(1 - behind / length, 0) *
           lam_max(1 - aside * aside, 0) * lam_min(lam_vec2_length(velocity) / WAKE_SPEED, 1);
}

void driving_survey(game_session *game) {
    const model_rules *rules = &game->tuning.model;
    for (uint32_t i = 0; i < game->car_count; i++) {
        game_car *car = &game->state.cars[i];
        float wake = 0;
        for (uint32_t j = 0; j < game->car_count; j++) {
            wake = lam_max(wake, wake_on(game, car, j));
        }
        car->shelter = wake * rules->wake_shelter;
        car->surface = surface_at(game, car->motion.position, car->spot.along);
        car->grip = model_tyre_grip(rules, car->tyres, car->wear, game->state.progress.wetness);
    }
}
