/* The numbers that tune the arcade rules. `--set KEY=VALUE` changes one; the gauntlet ignores all.
 * data/tuning.c gives each its default, range and meaning.
 */
#ifndef ASTEROIDS_DATA_TUNING_H
#define ASTEROIDS_DATA_TUNING_H

#include <lamina/base/field.h>

typedef struct game_saucer_tuning {
    float radius, speed, acceleration, reload;
    uint32_t hits, points;
} game_saucer_tuning;

typedef struct game_tuning {
    bool assist;
    uint32_t lives, extra_life;
    float respawn, invulnerable, hyperspace;
    struct {
        float radius, thrust, drag, speed, turn;
    } ship;
    struct {
        float rate, speed, life;
        uint32_t shots;
    } gun;
    struct {
        uint32_t first, most;
        float pause;
    } wave;
    struct {
        float slowest, fastest, speedup;
        uint32_t points;
    } rock;
    struct {
        float soonest, latest, stay, lasts, radius, speed, rapid, spread;
        uint32_t pierce, points;
    } power;
    struct {
        float soonest, latest, stay, shot_speed, shot_life;
    } saucer;
    game_saucer_tuning dancer, hunter, lurker;
    struct {
        float radius;
    } planet;
} game_tuning;

typedef struct game_setting {
    lam_field field; /* of game_tuning; its name is the key */
    double usual, least, most;
    const char *help;
} game_setting;

enum {
    /* One for each value, all of which take the room of a float. */
    GAME_SETTINGS = sizeof(game_tuning) / sizeof(float)
};

const game_setting *game_settings(void);
game_tuning game_tuning_defaults(void);

/* Whether every value has its default, apart from the assist, which a key switches too. */
bool game_tuning_is_usual(const game_tuning *tuning);

#endif
