#include "tuning.h"

#include <string.h>

#define NUMBER(member) LAM_FIELD(game_tuning, member, LAM_FLOAT)
#define COUNT(member) LAM_FIELD(game_tuning, member, LAM_UINT32)
#define SWITCH(member) LAM_FIELD(game_tuning, member, LAM_BOOL)

/* The key, its default, its least and greatest values, and its meaning. */
static const game_setting settings[] = {
    {SWITCH(assist), 0, 0, 1, "lets the evade reflex briefly override the human"},
    {COUNT(lives), 3, 1, 99, "ships at the start"},
    {COUNT(extra_life), 10000, 100, 1000000, "points for each extra ship"},
    {NUMBER(respawn), 1.5, 0.1, 10, "seconds from a death to the next ship"},
    {NUMBER(invulnerable), 3, 0, 60, "seconds for which a new ship is safe"},
    {NUMBER(hyperspace), 3, 0.1, 60, "seconds between jumps"},

    {NUMBER(ship.radius), 15, 4, 40, "the ship's radius"},
    {NUMBER(ship.thrust), 480, 0, 3000, "acceleration either way"},
    {NUMBER(ship.drag), 80, 0, 1000, "constant deceleration"},
    {NUMBER(ship.speed), 300, 10, 900, "top speed"},
    {NUMBER(ship.turn), 230, 10, 1080, "degrees a second"},

    {NUMBER(gun.rate), 7.5, 0.5, 30, "shots a second"},
    {NUMBER(gun.speed), 800, 100, 2000, "a shot's speed"},
    {NUMBER(gun.life), 0.8, 0.1, 3, "seconds for which a shot flies"},
    {COUNT(gun.shots), 8, 1, 16, "shots in flight without a power-up"},

    {COUNT(wave.first), 4, 1, 20, "rocks in the first wave; each wave has one more"},
    {COUNT(wave.most), 12, 1, 20, "rocks in the largest wave"},
    {NUMBER(wave.pause), 2.5, 0.1, 30, "seconds between waves"},

    {NUMBER(rock.slowest), 25, 0, 200, "the least speed of a new rock"},
    {NUMBER(rock.fastest), 65, 0, 200, "the greatest speed of a new rock in the first wave"},
    {NUMBER(rock.speedup), 6, 0, 20, "what each of the next ten waves adds to that"},
    {COUNT(rock.points), 10, 0, 1000, "points for the largest rock; the smallest gives four times"},

    {NUMBER(power.soonest), 4, 1, 600, "the fewest seconds between power-ups"},
    {NUMBER(power.latest), 10, 1, 600, "the most seconds between power-ups"},
    {NUMBER(power.stay), 9, 1, 30, "seconds for which a power-up drifts"},
    {NUMBER(power.lasts), 8, 1, 600, "seconds for which it improves the gun"},
    {NUMBER(power.radius), 14, 4, 40, "its radius"},
    {NUMBER(power.speed), 30, 0, 200, "its speed"},
    {COUNT(power.points), 100, 0, 10000, "points for collecting one"},
    {NUMBER(power.rapid), 2, 1, 3, "how many times as fast the rapid gun fires"},
    {NUMBER(power.spread), 9, 1, 90, "degrees between the spread gun's three barrels"},
    {COUNT(power.pierce), 4, 2, 20, "things that one piercing shot can destroy"},

    {NUMBER(saucer.soonest), 7, 0.1, 3600, "the fewest seconds between saucers"},
    {NUMBER(saucer.latest), 13, 0.1, 3600, "the most seconds between saucers"},
    {NUMBER(saucer.stay), 30, 1, 3600, "seconds before a saucer leaves"},
    {NUMBER(saucer.shot_speed), 270, 50, 1000, "the speed of a saucer's shot"},
    {NUMBER(saucer.shot_life), 1.8, 0.1, 3, "seconds for which it flies"},

    {NUMBER(dancer.radius), 22, 4, 40, "the radius of the saucer that flies patterns"},
    {NUMBER(dancer.speed), 130, 10, 600, "its top speed"},
    {NUMBER(dancer.acceleration), 420, 10, 3000, "its acceleration"},
    {NUMBER(dancer.reload), 1.5, 0.3, 60, "seconds between its shots"},
    {COUNT(dancer.hits), 2, 1, 99, "hits that destroy it"},
    {COUNT(dancer.points), 300, 0, 100000, "points for it"},

    {NUMBER(hunter.radius), 17, 4, 40, "the radius of the saucer that hunts"},
    {NUMBER(hunter.speed), 140, 10, 600, "its top speed"},
    {NUMBER(hunter.acceleration), 260, 10, 3000, "its acceleration"},
    {NUMBER(hunter.reload), 1.3, 0.3, 60, "seconds between its shots"},
    {COUNT(hunter.hits), 3, 1, 99, "hits that destroy it"},
    {COUNT(hunter.points), 600, 0, 100000, "points for it"},

    {NUMBER(lurker.radius), 16, 4, 40, "the radius of the saucer that hides"},
    {NUMBER(lurker.speed), 190, 10, 600, "its top speed"},
    {NUMBER(lurker.acceleration), 600, 10, 3000, "its acceleration"},
    {NUMBER(lurker.reload), 1.1, 0.3, 60, "seconds between its shots"},
    {COUNT(lurker.hits), 2, 1, 99, "hits that destroy it"},
    {COUNT(lurker.points), 1000, 0, 100000, "points for it"},

    {NUMBER(planet.radius), 68, 0, 120, "the planet's radius; below 1 there is none"},
};

_Static_assert(LAM_COUNT(settings) == GAME_SETTINGS, "each value of game_tuning needs a setting");

const game_setting *game_settings(void) {
    return settings;
}

game_tuning game_tuning_defaults(void) {
    game_tuning tuning = {0};
    for (uint32_t i = 0; i < LAM_COUNT(settings); i++) {
        const game_setting *setting = &settings[i];
        void *member = (char *)&tuning + setting->field.offset;
        if (setting->field.type == LAM_FLOAT) {
            *(float *)member = (float)setting->usual;
        } else if (setting->field.type == LAM_UINT32) {
            *(uint32_t *)member = (uint32_t)setting->usual;
        } else {
            *(bool *)member = setting->usual != 0;
        }
    }
    return tuning;
}

bool game_tuning_is_usual(const game_tuning *tuning) {
    game_tuning usual = game_tuning_defaults();
    usual.assist = tuning->assist;
    for (uint32_t i = 0; i < LAM_COUNT(settings); i++) {
        const lam_field *field = &settings[i].field;
        if (memcmp((const char *)tuning + field->offset, (const char *)&usual + field->offset,
                   field->size) != 0) {
            return false;
        }
    }
    return true;
}
