/* How the tuning is read, and the range of each number. */
#include "tuning.h"

#include "../../shell/tuning_keys.h"

/* The file groups its keys by subject, and the struct by who may see them. So a section's form
 * spans the whole struct. */
#define KEY(key, member, low, high)                                                                \
    {                                                                                              \
        LAM_SETTING_AS(key, game_tuning, member, LAM_SET_NUMBER), .least = (low), .most = (high),  \
                                                                  .required = true                 \
    }
#define GROUP(key, member, its_form)                                                               \
    {                                                                                              \
        LAM_SETTING_AS(key, game_tuning, member, LAM_SET_STRUCT), .required = true,                \
                                                                  .form = &(its_form)              \
    }
#define SECTION(key, its_form)                                                                     \
    { key, LAM_SET_STRUCT, 0, .required = true, .form = &(its_form) }

static const lam_setting ground_settings[] = {
    NUMBER(model_ground, grip, 0.1f, 1),
    NUMBER(model_ground, resistance, 0, 2),
};
static const lam_form ground_form = {LAM_FORM("a surface", model_ground, ground_settings)};

static const lam_setting surface_settings[] = {
    GROUP("kerb", model.grounds[MODEL_KERB], ground_form),
    GROUP("grass", model.grounds[MODEL_GRASS], ground_form),
    GROUP("oil", model.grounds[MODEL_OIL], ground_form),
    KEY("verge", verge, 0.01f, 3),
};
static const lam_form surface_form = {LAM_FORM("surfaces", game_tuning, surface_settings)};

static const lam_setting compound_settings[] = {
    NUMBER(model_compound, dry, 0.2f, 1),
    NUMBER(model_compound, wet, 0.2f, 1),
    NUMBER(model_compound, worn, 0.2f, 1),
    NUMBER(model_compound, life, 100, 1e7f),
};
static const lam_form compound_form = {LAM_FORM("a compound", model_compound, compound_settings)};

static const lam_setting tyre_settings[] = {
    GROUP("slicks", model.compounds[GAME_SLICKS], compound_form),
    GROUP("wets", model.compounds[GAME_WETS], compound_form),
    KEY("slide_wear", slide_wear, 0, 20),
    KEY("wet_wear", wet_wear, 0, 1),
};
static const lam_form tyre_form = {LAM_FORM("tyres", game_tuning, tyre_settings)};

static const lam_setting wake_settings[] = {
    KEY("length", model.wake_length, 1, 200),
    KEY("shelter", model.wake_shelter, 0, 0.9f),
};
static const lam_form wake_form = {LAM_FORM("slipstream", game_tuning, wake_settings)};

static const lam_setting pit_settings[] = {
    KEY("speed", model.pit_speed, 5, 50),  KEY("seconds", model.pit_seconds, 0.1f, 60),
    KEY("box_length", box_length, 2, 20),  KEY("box_width", box_width, 2, 10),
    KEY("box_speed", box_speed, 0.5f, 10),
};
static const lam_form pit_form = {LAM_FORM("pit", game_tuning, pit_settings)};

static const lam_setting impact_settings[] = {
    NUMBER(game_impact_tuning, bounce, 0, 0.9f),
    NUMBER(game_impact_tuning, friction, 0, 1),
};
static const lam_form impact_form = {LAM_FORM("an impact", game_impact_tuning, impact_settings)};

static const lam_setting collision_settings[] = {PART(cars, impact_form),
                                                 PART(barriers, impact_form)};
static const lam_form collision_form = {LAM_FORM("collisions", game_tuning, collision_settings)};

static const lam_setting weather_settings[] = {
    NUMBER(game_weather_tuning, soak, 1, 3600),
    NUMBER(game_weather_tuning, dry, 1, 3600),
};
static const lam_form weather_form = {LAM_FORM("weather", game_weather_tuning, weather_settings)};

static const lam_setting cut_settings[] = {
    NUMBER(game_cut_tuning, allowance, 0, 100),
    NUMBER(game_cut_tuning, penalty, 0, 1),
};
static const lam_form cut_form = {LAM_FORM("cuts", game_cut_tuning, cut_settings)};

static const lam_setting race_settings[] = {
    NUMBER(game_race_tuning, light, 0.1f, 3),
    NUMBER(game_race_tuning, blue_flag, 0, 10),
    NUMBER(game_race_tuning, patience, 0, 3600),
    NUMBER(game_race_tuning, abandon, 10, 36000),
};
static const lam_form race_form = {LAM_FORM("race", game_race_tuning, race_settings)};

const lam_form *game_tuning_form(void) {
    static const lam_setting settings[] = {
        SECTION("surfaces", surface_form),
        SECTION("tyres", tyre_form),
        SECTION("slipstream", wake_form),
        SECTION("pit", pit_form),
        SECTION("collisions", collision_form),
        PART(weather, weather_form),
        PART(cuts, cut_form),
        PART(race, race_form),
    };
    static const lam_form form = {LAM_FORM("the tuning", game_tuning, settings)};
    return &form;
}

void game_tuning_fit_trial(game_tuning *tuning) {
    model_rules *model = &tuning->model;
    for (uint32_t i = 0; i < GAME_TYRE_KINDS; i++) {
        model->compounds[i] = (model_compound){1, 1, 1, model->compounds[i].life};
    }
    model->wake_shelter = 0;
}
