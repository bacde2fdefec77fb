/* Handing out roles, against a search of every casting. */
#include <support/harness.h>

#include <lamina/base/random.h>
#include <lamina/techniques/decide/roles.h>

#include <float.h>
#include <string.h>

enum {
    ROLES = 3,
    CANDIDATES = 6,
    /* The needed places of each role, the rest of each, the pinned, the sum, the keepers. */
    MERITS = 2 * ROLES + 3,
};

typedef struct merit {
    float ranks[MERITS];
} merit;

/* False if it is not allowed. Scores are in quarters, so the sums are exact. */
static bool judge(const lam_casting *casting, const uint8_t *roles, merit *found) {
    uint32_t holders[ROLES] = {0};
    *found = (merit){0};
    for (uint32_t i = 0; i < casting->candidate_count; i++) {
        if (roles[i] == 0) {
            continue;
        }
        const uint32_t role = roles[i] - 1U;
        const float score = casting->scores[i * casting->role_count + role];
        const bool keeps = casting->candidates[i].role == roles[i];
        if (score == LAM_INELIGIBLE || ++holders[role] > casting->roles[role].most) {
            return false;
        }
        found->ranks[holders[role] <= casting->roles[role].least ? role : ROLES + role]++;
        found->ranks[MERITS - 3] += keeps && casting->candidates[i].pinned ? 1 : 0;
        found->ranks[MERITS - 2] += score + (keeps ? casting->stickiness : 0);
        found->ranks[MERITS - 1] += keeps ? 1 : 0;
    }
    return true;
}

static bool is_better(const merit *first, const merit *second) {
    uint32_t i = 0;
    while (i < MERITS && first->ranks[i] == second->ranks[i]) {
        i++;
    }
    return i < MERITS && first->ranks[i] > second->ranks[i];
}

static merit find_best(const lam_casting *casting) {
    uint8_t roles[CANDIDATES + 1] = {0};
    merit best = {0};
    while (roles[casting->candidate_count] == 0) {
        merit tried;
        best = judge(casting, roles, &tried) && is_better(&tried, &best) ? tried : best;
        for (uint32_t i = 0; ++roles[i] > casting->role_count; i++) {
            roles[i] = 0;
        }
    }
    return best;
}

static void no_casting_is_better_and_casting_again_changes_nothing(void) {
    lam_random random = lam_random_make(11, 0);
    for (uint32_t round = 0; round < 3000; round++) {
        lam_role_need needs[ROLES];
        lam_candidate before[CANDIDATES];
        lam_candidate after[CANDIDATES];
        float scores[CANDIDATES * ROLES];
        for (uint32_t i = 0; i < ROLES; i++) {
            needs[i].least = lam_random_below(&random, 3);
            needs[i].most = needs[i].least + lam_random_below(&random, 3);
        }
        for (uint32_t i = 0; i < CANDIDATES; i++) {
            before[i].role = (uint8_t)lam_random_below(&random, ROLES + 2);
            before[i].pinned = lam_random_below(&random, 4) == 0;
        }
        for (uint32_t i = 0; i < LAM_COUNT(scores); i++) {
            const uint32_t drawn = lam_random_below(&random, 16);
            scores[i] = drawn < 4 ? LAM_INELIGIBLE : (float)drawn / 4 - 2;
        }
        memcpy(after, before, sizeof after);
        const lam_casting given = {needs,  1 + round % ROLES,
                                   before, 1 + round / ROLES % CANDIDATES,
                                   scores, (float)lam_random_below(&random, 4) / 4};
        lam_casting cast = given;
        cast.candidates = after;
        REQUIRE(lam_roles_assign(&cast, NULL) == LAM_OK);
        uint8_t roles[CANDIDATES];
        for (uint32_t i = 0; i < CANDIDATES; i++) {
            roles[i] = after[i].role;
            after[i].pinned = false;
        }
        merit found;
        const merit best = find_best(&given);
        REQUIRE(judge(&given, roles, &found) && !is_better(&best, &found));

        lam_roles_assign(&cast, NULL);
        for (uint32_t i = 0; found.ranks[MERITS - 3] == 0 && i < cast.candidate_count; i++) {
            CHECK_INT(after[i].role, roles[i]);
        }
    }
}

static void the_largest_cast_is_filled_at_any_size_of_score(void) {
    static float scores[LAM_MAX_CANDIDATES][LAM_MAX_ROLES];
    const float sizes[] = {FLT_TRUE_MIN, 1, FLT_MAX};
    for (uint32_t size = 0; size < LAM_COUNT(sizes); size++) {
        lam_role_need needs[LAM_MAX_ROLES];
        lam_candidate candidates[LAM_MAX_CANDIDATES];
        for (uint32_t i = 0; i < LAM_MAX_CANDIDATES; i++) {
            /* Half of them are pinned to a role that they do not suit. */
            candidates[i] = (lam_candidate){(uint8_t)(1 + (i + 2) % LAM_MAX_ROLES), i % 2 == 0};
            for (uint32_t role = 0; role < LAM_MAX_ROLES; role++) {
                needs[role] = (lam_role_need){16, 16};
                scores[i][role] = i % LAM_MAX_ROLES == role ? sizes[size] : -sizes[size];
            }
        }
        const lam_casting casting = {
            needs,      LAM_MAX_ROLES, candidates, LAM_MAX_CANDIDATES, (const float *)scores,
            sizes[size]};
        CHECK_INT(lam_roles_assign(&casting, NULL), LAM_OK);
        CHECK_INT(lam_roles_short(&casting), 0);
        for (uint32_t i = 0; i < LAM_MAX_CANDIDATES; i++) {
            CHECK_INT(candidates[i].role, 1 + (i % 2 == 0 ? i + 2 : i) % LAM_MAX_ROLES);
        }
    }
}

static void a_bad_casting_is_refused_and_changes_nothing(void) {
    const lam_role_need needs[] = {{1, 1}, {1, 1}, {2, 1}};
    lam_candidate candidate = {2};
    const float scores[] = {9, 0, 0};
    const lam_casting bad[] = {
        {needs, 3, &candidate, 1, scores},
        {needs, 2, &candidate, 1, (const float[]){0, NAN}},
        {needs, 2, &candidate, 1, (const float[]){0, INFINITY}},
        {needs, 2, &candidate, 1, scores, -1},
        {needs, 2, &candidate, 1},
        {NULL, 2, &candidate, 1, scores},
        {needs, LAM_MAX_ROLES + 1, &candidate, 1, scores},
        {needs, 2, &candidate, LAM_MAX_CANDIDATES + 1, scores},
    };
    for (uint32_t i = 0; i < LAM_COUNT(bad); i++) {
        lam_error error = {0};
        CHECK(lam_roles_assign(&bad[i], &error) != LAM_OK && *error.message);
        CHECK_INT(candidate.role, 2);
    }
    CHECK_INT(lam_roles_assign(NULL, NULL), LAM_INVALID);
    CHECK_INT(lam_roles_short(NULL), 0);
    const lam_casting good = {needs, 2, &candidate, 1, scores};
    CHECK_INT(lam_roles_short(&good), 1);
    CHECK_INT(lam_roles_assign(&good, NULL), LAM_OK);
    CHECK_INT(lam_roles_short(&good), 2);
}

int main(void) {
    const test_case cases[] = {
        TEST(no_casting_is_better_and_casting_again_changes_nothing),
        TEST(the_largest_cast_is_filled_at_any_size_of_score),
        TEST(a_bad_casting_is_refused_and_changes_nothing),
    };
    return test_run(cases, LAM_COUNT(cases));
}
