/* From the world to the game: the human's controls go in as more sources, and each driver's drive
 * command comes out as its car's levers.
 */
#include "minds.h"

#include <lamina/core/agent.h>
#include <lamina/core/standard.h>

#include <string.h>

/* A key is all or nothing, so the wheel takes time to follow it: shares of its travel a second. */
static const float TURN_IN_RATE = 4;
static const float CENTRING_RATE = 8;

static const float STANDSTILL = 0.5f; /* metres a second, below which the brake reverses */

const lam_table *hands_status_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(hands_status, steer, LAM_FLOAT),
        LAM_FIELD(hands_status, throttle, LAM_FLOAT),
        LAM_FIELD(hands_status, reverse, LAM_BOOL),
        LAM_FIELD(hands_status, braking_assist, LAM_BOOL),
        LAM_FIELD(hands_status, steering_assist, LAM_BOOL),
        LAM_FIELD(hands_status, advised_steer, LAM_FLOAT),
        LAM_FIELD(hands_status, advised_throttle, LAM_FLOAT),
    };
    static const lam_table table = LAM_TABLE(hands_status, fields);
    return &table;
}

static float lever(float value) {
    return isnan(value) ? 0 : lam_clamp(value, -1, 1);
}

/* What the motion layer last wrote, whether or not it won. */
static float advice_on(const assembly *minds, lam_signal signal) {
    lam_source_info source;
    for (uint32_t i = 0;
         lam_signal_inspect(minds->world, minds->drivers[minds->player], signal, i, &source); i++) {
        if (source.standing != LAM_STANDING_SILENT && strcmp(source.writer, "motion") == 0) {
            return *(const float *)source.value;
        }
    }
    return 0;
}

static float shape_steer(const assembly *minds, float last, float wanted) {
    const lam_agent driver = minds->drivers[minds->player];
    const lam_body *body = lam_agent_body(minds->world, driver);
    const lam_car *car = lam_fact_get(minds->world, driver, minds->facts.car, lam_car_table());
    const float grip = lam_fact_get_float(minds->world, driver, minds->facts.grip);
    const float travel = lam_car_useful_lock(car, grip, lam_vec2_length(body->velocity));
    const float target = wanted * travel;
    const float step =
        travel * MODEL_TICK * (last * (target - last) < 0 ? CENTRING_RATE : TURN_IN_RATE);
    return lam_clamp(lam_clamp(target, last - step, last + step), -travel, travel);
}

static hands_status shape(const assembly *minds, const assembly_hands *hands) {
    const lam_agent driver = minds->drivers[minds->player];
    const lam_body *body = lam_agent_body(minds->world, driver);
    const hands_status *last =
        lam_fact_get(minds->world, driver, minds->facts.hands, hands_status_table());
    const float forward = lam_vec2_dot(body->velocity, lam_vec2_from_angle(body->heading));
    const float pedal = lever(hands->throttle);
    const bool reverse = pedal < 0 && forward < STANDSTILL &&
                         lam_fact_get_bool(minds->world, driver, minds->facts.racing);
    return (hands_status){.steer = shape_steer(minds, last->steer, lever(hands->steer)),
                          .throttle = reverse ? -pedal : pedal,
                          .reverse = reverse,
                          .braking_assist = hands->braking_assist,
                          .steering_assist = hands->steering_assist,
                          .advised_steer = advice_on(minds, LAM_SIGNAL_STEER),
                          .advised_throttle = advice_on(minds, LAM_SIGNAL_THROTTLE)};
}

/* The signals and the sources are the driver's own and the values finite, so this cannot fail. */
static void take_seat(assembly *minds, const assembly_seat *seat) {
    lam_world *world = minds->world;
    const lam_agent driver = minds->drivers[minds->player];
    const hands_status hands = seat->human ? shape(minds, &seat->hands) : (hands_status){0};
    const uint32_t buttons = (hands.reverse ? (uint32_t)LAM_CAR_REVERSE : 0U) |
                             (seat->hands.handbrake ? (uint32_t)LAM_CAR_HANDBRAKE : 0U);
    const char *const sources[] = {MINDS_WHEEL, MINDS_PEDALS, MINDS_LEVERS};
    const lam_signal signals[] = {LAM_SIGNAL_STEER, LAM_SIGNAL_THROTTLE, LAM_SIGNAL_BUTTONS};
    const lam_write writes[] = {
        {LAM_PAYLOAD(hands.steer)}, {LAM_PAYLOAD(hands.throttle)}, {LAM_PAYLOAD(buttons)}};
    for (uint32_t i = 0; i < LAM_COUNT(signals); i++) {
        if (seat->human) {
            lam_signal_write(world, driver, signals[i], sources[i], &writes[i]);
        } else {
            lam_signal_withdraw(world, driver, signals[i], sources[i]);
        }
    }
    lam_fact_set_bool(world, driver, minds->facts.human, seat->human);
    lam_fact_set(world, driver, minds->facts.hands, hands_status_table(), &hands, 1);
}

/* A car that stops unasked, as after Tab in the pit lane, gets what suits the road as it is. */
static game_tyres tyres_for(const assembly *minds, uint32_t car) {
    const char *order = minds_order(minds, car);
    const bool wets = strcmp(order, "wets") == 0;
    if (wets || strcmp(order, "slicks") == 0) {
        return wets ? GAME_WETS : GAME_SLICKS;
    }
    const float wetness =
        lam_fact_get_float(minds->world, minds->drivers[car], minds->facts.wetness);
    return model_tyre_grip(&minds->rules, GAME_WETS, 0, wetness) >
                   model_tyre_grip(&minds->rules, GAME_SLICKS, 0, wetness)
               ? GAME_WETS
               : GAME_SLICKS;
}

lam_status assembly_think(assembly *minds, const assembly_seat *seat, game_controls *controls,
                          lam_error *error) {
    take_seat(minds, seat);
    const lam_status status = lam_world_step(minds->world);
    for (uint32_t car = 0; car < minds->car_count; car++) {
        const lam_drive drive = lam_agent_drive(minds->world, minds->drivers[car]);
        controls->cars[car] = (game_car_controls){{drive.steer, drive.throttle, drive.buttons}};
        if (lam_fact_get_bool(minds->world, minds->drivers[car], minds->facts.in_pits)) {
            controls->cars[car].tyres = tyres_for(minds, car);
        }
    }
    if (seat->human) {
        controls->cars[minds->player].tyres =
            seat->hands.tyres == GAME_WETS ? GAME_WETS : GAME_SLICKS;
    }
    return lam_world_pass_error(minds->world, status == LAM_FAILED ? LAM_OK : status, error);
}

static bool is_overridden(const assembly *minds, lam_signal signal, const char *source) {
    const lam_agent driver = minds->drivers[minds->player];
    float value = 0;
    const lam_winner winner = lam_signal_read(minds->world, driver, signal, LAM_PAYLOAD(value));
    return lam_fact_get_bool(minds->world, driver, minds->facts.human) &&
           !(winner.source && strcmp(winner.source, source) == 0);
}

assembly_assists assembly_assisting(const assembly *minds) {
    return (assembly_assists){is_overridden(minds, LAM_SIGNAL_THROTTLE, MINDS_PEDALS),
                              is_overridden(minds, LAM_SIGNAL_STEER, MINDS_WHEEL)};
}
