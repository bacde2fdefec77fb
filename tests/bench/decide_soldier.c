#include "decide_soldier.h"

enum {
    TICKS_BETWEEN_CHANGES = 60
};

static const lam_field soldier_fields[] = {
    LAM_FIELD(soldier, health, LAM_FLOAT),    LAM_FIELD(soldier, ammo, LAM_FLOAT),
    LAM_FIELD(soldier, distance, LAM_FLOAT),  LAM_FIELD(soldier, grenade_near, LAM_BOOL),
    LAM_FIELD(soldier, enemy_seen, LAM_BOOL), LAM_FIELD(soldier, noise_heard, LAM_BOOL),
};
const lam_table soldier_table = LAM_TABLE(soldier, soldier_fields);

void soldier_live(soldier *self, lam_random *random) {
    switch (lam_random_below(random, soldier_table.field_count * TICKS_BETWEEN_CHANGES)) {
    case 0:
        self->health = lam_random_range(random, 0.15f, 1);
        break;
    case 1:
        self->ammo = (float)lam_random_below(random, 8);
        break;
    case 2:
        self->distance = lam_random_range(random, 0, 20);
        break;
    case 3:
        self->grenade_near = lam_random_chance(random, 0.05f);
        break;
    case 4:
        self->enemy_seen = lam_random_chance(random, 0.45f);
        break;
    case 5:
        self->noise_heard = lam_random_chance(random, 0.3f);
        break;
    default:
        break;
    }
}

/* As little as an action can do: it leaves its mark, and succeeds after `ticks` on average. */
static inline lam_result work(const lam_turn *turn, uint32_t action, uint32_t ticks) {
    soldier *self = turn->facts;
    self->calls = (self->calls + action) * 2654435761U;
    return self->calls < UINT32_MAX / ticks ? LAM_RESULT_SUCCEEDED : LAM_RESULT_RUNNING;
}

lam_result soldier_dodge(lam_turn *turn, const void *settings) {
    (void)settings;
    return work(turn, 1, 32);
}

lam_result soldier_flee(lam_turn *turn, const void *settings) {
    (void)settings;
    return work(turn, 2, 64);
}

lam_result soldier_heal(lam_turn *turn, const void *settings) {
    (void)settings;
    return work(turn, 3, 128);
}

lam_result soldier_reload(lam_turn *turn, const void *settings) {
    (void)settings;
    return work(turn, 4, 32);
}

lam_result soldier_stab(lam_turn *turn, const void *settings) {
    (void)settings;
    return work(turn, 5, 16);
}

lam_result soldier_aim(lam_turn *turn, const void *settings) {
    (void)settings;
    return work(turn, 6, 16);
}

lam_result soldier_throw(lam_turn *turn, const void *settings) {
    (void)settings;
    return work(turn, 7, 16);
}

lam_result soldier_fire(lam_turn *turn, const void *settings) {
    (void)settings;
    return work(turn, 8, 8);
}

lam_result soldier_approach(lam_turn *turn, const void *settings) {
    (void)settings;
    return work(turn, 9, 128);
}

lam_result soldier_look(lam_turn *turn, const void *settings) {
    (void)settings;
    return work(turn, 10, 64);
}

lam_result soldier_walk(lam_turn *turn, const void *settings) {
    (void)settings;
    return work(turn, 11, 128);
}

lam_result soldier_rest(lam_turn *turn, const void *settings) {
    (void)settings;
    return work(turn, 12, 64);
}
