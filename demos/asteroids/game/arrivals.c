/* What enters the field, where and when. */
#include "state.h"

#define GAUNTLET_SLOWEST 30.0f
#define GAUNTLET_FASTEST 120.0f
#define GAUNTLET_INVULNERABLE 3.0f

enum {
    GAUNTLET_LARGEST_WAVE = 20,
    /* Far enough from the seams that nothing touches both, and clear of the ship's start. */
    PLANET_X = 775,
    PLANET_Y = 545,
};

static const lam_vec2 centre = {MODEL_WIDTH / 2.0f, MODEL_HEIGHT / 2.0f};

uint32_t game_add_rock(game_session *game, uint32_t size, lam_vec2 position, lam_vec2 velocity) {
    if (size < 1 || size > MODEL_LARGEST_ROCK) {
        return 0;
    }
    const game_thing *rock = things_add(game, (game_thing){.kind = GAME_ROCK,
                                                           .size = size,
                                                           .position = position,
                                                           .velocity = velocity,
                                                           .radius = model_rock_radius(size)});
    return rock ? rock->id : 0;
}

static uint32_t announce(game_session *game, game_thing thing) {
    const game_thing *added = things_add(game, thing);
    if (!added) {
        return 0;
    }
    things_report(game, GAME_EVENT_APPEARED, added, 0, 0);
    return added->id;
}

uint32_t game_add_saucer(game_session *game, game_saucer_kind kind, lam_vec2 position) {
    if (kind >= GAME_SAUCER_KINDS || things_find_saucer(game, kind)) {
        return 0;
    }
    const game_saucer_tuning *saucer = fleet_saucer_tuning(game, kind);
    return announce(game, (game_thing){.kind = GAME_SAUCER,
                                       .variant = kind,
                                       .size = saucer->hits,
                                       .position = position,
                                       .radius = saucer->radius,
                                       .ticks_left = game_ticks_in(game->tuning.saucer.stay),
                                       .reload = game_ticks_in(saucer->reload)});
}

uint32_t game_add_power_up(game_session *game, game_power power, lam_vec2 position,
                           lam_vec2 velocity) {
    if (power == GAME_POWER_NONE || power >= GAME_POWERS) {
        return 0;
    }
    return announce(game, (game_thing){.kind = GAME_POWER_UP,
                                       .variant = power,
                                       .position = position,
                                       .velocity = velocity,
                                       .radius = game->tuning.power.radius,
                                       .ticks_left = game_ticks_in(game->tuning.power.stay)});
}

void arrivals_add_ship(game_session *game, float heading, uint32_t reload) {
    game->state.progress.invulnerable =
        game_ticks_in(game->gauntlet ? GAUNTLET_INVULNERABLE : game->tuning.invulnerable);
    announce(game, (game_thing){.kind = GAME_SHIP,
                                .position = centre,
                                .heading = heading,
                                .radius = fleet_ship(game).radius,
                                .reload = reload});
}

/* Most of the field always qualifies, so this takes few tries. */
lam_vec2 arrivals_pick_place(game_session *game, float radius, float clearance) {
    const lam_plane plane = model_plane();
    const game_thing *ship = things_find(game, GAME_SHIP);
    const game_thing *planet = things_find(game, GAME_PLANET);
    lam_random *random = &game->state.progress.random;
    for (;;) {
        const float x = lam_random_range(random, 0, MODEL_WIDTH);
        const float y = lam_random_range(random, 0, MODEL_HEIGHT);
        const lam_vec2 place = lam_plane_wrap(&plane, lam_vec2_make(x, y));
        if (lam_plane_distance(&plane, place, ship ? ship->position : centre) >= clearance &&
            (!planet ||
             lam_plane_distance(&plane, place, planet->position) > planet->radius + radius)) {
            return place;
        }
    }
}

static lam_vec2 pick_velocity(game_session *game, float slowest, float fastest) {
    lam_random *random = &game->state.progress.random;
    const float angle = lam_random_range(random, 0, LAM_TAU);
    const float speed = lam_random_range(random, slowest, lam_max(slowest, fastest));
    return lam_vec2_scale(lam_vec2_from_angle(angle), speed);
}

static uint32_t pick_wait(game_session *game, float soonest, float latest) {
    return game_ticks_in(
        lam_random_range(&game->state.progress.random, soonest, lam_max(soonest, latest)));
}

static void send_rock(game_session *game, uint32_t size, float slowest, float fastest) {
    const lam_vec2 place = arrivals_pick_place(game, model_rock_radius(size), GAME_CLEARANCE);
    game_add_rock(game, size, place, pick_velocity(game, slowest, fastest));
}

static void send_gauntlet_wave(game_session *game, uint32_t wave) {
    for (uint32_t i = 0; i < 4 + 2 * wave && i < GAUNTLET_LARGEST_WAVE; i++) {
        send_rock(game, MODEL_LARGEST_ROCK, GAUNTLET_SLOWEST, GAUNTLET_FASTEST);
    }
}

static const game_wave *arcade_wave(const game_session *game, uint32_t wave) {
    return &game->waves[(wave - 1 < game->wave_count ? wave : game->wave_count) - 1];
}

static void send_arcade_wave(game_session *game, uint32_t number) {
    const game_wave *wave = arcade_wave(game, number);
    for (uint32_t size = MODEL_LARGEST_ROCK; size > 0; size--) {
        for (uint32_t i = 0; i < wave->rocks[size - 1]; i++) {
            send_rock(game, size, wave->slowest, wave->fastest);
        }
    }
}

static void send_wave(game_session *game) {
    game_tally *tally = &game->state.progress.tally;
    tally->wave++;
    (game->gauntlet ? send_gauntlet_wave : send_arcade_wave)(game, tally->wave);
    things_report(game, GAME_EVENT_WAVE, NULL, 0, 0);
}

static void send_power_up(game_session *game) {
    const game_tuning *tuning = &game->tuning;
    const game_power power = 1 + lam_random_below(&game->state.progress.random, GAME_POWERS - 1);
    const lam_vec2 place = arrivals_pick_place(game, tuning->power.radius, GAME_CLEARANCE / 2);
    game_add_power_up(game, power, place,
                      pick_velocity(game, tuning->power.speed, tuning->power.speed));
}

/* The kinds that the wave has take turns, one of each at most. */
static void send_saucer(game_session *game) {
    game_progress *progress = &game->state.progress;
    const uint32_t kinds = arcade_wave(game, progress->tally.wave)->saucers;
    for (uint32_t i = 0; i < GAME_SAUCER_KINDS; i++) {
        const game_saucer_kind kind = (progress->next_saucer + i) % GAME_SAUCER_KINDS;
        if (kinds >> kind & 1U) {
            progress->next_saucer = (kind + 1) % GAME_SAUCER_KINDS;
            const float radius = fleet_saucer_tuning(game, kind)->radius;
            game_add_saucer(game, kind, arrivals_pick_place(game, radius, 2 * GAME_CLEARANCE));
            return;
        }
    }
}

void arrivals_begin(game_session *game) {
    game_progress *progress = &game->state.progress;
    const game_tuning *tuning = &game->tuning;
    arrivals_add_ship(game, -LAM_PI / 2, 0);
    if (game->gauntlet) {
        progress->invulnerable = 0;
    } else {
        if (tuning->planet.radius >= 1) {
            things_add(game, (game_thing){.kind = GAME_PLANET,
                                          .position = {PLANET_X, PLANET_Y},
                                          .radius = tuning->planet.radius});
        }
        progress->until_power_up = pick_wait(game, tuning->power.soonest, tuning->power.latest);
        progress->until_saucer = pick_wait(game, tuning->saucer.soonest, tuning->saucer.latest);
    }
    send_wave(game);
}

/* Counts a running timer down, and says whether it has just run out. */
static bool falls_due(uint32_t *timer) {
    return *timer > 0 && --*timer == 0;
}

static void update_waves(game_session *game) {
    game_progress *progress = &game->state.progress;
    if (falls_due(&progress->until_wave)) {
        send_wave(game);
    } else if (progress->until_wave == 0 && !things_find(game, GAME_ROCK)) {
        things_report(game, GAME_EVENT_CLEARED, NULL, 0, 0);
        if (game->gauntlet) {
            send_wave(game);
        } else {
            progress->until_wave = game_ticks_in(game->tuning.wave_pause);
        }
    }
}

void arrivals_update(game_session *game) {
    game_progress *progress = &game->state.progress;
    const game_tuning *tuning = &game->tuning;
    if (falls_due(&progress->until_ship)) {
        arrivals_add_ship(game, -LAM_PI / 2, 0);
    }
    if (progress->held || progress->tally.over) {
        return;
    }
    update_waves(game);
    if (falls_due(&progress->until_power_up)) {
        send_power_up(game);
        progress->until_power_up = pick_wait(game, tuning->power.soonest, tuning->power.latest);
    }
    if (falls_due(&progress->until_saucer)) {
        send_saucer(game);
        progress->until_saucer = pick_wait(game, tuning->saucer.soonest, tuning->saucer.latest);
    }
}
