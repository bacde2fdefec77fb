/* Handing out roles: who of a squad should do what, for the best total, without dithering. It needs
 * no world and allocates nothing.
 *
 *     const lam_role_need needs[] = {{1, 1}, {1, 3}};   // one leader, and one to three flankers
 *     lam_candidate squad[5] = {0};                     // kept from call to call
 *     float scores[5][2] = ...;                         // how well each suits each role
 *     lam_roles_assign(&(lam_casting){needs, 2, squad, 5, *scores, .stickiness = 0.25f}, &error);
 *
 * What counts, each before the next:
 *
 *   1. The `least` places of each role are filled, earlier roles first; then the rest, likewise.
 *   2. As many `pinned` candidates as can be keep their roles.
 *   3. The sum of the scores, with `stickiness` for each who keeps a role, is the greatest.
 *   4. As many as can be keep their roles.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_ROLES_H
#define LAMINA_TECHNIQUES_DECIDE_ROLES_H

#include <lamina/base/error.h>

#include <math.h>

enum {
    LAM_MAX_ROLES = 16,
    LAM_MAX_CANDIDATES = 256,
};

/* The score of a candidate who cannot have a role. */
#define LAM_INELIGIBLE (-INFINITY)

typedef struct lam_role_need {
    uint32_t least;
    uint32_t most;
} lam_role_need;

typedef struct lam_candidate {
    uint8_t role; /* from 1; 0, or one that is not there, is none */
    bool pinned;
} lam_candidate;

typedef struct lam_casting {
    const lam_role_need *roles;
    uint32_t role_count;
    lam_candidate *candidates;
    uint32_t candidate_count;
    /* For each candidate in turn, one for each role. They are compared to about eleven digits of
     * the largest. */
    const float *scores;
    float stickiness; /* by how much a change must be better, for each who gives up a role */
} lam_casting;

/* Gives each candidate one role at most. It refuses NaN, and then changes nothing. The time taken
 * grows with the places filled, times the candidates, times the roles. */
LAM_API lam_status lam_roles_assign(const lam_casting *casting, lam_error *error);

/* The first role, from 1, that has fewer holders than its `least`; or 0. */
LAM_API uint32_t lam_roles_short(const lam_casting *casting);

#endif
