/* How the tuning is read, and the range of each number. */
#include "tuning.h"

#include "../../shell/tuning_keys.h"

static const lam_setting foe_settings[] = {
    NUMBER(game_foe_tuning, wake, 1, 8),       NUMBER(game_foe_tuning, sleep, 10, 100),
    NUMBER(game_foe_tuning, posting, 0, 1000), NUMBER(game_foe_tuning, lob, 0.1f, 2),
    NUMBER(game_foe_tuning, sidestep, 0, 32),  NUMBER(game_foe_tuning, spread, 0, 16),
    NUMBER(game_foe_tuning, feint, 0, 2),
};
static const lam_form foe_form = {LAM_FORM("foe", game_foe_tuning, foe_settings)};

static const lam_setting cannon_settings[] = {
    NUMBER(game_cannon_tuning, period, 0.5f, 60),
    NUMBER(game_cannon_tuning, shy, 0, 16),
};
static const lam_form cannon_form = {LAM_FORM("cannon", game_cannon_tuning, cannon_settings)};

static const lam_setting help_settings[] = {
    COUNT(game_help_tuning, failures, 1, GAME_MAX_FAILURES),
    NUMBER(game_help_tuning, place, 1, 32),
    NUMBER(game_help_tuning, ghost_stays, 1, 120),
    NUMBER(game_help_tuning, rejoin, 0.1f, 60),
    NUMBER(game_help_tuning, ghost_rests, 0.1f, 60),
    NUMBER(game_help_tuning, reach, 0.5f, 16),
};
static const lam_form help_form = {LAM_FORM("help", game_help_tuning, help_settings)};

static const lam_setting prop_settings[] = {
    NUMBER(game_prop_tuning, gravity, 10, 100),
    NUMBER(game_prop_tuning, hero_mass, 0.1f, 3),
    NUMBER(game_prop_tuning, crate_mass, 0.2f, 3),
    NUMBER(game_prop_tuning, plank_mass, 0.1f, 3),
    NUMBER(game_prop_tuning, friction, 0, 2),
    NUMBER(game_prop_tuning, push, 0.5f, 10),
    {LAM_SETTING(game_prop_tuning, tilt, LAM_SET_ANGLE), .least = 1, .most = 35, .required = true},
    NUMBER(game_prop_tuning, sag, 0.02f, 0.08f),
    NUMBER(game_prop_tuning, debris_life, 0.1f, 10),
};
static const lam_form prop_form = {LAM_FORM("props", game_prop_tuning, prop_settings)};

const lam_form *game_tuning_form(void) {
    static const lam_setting settings[] = {
        {LAM_SETTING(game_tuning, enemies, LAM_SET_CHOICE), .choices = "plain cunning"},
        {LAM_SETTING(game_tuning, ghost, LAM_SET_BOOL)},
        {LAM_SETTING(game_tuning, companion, LAM_SET_BOOL)},
        COUNT(game_tuning, lives, 1, GAME_MAX_LIVES),
        COUNT(game_tuning, coins_for_life, 0, 10000),
        COUNT(game_tuning, shots, 1, 16),
        NUMBER(game_tuning, dying, 0.1f, 10),
        NUMBER(game_tuning, cheering, 0.1f, 10),
        PART(foe, foe_form),
        PART(cannon, cannon_form),
        PART(help, help_form),
        PART(props, prop_form),
    };
    static const lam_form form = {LAM_FORM("the tuning", game_tuning, settings)};
    return &form;
}
