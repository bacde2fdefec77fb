/* How the tuning and the waves are read, and the range of each number. */
#include "tuning.h"

#include "observe.h"

#include "../../shell/tuning_keys.h"

static const lam_setting ship_settings[] = {
    NUMBER(game_ship_tuning, radius, 4, 40),  NUMBER(game_ship_tuning, thrust, 1, 3000),
    NUMBER(game_ship_tuning, drag, 0, 1000),  NUMBER(game_ship_tuning, speed, 10, 900),
    NUMBER(game_ship_tuning, turn, 10, 1080),
};
static const lam_form ship_form = {LAM_FORM("the ship", game_ship_tuning, ship_settings)};

static const lam_setting gun_settings[] = {
    NUMBER(game_gun_tuning, rate, 0.5f, 30),
    NUMBER(game_gun_tuning, speed, 100, 2000),
    NUMBER(game_gun_tuning, life, 0.1f, 3),
    COUNT(game_gun_tuning, shots, 1, 16),
};
static const lam_form gun_form = {LAM_FORM("the gun", game_gun_tuning, gun_settings)};

static const lam_setting power_settings[] = {
    NUMBER(game_power_tuning, soonest, 1, 600), NUMBER(game_power_tuning, latest, 1, 600),
    NUMBER(game_power_tuning, stay, 1, 30),     NUMBER(game_power_tuning, lasts, 1, 600),
    NUMBER(game_power_tuning, radius, 4, 40),   NUMBER(game_power_tuning, speed, 0, 200),
    COUNT(game_power_tuning, points, 0, 10000), NUMBER(game_power_tuning, rapid, 1, 3),
    NUMBER(game_power_tuning, spread, 1, 90),   COUNT(game_power_tuning, pierce, 2, 20),
};
static const lam_form power_form = {LAM_FORM("power", game_power_tuning, power_settings)};

static const lam_setting visit_settings[] = {
    NUMBER(game_visit_tuning, soonest, 0.1f, 3600), NUMBER(game_visit_tuning, latest, 0.1f, 3600),
    NUMBER(game_visit_tuning, stay, 1, 3600),       NUMBER(game_visit_tuning, shot_speed, 50, 1000),
    NUMBER(game_visit_tuning, shot_life, 0.1f, 3),
};
static const lam_form visit_form = {LAM_FORM("saucer", game_visit_tuning, visit_settings)};

static const lam_setting saucer_settings[] = {
    NUMBER(game_saucer_tuning, radius, 4, 40),
    NUMBER(game_saucer_tuning, speed, 10, 600),
    NUMBER(game_saucer_tuning, acceleration, 10, 3000),
    NUMBER(game_saucer_tuning, reload, 0.3f, 60),
    COUNT(game_saucer_tuning, hits, 1, 99),
    COUNT(game_saucer_tuning, points, 0, 100000),
};
static const lam_form saucer_form = {LAM_FORM("a saucer", game_saucer_tuning, saucer_settings)};

static const lam_setting planet_settings[] = {NUMBER(game_planet_tuning, radius, 0, 120)};
static const lam_form planet_form = {LAM_FORM("the planet", game_planet_tuning, planet_settings)};

const lam_form *game_tuning_form(void) {
    static const lam_setting settings[] = {
        {LAM_SETTING(game_tuning, assist, LAM_SET_BOOL)},
        COUNT(game_tuning, lives, 1, 99),
        COUNT(game_tuning, extra_life, 100, 1000000),
        NUMBER(game_tuning, respawn, 0.1f, 10),
        NUMBER(game_tuning, invulnerable, 0, 60),
        NUMBER(game_tuning, hyperspace, 0.1f, 60),
        NUMBER(game_tuning, wave_pause, 0.1f, 30),
        COUNT(game_tuning, rock_points, 0, 1000),
        PART(ship, ship_form),
        PART(gun, gun_form),
        PART(power, power_form),
        PART(saucer, visit_form),
        PART(dancer, saucer_form),
        PART(hunter, saucer_form),
        PART(lurker, saucer_form),
        PART(planet, planet_form),
    };
    static const lam_form form = {LAM_FORM("the tuning", game_tuning, settings)};
    return &form;
}

void game_tuning_fit_gauntlet(game_tuning *tuning) {
    const model_ship ship = model_gauntlet_ship();
    const model_gun gun = model_gauntlet_gun();
    tuning->ship = (game_ship_tuning){ship.radius, ship.thrust, ship.drag, ship.top_speed,
                                      ship.turn_rate / LAM_PI * 180};
    tuning->gun = (game_gun_tuning){MODEL_TICK_RATE / (float)gun.reload_ticks, gun.speed,
                                    (float)gun.life_ticks / MODEL_TICK_RATE, gun.most_shots};
    tuning->rock_points = 10;
}

static const lam_setting wave_settings[] = {
    {LAM_SETTING_AS("huge", game_wave, rocks[3], LAM_SET_COUNT), .most = 20},
    {LAM_SETTING_AS("large", game_wave, rocks[2], LAM_SET_COUNT), .most = 60},
    {LAM_SETTING_AS("medium", game_wave, rocks[1], LAM_SET_COUNT), .most = 180},
    {LAM_SETTING_AS("small", game_wave, rocks[0], LAM_SET_COUNT), .most = GAME_MAX_ROCKS},
    NUMBER(game_wave, slowest, 0, 400),
    NUMBER(game_wave, fastest, 0, 400),
    {LAM_SETTING(game_wave, saucers, LAM_SET_FLAGS), .choices = "dancer hunter lurker"},
};

const lam_form *game_waves_form(void) {
    static const lam_form wave_form = {LAM_FORM("a wave", game_wave, wave_settings)};
    static const lam_setting settings[] = {
        {LAM_SETTING_LIST("waves", game_waves, items, count, LAM_SET_STRUCT), .required = true,
         .form = &wave_form},
    };
    static const lam_form form = {LAM_FORM("the list of waves", game_waves, settings)};
    return &form;
}

void game_waves_check(void *user, lam_draft *draft, void *document) {
    const game_waves *waves = document;
    (void)user;
    if (waves->count == 0 || waves->count > GAME_MAX_WAVES) {
        lam_draft_fault(draft, &waves->count, LAM_LIMIT, "there must be from 1 to %d waves",
                        GAME_MAX_WAVES);
    }
    for (uint32_t i = 0; i < waves->count; i++) {
        const game_wave *wave = &waves->items[i];
        uint32_t pieces = 0;
        for (uint32_t size = MODEL_LARGEST_ROCK; size-- > 0;) {
            pieces = pieces * MODEL_FRAGMENTS + wave->rocks[size];
        }
        if (pieces == 0 || pieces > GAME_MAX_ROCKS) {
            lam_draft_fault(draft, wave, LAM_INVALID,
                            "this wave splits into %u small rocks, but must make from 1 to %d",
                            (unsigned)pieces, GAME_MAX_ROCKS);
        }
    }
}
