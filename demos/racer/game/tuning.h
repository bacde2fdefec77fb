/* The numbers of the rules, from data/tuning.yaml, and the cars and drivers, from data/field.yaml.
 * docs/racer.md explains each key.
 */
#ifndef RACER_GAME_TUNING_H
#define RACER_GAME_TUNING_H

#include "model.h"

#include <lamina/base/form.h>

enum {
    GAME_NAME_LENGTH = 31, /* bytes in any name in the field */
    GAME_TEAM_SEATS = GAME_MAX_CARS / GAME_MAX_TEAMS,
};

typedef struct game_impact_tuning {
    float bounce, friction;
} game_impact_tuning;

typedef struct game_weather_tuning {
    float soak, dry; /* seconds for the road to go from dry to soaked, and back */
} game_weather_tuning;

typedef struct game_cut_tuning {
    float allowance; /* metres that one trip over the grass may gain */
    float penalty;   /* seconds for each metre more */
} game_cut_tuning;

typedef struct game_race_tuning {
    float light;     /* seconds between two starting lights */
    float blue_flag; /* seconds behind at which a lapping car brings it out */
    float patience;  /* seconds after the winner, beyond two of its laps, until the race ends */
    float abandon;   /* seconds without progress by the leader until it ends with no winner */
} game_race_tuning;

typedef struct game_tuning {
    model_rules model;
    float verge;      /* metres beyond the edge at which a wheel feels all of what lies there */
    float slide_wear; /* added in a slide, as a multiple of the wear of hard driving */
    float wet_wear;   /* the share of the wear that is left on a soaked road */
    float box_length, box_width, box_speed; /* within which a crew catches its car */
    game_impact_tuning cars, barriers;
    game_weather_tuning weather;
    game_cut_tuning cuts;
    game_race_tuning race;
} game_tuning;

const lam_form *game_tuning_form(void);

/* Takes away all that would make the reference car better or worse on tarmac. */
void game_tuning_fit_trial(game_tuning *tuning);

typedef struct game_make {
    const char *name;
    float mass, power; /* kilograms; kilowatts at the wheels */
    float drag_area;   /* square metres, times the drag coefficient */
    float grip, traction, top_speed;
    float balance, appetite;
    float length, width;
} game_make;

typedef struct game_driver {
    const char *name, *mind;
    const char *make; /* the team's */
    uint32_t number;
} game_driver;

typedef struct game_team {
    const char *name, *make;
    const char *colour; /* "#RRGGBB" */
    const game_driver *drivers;
    uint32_t driver_count;
} game_team;

/* It has GAME_MAX_TEAMS teams of GAME_TEAM_SEATS drivers. The first driver's car is the player's.
 */
typedef struct game_field {
    const game_make *makes;
    const game_team *teams;
    uint32_t make_count, team_count;
} game_field;

const lam_form *game_field_form(void);

/* A document kind's `check`. */
void game_field_check(void *user, lam_draft *draft, void *document);

#endif
