/* A soldier's facts and actions. The actions are compiled apart, so that the tree and the plain C
 * call the very same code. */
#ifndef TESTS_BENCH_DECIDE_SOLDIER_H
#define TESTS_BENCH_DECIDE_SOLDIER_H

#include <lamina/techniques/decide/task.h>

typedef struct soldier {
    float health;
    float ammo;
    float distance;
    bool grenade_near;
    bool enemy_seen;
    bool noise_heard;
    uint32_t calls; /* a hash of every action run so far, in order */
} soldier;

extern const lam_table soldier_table;

/* Changes one of the facts about once a second. */
void soldier_live(soldier *self, lam_random *random);

lam_task_call soldier_dodge, soldier_flee, soldier_heal, soldier_reload, soldier_stab, soldier_aim,
    soldier_throw, soldier_fire, soldier_approach, soldier_look, soldier_walk, soldier_rest;

#endif
