#include "traveller.h"

#include <lamina/techniques/steer/flocking.h>
#include <lamina/techniques/steer/forces.h>

enum {
    MEMBERS = 10
};

typedef struct company {
    traveller members[MEMBERS];
    lam_steer_body seen[MEMBERS]; /* as they were before this step */
    lam_steer_body others[MEMBERS - 1];
} company;

/* On a spiral, with about `spacing` radii between centres. */
static company gather(uint32_t kind, float spacing) {
    company all;
    for (uint32_t i = 0; i < MEMBERS; i++) {
        traveller *one = &all.members[i];
        *one = traveller_make(kind);
        one->number = i;
        one->random = lam_random_make(kind, i);
        const lam_vec2 at =
            lam_vec2_scale(lam_vec2_from_angle(2.4f * (float)i), spacing * sqrtf((float)i));
        one->mover.position = traveller_place(one, at.x, at.y);
    }
    return all;
}

/* Call it for each member in turn. */
static lam_steerer look_round(company *all, uint32_t index) {
    for (uint32_t i = 0; i < MEMBERS && index == 0; i++) {
        all->seen[i] = traveller_body(&all->members[i]);
    }
    for (uint32_t i = 0; i + 1 < MEMBERS; i++) {
        all->others[i] = all->seen[i + (i >= index)];
    }
    return traveller_self(&all->members[index]);
}

typedef struct spread {
    float least, most; /* radii between centres */
} spread;

static spread measure(const company *all) {
    spread found = {INFINITY, 0};
    for (uint32_t i = 0; i < MEMBERS; i++) {
        for (uint32_t j = 0; j < i; j++) {
            const float apart =
                traveller_distance(&all->members[i], all->members[j].mover.position);
            found = (spread){lam_min(found.least, apart), lam_max(found.most, apart)};
        }
    }
    return found;
}

static void those_on_one_spot_separate_and_fall_still(void) {
    for (uint32_t kind = 0; kind < TRAVELLER_KINDS; kind++) {
        company all = gather(kind, 0);
        while (all.members[0].seconds < 10) {
            for (uint32_t i = 0; i < MEMBERS; i++) {
                const lam_steerer self = look_round(&all, i);
                const lam_vec2 wanted = lam_steer_separate(&self, all.others, MEMBERS - 1, 0);
                traveller_move(&all.members[i],
                               lam_steer_settle(&self, wanted, &all.members[i].moving));
            }
        }
        CHECK_BETWEEN(measure(&all).least, 3, 6);
        CHECK_BETWEEN(measure(&all).most, 8, 25);
        for (uint32_t i = 0; i < MEMBERS; i++) {
            CHECK_AT_REST(&all.members[i]);
        }
    }
}

static void wanderers_become_one_flock_that_flies_one_way_without_touching(void) {
    for (uint32_t kind = 0; kind < TRAVELLER_KINDS; kind++) {
        company all = gather(kind, 9);
        lam_wander wanders[MEMBERS];
        for (uint32_t i = 0; i < MEMBERS; i++) {
            wanders[i] = (lam_wander){lam_random_range(&all.members[i].random, -LAM_PI, LAM_PI)};
        }
        float nearest = INFINITY;
        lam_vec2 mean = {0};
        while (all.members[0].seconds < 14) {
            mean = (lam_vec2){0};
            for (uint32_t i = 0; i < MEMBERS; i++) {
                traveller *one = &all.members[i];
                const lam_steerer self = look_round(&all, i);
                const float speed = self.handling.speed;
                lam_vec2 wanted = lam_steer_wander(&wanders[i], &(lam_wander_def){0}, &one->random,
                                                   speed, one->step);
                wanted = lam_steer_flock(&self, wanted, all.others, MEMBERS - 1, NULL);
                lam_wander_heed(&wanders[i], wanted, speed, one->step);
                traveller_move(one, wanted);
                mean = lam_vec2_advance(mean, one->mover.velocity, 1 / (MEMBERS * speed));
            }
            nearest = all.members[0].seconds > 8 ? lam_min(nearest, measure(&all).least) : nearest;
        }
        CHECK_BETWEEN(lam_vec2_length(mean), 0.7, 1.001);
        CHECK_BETWEEN(nearest, 2, 5);
        CHECK_BETWEEN(measure(&all).most, 6, 25);
        for (uint32_t i = 0; i < MEMBERS; i++) {
            CHECK_SMOOTH(&all.members[i]);
        }
    }
}

static void a_flock_that_wants_nothing_draws_together_and_falls_still(void) {
    for (uint32_t kind = 0; kind < TRAVELLER_KINDS; kind++) {
        company all = gather(kind, 6);
        while (all.members[0].seconds < 20) {
            for (uint32_t i = 0; i < MEMBERS; i++) {
                const lam_steerer self = look_round(&all, i);
                const lam_vec2 wanted =
                    lam_steer_flock(&self, (lam_vec2){0}, all.others, MEMBERS - 1, NULL);
                traveller_move(&all.members[i],
                               lam_steer_settle(&self, wanted, &all.members[i].moving));
            }
        }
        CHECK_BETWEEN(measure(&all).least, 2, 6);
        CHECK_BETWEEN(measure(&all).most, 6, 20);
        for (uint32_t i = 0; i < MEMBERS; i++) {
            CHECK_AT_REST(&all.members[i]);
        }
    }
}

/* Whoever reaches the door is served, and is then out of the way. */
static void a_queue_reaches_a_door_one_at_a_time_without_touching(void) {
    for (uint32_t kind = 0; kind < TRAVELLER_KINDS; kind++) {
        company all = gather(kind, 4);
        const lam_vec2 door = traveller_place(all.members, 25, 0);
        uint32_t served = 0;
        float nearest = INFINITY;
        for (int step = 0; served < MEMBERS && (float)step * all.members[0].step < 60; step++) {
            for (uint32_t i = 0; i < MEMBERS; i++) {
                traveller *one = &all.members[i];
                const lam_steerer self = look_round(&all, i);
                if (traveller_where(one).y > 90) {
                    continue;
                }
                const lam_vec2 wanted =
                    lam_steer_arrive(&one->plane, &one->mover, door, 0, &self.handling);
                traveller_move(one,
                               lam_steer_queue(&self, wanted, door, all.others, MEMBERS - 1, 0));
                if (traveller_distance(one, door) < 0.5f) {
                    one->mover = (lam_mover){traveller_place(one, 9 * (float)served++, 100)};
                    CHECK_SMOOTH(one);
                }
            }
            nearest = lam_min(nearest, measure(&all).least);
        }
        CHECK_INT(served, MEMBERS);
        CHECK_BETWEEN(nearest, 2, 4);
    }
}

#define CHECK_VECTOR(actual, expected_x, expected_y)                                               \
    (CHECK_NEAR((actual).x, expected_x, 1e-4), CHECK_NEAR((actual).y, expected_y, 1e-4))

static void aligning_and_matching_give_the_others_velocity_within_its_own_speed(void) {
    const lam_plane torus = {.wrap = {100, 100}};
    const lam_steerer self = {&torus, {99, 0}, .radius = 1, .handling = {10, 40, 0.1f}};
    const lam_steer_body others[] = {{{1, 0}, {4, 0}}, {{99, 6}, {0, 4}}};
    CHECK_VECTOR(lam_steer_align(&self, others, 2, 0), 2, 2);
    CHECK_VECTOR(lam_steer_align(&self, others, 2, 8), 3, 1);
    CHECK_VECTOR(lam_steer_align(&self, others, 2, 1), 0, 0);
    CHECK_VECTOR(lam_steer_cohere(&self, NULL, 0, 0), 0, 0);
    CHECK_VECTOR(lam_steer_match(&self, (lam_vec2){30, 40}), 6, 8);
    CHECK_VECTOR(lam_steer_match_speed(&self, (lam_vec2){0, -9}, (lam_vec2){3, 4}), 0, -5);
}

static void a_sum_is_weighted_and_shortened_as_a_whole(void) {
    lam_force forces[] = {{{3, 0}, 2}, {{0, 8}}};
    CHECK_VECTOR(lam_forces_sum(forces, 2, 20), 6, 8);
    CHECK_VECTOR(lam_forces_sum(forces, 2, 5), 3, 4);
    CHECK_VECTOR(forces[0].part, 3, 0);
    CHECK_INT(lam_forces_leader(forces, 2, 2), 1);
    forces[0].part.x = 3.5f;
    CHECK_INT(lam_forces_leader(forces, 2, 0), 0);
}

static void priority_spends_the_budget_from_the_first_force_on(void) {
    lam_force forces[] = {{{0, 0}}, {{3, 0}, 2}, {{0, 8}}, {{-9, 0}}};
    CHECK_VECTOR(lam_forces_prioritize(forces, 4, 10), 6, 4);
    CHECK_VECTOR(forces[3].part, 0, 0);
    CHECK_VECTOR(lam_forces_prioritize(forces, 4, 5), 5, 0);
    CHECK_VECTOR(lam_forces_prioritize(forces, 4, 15), 5, 8);
}

static void dithering_picks_one_force_at_a_time_by_its_chance(void) {
    lam_random random = lam_random_make(8, 0);
    lam_force forces[] = {
        {{1, 0}, .chance = 0.2f}, {{0, 0}, .chance = 1}, {{0, 1}}, {{-1, 0}}, {{0}}};
    int picks[LAM_COUNT(forces)] = {0};
    for (int i = 0; i < 10000; i++) {
        CHECK_NEAR(lam_vec2_length(lam_forces_dither(forces, 5, 9, &random)), 1, 0);
        picks[lam_forces_leader(forces, 5, 5)]++;
    }
    CHECK_NEAR(picks[0], 2000, 150);
    CHECK_NEAR(picks[2], 4000, 150);
    CHECK_NEAR(picks[3], 4000, 150);
}

static void easing_goes_as_far_in_a_second_at_any_frame_rate(void) {
    for (int frames = 1; frames <= 256; frames *= 4) {
        lam_vec2 eased = {0};
        for (int i = 0; i < frames; i++) {
            eased = lam_steer_ease(eased, (lam_vec2){1, 0}, 0.5f, 1 / (float)frames);
        }
        CHECK_VECTOR(eased, 1 - exp(-2), 0);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(those_on_one_spot_separate_and_fall_still),
        TEST(wanderers_become_one_flock_that_flies_one_way_without_touching),
        TEST(a_flock_that_wants_nothing_draws_together_and_falls_still),
        TEST(a_queue_reaches_a_door_one_at_a_time_without_touching),
        TEST(aligning_and_matching_give_the_others_velocity_within_its_own_speed),
        TEST(a_sum_is_weighted_and_shortened_as_a_whole),
        TEST(priority_spends_the_budget_from_the_first_force_on),
        TEST(dithering_picks_one_force_at_a_time_by_its_chance),
        TEST(easing_goes_as_far_in_a_second_at_any_frame_rate),
    };
    return test_run(cases, LAM_COUNT(cases));
}
