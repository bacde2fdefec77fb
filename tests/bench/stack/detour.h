/* DetourCrowd in the town's streets, with the same people on the same kind of errands. */
#ifndef TESTS_BENCH_STACK_DETOUR_H
#define TESTS_BENCH_STACK_DETOUR_H

#include <lamina/base/maths.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct detour_town_def {
    int32_t side, block, street; /* in cells of one metre; the side is whole blocks */
    const lam_vec2 *starts;
    uint32_t count;
    float radius, speed, acceleration;
    lam_vec2 (*errand)(void *user, lam_vec2 from);
    void *user;
} detour_town_def;

typedef struct detour_town detour_town;

/* NULL, having said why, on failure. */
detour_town *detour_town_create(const detour_town_def *def);
void detour_town_destroy(detour_town *town);

/* dtCrowd::update(), and nothing else. */
void detour_town_step(detour_town *town, float seconds);

/* Gives a new errand to each who has arrived, and returns how many had. */
uint32_t detour_town_send(detour_town *town);

#ifdef __cplusplus
}
#endif

#endif
