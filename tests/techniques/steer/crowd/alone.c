/* A crowd with no world. */
#include "support/harness.h"
#include "support/heap.h"

#include <lamina/base/random.h>
#include <lamina/techniques/steer/crowd.h>

#include <string.h>

enum {
    MOST = 150
};

typedef struct people {
    lam_plane plane;
    lam_crowd_agent agents[MOST];
    lam_crowd_state states[MOST];
    uint32_t count;
} people;

static float gap_between(const people *all, const lam_crowd_body *one,
                         const lam_crowd_body *other) {
    return lam_plane_distance(&all->plane, one->position, other->position) - one->radius -
           other->radius;
}

static float least_gap(const people *all) {
    float least = INFINITY;
    for (uint32_t i = 0; i < all->count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            least = lam_min(least, gap_between(all, &all->agents[i].body, &all->agents[j].body));
        }
    }
    return least;
}

/* Of sizes up to forty times each other's, in a square of 24. */
static void scatter(people *all, lam_random *random) {
    while (all->count < MOST) {
        lam_crowd_agent *agent = &all->agents[all->count];
        *agent = (lam_crowd_agent){0};
        agent->body.position.x = lam_random_range(random, 0, 24);
        agent->body.position.y = lam_random_range(random, 0, 24);
        agent->body.radius = all->count < 3 ? 4 : lam_random_range(random, 0.1f, 0.7f);
        agent->speed = lam_random_range(random, 0.5f, 6);
        agent->priority = (float)lam_random_below(random, 3);
        bool is_clear = true;
        for (uint32_t i = 0; i < all->count; i++) {
            is_clear = is_clear && gap_between(all, &agent->body, &all->agents[i].body) > 0;
        }
        all->count += is_clear;
    }
}

/* Half rush to the middle, and the rest any way. */
static void run_riot(people *all, lam_random *random, float seconds, bool watched) {
    lam_crowd *crowd = lam_crowd_create(&(lam_crowd_def){all->plane}, NULL);
    for (int step = 0; step < 60; step++) {
        for (uint32_t i = 0; i < all->count; i++) {
            lam_crowd_agent *agent = &all->agents[i];
            const lam_vec2 inward = lam_vec2_subtract(lam_vec2_make(12, 12), agent->body.position);
            agent->wanted =
                i % 2 == 0
                    ? inward
                    : lam_vec2_scale(lam_vec2_from_angle(lam_random_range(random, 0, LAM_TAU)), 9);
        }
        CHECK_INT(lam_crowd_step(crowd, all->agents, all->states, all->count, NULL, seconds, NULL),
                  LAM_OK);
        CHECK(!watched || least_gap(all) > 0);
    }
    lam_crowd_destroy(crowd);
}

static void whatever_they_want_none_overlap_or_exceed_their_speed(void) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        lam_random random = lam_random_make(seed, 0);
        people all = {.plane.wrap = {seed % 2 == 0 ? 0 : 24, seed % 4 < 2 ? 0 : 24}};
        scatter(&all, &random);
        run_riot(&all, &random, lam_random_range(&random, 0.01f, 0.4f), true);
        for (uint32_t i = 0; i < all.count; i++) {
            CHECK_BETWEEN(lam_vec2_length(all.agents[i].body.velocity), 0,
                          1.0001f * all.agents[i].speed);
        }
    }
}

/* The value changes with any change to how crowds move. It must be the same with gcc and clang, and
 * with LAM_NO_VECTORS. */
static void the_bits_are_the_same_in_every_build(void) {
    lam_random random = lam_random_make(1, 0);
    people all = {.plane.wrap = {24, 0}};
    scatter(&all, &random);
    run_riot(&all, &random, 0.1f, false);
    uint32_t hash = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        uint32_t bits[2];
        memcpy(bits, &all.agents[i].body.position, sizeof bits);
        hash = (hash * 31 + bits[0]) * 31 + bits[1];
    }
    CHECK_INT(hash, 3497568302U);
}

enum {
    THRONG = 1300 /* several jobs' worth */
};

typedef struct throng {
    lam_crowd_agent agents[THRONG];
    lam_crowd_state states[THRONG];
    const lam_jobs *jobs;
    bool unlisted; /* each misleads the build about when it plans, and so must search for itself */
} throng;

static void add_throng(void *user, lam_crowd *crowd, uint32_t first, uint32_t end) {
    const throng *all = user;
    for (uint32_t i = first; i < end; i++) {
        lam_crowd_state shown = all->states[i];
        shown.until_plan = all->unlisted ? shown.until_plan <= 1 ? 2 : 0 : shown.until_plan;
        lam_crowd_add(crowd, &all->agents[i].body, &shown);
    }
}

static void run_backward(void *user, lam_job *task, void *context, uint32_t count) {
    (void)user;
    while (count > 0) {
        task(context, --count);
    }
}

/* Packed at one side and sparse at the other, with giants, gaps in the ids, hunters, gatherings and
 * some who change their speed. */
static void run_throng(throng *all, lam_plane plane, lam_vectors vectors) {
    const float seconds = 1.0f / 30;
    lam_crowd *crowd = lam_crowd_create(&(lam_crowd_def){plane, .vectors = vectors}, NULL);
    lam_random random = lam_random_make(5, 0);
    for (uint32_t i = 0; i < THRONG; i++) {
        const float x = lam_random_unit(&random);
        const lam_vec2 place = {80 * x * x, lam_random_range(&random, 0, 40)};
        const float radius = i % 97 == 0 ? 0 : i == 600 ? 3 : 0.4f;
        all->agents[i] = (lam_crowd_agent){{place, .radius = radius, .id = i + 1},
                                           2,
                                           .goal = {floorf(place.x / 8) * 8, 20},
                                           .reach = i % 3 == 0 ? 0.2f : 0,
                                           .target = i % 10 == 0 ? i + 2 : 0};
        all->states[i] = (lam_crowd_state){0};
    }
    for (uint32_t step = 0; step < 20; step++) {
        REQUIRE(lam_crowd_build(crowd, THRONG, add_throng, all, all->jobs, NULL) == LAM_OK);
        for (uint32_t i = 0; i < THRONG; i++) {
            lam_crowd_agent *agent = &all->agents[i];
            lam_crowd_body *body = &agent->body;
            lam_crowd_limits limits;
            agent->speed = (i + step) % 11 == 0 ? 20 : 2;
            agent->wanted = lam_plane_offset(&plane, body->position, agent->goal);
            const lam_vec2 liked =
                lam_crowd_steer(crowd, agent, NULL, seconds, &all->states[i], &limits);
            body->velocity = lam_crowd_limit(&limits, liked);
            body->position = lam_vec2_advance(body->position, body->velocity, seconds);
        }
    }
    lam_crowd_destroy(crowd);
}

static bool have_ended_alike(const throng *first, const throng *second) {
    bool alike = true;
    for (uint32_t i = 0; i < THRONG; i++) {
        const lam_vec2 one = first->agents[i].body.position;
        const lam_vec2 other = second->agents[i].body.position;
        alike = alike && one.x == other.x && one.y == other.y;
    }
    return alike;
}

static void lists_vectors_and_the_order_of_jobs_change_nothing(void) {
    static throng plain = {.unlisted = true};
    static throng quick;
    const lam_jobs backward = {run_backward, NULL, 2};
    for (uint32_t wraps = 0; wraps < 2; wraps++) {
        const lam_plane plane = {.wrap = {80 * (float)wraps, 40 * (float)wraps}};
        run_throng(&plain, plane, LAM_VECTORS_PLAIN);
        for (uint32_t wide = 0; wide < 2; wide++) {
            quick.jobs = wide == wraps ? &backward : NULL;
            run_throng(&quick, plane, wide ? LAM_VECTORS_WIDEST : LAM_VECTORS_PLAIN);
            CHECK(have_ended_alike(&plain, &quick));
        }
    }
}

static bool is_safe(const lam_crowd_limits *limits, lam_vec2 velocity, float tolerance) {
    bool safe = lam_vec2_length(velocity) <= limits->speed + tolerance;
    for (uint32_t i = 0; i < limits->count; i++) {
        safe = safe && velocity.x * limits->toward_x[i] + velocity.y * limits->toward_y[i] <=
                           limits->bound[i] + tolerance;
    }
    return safe;
}

static void a_limited_velocity_is_safe_and_no_safe_one_is_nearer(void) {
    lam_random random = lam_random_make(2, 0);
    for (int trial = 0; trial < 300; trial++) {
        lam_crowd_limits limits = {4 * (1 + lam_random_below(&random, 3)), 1};
        for (uint32_t i = 0; i < limits.count; i++) {
            const lam_vec2 toward =
                lam_vec2_from_angle((float)lam_random_below(&random, 24) * LAM_TAU / 24);
            limits.toward_x[i] = toward.x;
            limits.toward_y[i] = toward.y;
            limits.bound[i] = lam_max(lam_random_range(&random, -0.2f, 1.2f), 0);
        }
        const lam_vec2 wanted = lam_vec2_from_angle(lam_random_range(&random, 0, LAM_TAU));
        const lam_vec2 safe = lam_crowd_limit(&limits, wanted);
        float nearest = 1;
        for (int i = 0; i < 41 * 41; i++) {
            const int row = i / 41;
            const lam_vec2 other = {(float)(i % 41) / 20 - 1, (float)row / 20 - 1};
            nearest = is_safe(&limits, other, 0)
                          ? lam_min(nearest, lam_vec2_length(lam_vec2_subtract(other, wanted)))
                          : nearest;
        }
        CHECK(is_safe(&limits, safe, 1e-4f));
        CHECK_BETWEEN(lam_vec2_length(lam_vec2_subtract(safe, wanted)), 0, nearest + 1e-4f);
    }
}

static void one_alone_gets_just_what_it_wants_however_far_the_others_are(void) {
    lam_crowd *crowd = lam_crowd_create(NULL, NULL);
    people all = {.count = 3};
    const float places[] = {0, 3e6f, -9e14f};
    for (uint32_t i = 0; i < all.count; i++) {
        all.agents[i] = (lam_crowd_agent){{{places[i], 0}, {0, 1}, 0.5f}, 2, {0, 1}};
    }
    for (int step = 0; step < 20; step++) {
        CHECK_INT(lam_crowd_step(crowd, all.agents, all.states, all.count, NULL, 0.125f, NULL),
                  LAM_OK);
    }
    for (uint32_t i = 0; i < all.count; i++) {
        CHECK_NEAR(all.agents[i].body.position.y, 2.5, 1e-4);
    }
    lam_crowd_destroy(crowd);
}

static void those_who_wait_for_a_way_have_taken_nobody_s_goal(void) {
    lam_crowd *crowd = lam_crowd_create(NULL, NULL);
    lam_crowd_agent pair[] = {
        {{{0, 0}, .radius = 0.5f}, 1.5f, {1.5f, 0}, {50, 0}, 0.25f},
        {{{1.3f, 0}, .radius = 0.5f}, 1.5f, {0, 0}, {50, 0}, 0.25f},
    };
    lam_crowd_state states[2] = {0};
    for (int step = 0; step < 20; step++) {
        lam_crowd_step(crowd, pair, states, 2, NULL, 0.1f, NULL);
        CHECK_INT(states[0].role, LAM_CROWD_BOUND);
    }
    lam_crowd_destroy(crowd);
}

static void a_bad_number_is_named_and_nothing_moves(void) {
    lam_crowd *crowd = lam_crowd_create(NULL, NULL);
    people all = {.agents = {{{.radius = 1}, 1, {1, 0}}, {{{5, 0}, .radius = 1}, 1}}};
    lam_crowd_agent *second = &all.agents[1];
    const struct {
        float *number;
        float value;
        const char *text;
    } faults[] = {
        {&second->body.position.y, NAN, "position of agent 1"},
        {&second->body.radius, -1, "radius of agent 1"},
        {&second->speed, INFINITY, "speed of agent 1"},
        {&second->wanted.x, 1e20f, "wanted velocity of agent 1"},
        {&second->space, -1, "space of agent 1"},
        {&second->priority, 1e6f, "priority of agent 1"},
    };
    lam_error error;
    for (uint32_t i = 0; i < LAM_COUNT(faults); i++) {
        const float sound = *faults[i].number;
        *faults[i].number = faults[i].value;
        CHECK_INT(lam_crowd_step(crowd, all.agents, all.states, 2, NULL, 0.1f, &error),
                  LAM_INVALID);
        CHECK_CONTAINS(error.message, faults[i].text);
        *faults[i].number = sound;
    }
    CHECK_INT(lam_crowd_step(crowd, all.agents, all.states, 2, NULL, 0, &error), LAM_INVALID);
    CHECK_INT(lam_crowd_step(crowd, all.agents, NULL, 2, NULL, 0.1f, &error), LAM_INVALID);
    CHECK_INT(lam_crowd_step(NULL, all.agents, all.states, 2, NULL, 0.1f, &error), LAM_INVALID);
    CHECK_INT(lam_crowd_step(crowd, NULL, NULL, 0, NULL, 0.1f, &error), LAM_OK);
    CHECK(all.agents[0].body.position.x == 0);
    lam_crowd_destroy(crowd);
}

static void extreme_numbers_give_finite_velocities(void) {
    const float sizes[] = {0, 1e-30f, 1e-6f, 1, 1e6f, 9e14f};
    lam_random random = lam_random_make(3, 0);
    lam_crowd *crowd = lam_crowd_create(NULL, NULL);
    for (int trial = 0; trial < 500; trial++) {
        people all = {.count = 4};
        for (lam_crowd_agent *agent = all.agents; agent < all.agents + all.count; agent++) {
            float *numbers[] = {&agent->body.position.x, &agent->body.velocity.y,
                                &agent->body.radius,     &agent->speed,
                                &agent->wanted.x,        &agent->goal.y,
                                &agent->reach,           &agent->space,
                                &agent->horizon,         &agent->lag};
            for (uint32_t i = 0; i < LAM_COUNT(numbers); i++) {
                *numbers[i] = sizes[lam_random_below(&random, LAM_COUNT(sizes))];
            }
        }
        for (int step = 0; step < 8; step++) {
            lam_crowd_step(crowd, all.agents, all.states, all.count, NULL, 0.1f, NULL);
        }
        bool finite = true;
        for (uint32_t i = 0; i < all.count; i++) {
            finite = finite && lam_vec2_is_finite(all.agents[i].body.velocity) &&
                     !lam_table_find_non_finite(lam_crowd_state_table(), &all.states[i]);
        }
        REQUIRE(finite);
    }
    lam_crowd_destroy(crowd);
}

static void it_allocates_only_to_grow_and_survives_a_refusal(void) {
    test_heap heap = {.fail_at = 1};
    const lam_crowd_def def = {.allocator = test_heap_allocator(&heap)};
    lam_error error;
    CHECK(lam_crowd_create(&def, &error) == NULL && error.status == LAM_NO_MEMORY);
    lam_crowd *crowd = lam_crowd_create(&def, NULL);
    lam_random random = lam_random_make(4, 0);
    people all = {0};
    scatter(&all, &random);
    CHECK_INT(lam_crowd_step(crowd, all.agents, all.states, 10, NULL, 0.1f, NULL), LAM_OK);
    heap.exhausted = true;
    CHECK_INT(lam_crowd_step(crowd, all.agents, all.states, MOST, NULL, 0.1f, NULL), LAM_NO_MEMORY);
    CHECK_INT(lam_crowd_step(crowd, all.agents, all.states, 10, NULL, 0.1f, NULL), LAM_OK);
    lam_crowd_destroy(crowd);
    CHECK_INT(heap.bytes, 0);
}

int main(void) {
    const test_case cases[] = {
        TEST(whatever_they_want_none_overlap_or_exceed_their_speed),
        TEST(the_bits_are_the_same_in_every_build),
        TEST(lists_vectors_and_the_order_of_jobs_change_nothing),
        TEST(a_limited_velocity_is_safe_and_no_safe_one_is_nearer),
        TEST(one_alone_gets_just_what_it_wants_however_far_the_others_are),
        TEST(those_who_wait_for_a_way_have_taken_nobody_s_goal),
        TEST(a_bad_number_is_named_and_nothing_moves),
        TEST(extreme_numbers_give_finite_velocities),
        TEST(it_allocates_only_to_grow_and_survives_a_refusal),
    };
    return test_run(cases, LAM_COUNT(cases));
}
