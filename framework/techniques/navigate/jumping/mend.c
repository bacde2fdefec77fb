/* Which floors a place tries for, and the keeping of its attempts. */
#include "jump_graph.h"

#include <string.h>

enum {
    STEPS_A_LOOK = 2, /* about what it costs to see that an attempt need not be made again */
};

uint32_t lami_jump_attempt_new(lam_jumps *jumps) {
    uint32_t number = jumps->spare;
    if (number) {
        jumps->spare = jumps->attempts[number].next;
    } else if (lam_reserve(&jumps->def.allocator, &jumps->attempts, &jumps->attempt_capacity,
                           (size_t)jumps->attempt_count + 1, sizeof(jump_attempt))) {
        number = jumps->attempt_count++;
    } else {
        return 0;
    }
    jumps->attempts[number] = (jump_attempt){.to = JUMP_NO_SITE};
    return number;
}

static bool precedes(const jump_attempt *first, const jump_attempt *second) {
    if (first->from != second->from) {
        return first->from < second->from;
    }
    return first->stone != second->stone ? first->stone + 1 < second->stone + 1
                                         : first->target < second->target;
}

/* The links into a place are kept in order too, so that no search depends on that of the work. */
void lami_jump_attempt_link(lam_jumps *jumps, uint32_t number) {
    jump_attempt *attempt = &jumps->attempts[number];
    if (attempt->to == JUMP_NO_SITE) {
        return;
    }
    uint32_t *slot = &jumps->places[attempt->to].first_into;
    while (*slot && precedes(&jumps->attempts[*slot], attempt)) {
        slot = &jumps->attempts[*slot].next_into;
    }
    attempt->next_into = *slot;
    *slot = number;
    jumps->link_count++;
}

static void unlink_attempt(lam_jumps *jumps, uint32_t number) {
    const jump_attempt *attempt = &jumps->attempts[number];
    if (attempt->to == JUMP_NO_SITE) {
        return;
    }
    uint32_t *slot = &jumps->places[attempt->to].first_into;
    while (*slot != number) {
        slot = &jumps->attempts[*slot].next_into;
    }
    *slot = attempt->next_into;
    jumps->link_count--;
}

static void drop_attempt(lam_jumps *jumps, uint32_t *slot) {
    const uint32_t number = *slot;
    unlink_attempt(jumps, number);
    *slot = jumps->attempts[number].next;
    jumps->attempts[number].next = jumps->spare;
    jumps->spare = number;
}

void lami_jump_drop_attempts(lam_jumps *jumps, uint32_t site) {
    while (jumps->places[site].first) {
        drop_attempt(jumps, &jumps->places[site].first);
    }
}

/* ---- One place ---- */

/* A pass over a place's attempts, in their order. */
typedef struct jump_review {
    lam_jumps *jumps;
    uint32_t site;
    uint32_t last;   /* the attempt that it has got to, or 0 */
    uint32_t floors; /* that it has looked at */
    bool opened, failed;
    jump_workshop shop;
} jump_review;

static uint32_t *next_slot(const jump_review *review) {
    lam_jumps *jumps = review->jumps;
    return review->last ? &jumps->attempts[review->last].next : &jumps->places[review->site].first;
}

static uint64_t digest_of(const jump_aim *aim) {
    uint32_t words[sizeof(jump_aim) / sizeof(uint32_t)];
    memcpy(words, aim, sizeof words);
    return lam_table_hash(lam_type_table(LAM_UINT32), words, LAM_COUNT(words), 0) | 1;
}

static void make_attempt(jump_review *review, const jump_aim *aim, uint32_t number) {
    lam_jumps *jumps = review->jumps;
    jump_trial start;
    if (!review->opened &&
        lami_jump_trial_stand(&start, jumps, jumps->def.map, lami_jump_cell_of(jumps, aim->from))) {
        start.steps = &jumps->steps;
        lami_jump_workshop_open(&review->shop, &start);
        review->opened = true;
    }
    /* It fails to stand only if the map has changed without a word. */
    if (review->opened) {
        unlink_attempt(jumps, number);
        lami_jump_attempt(&review->shop, aim, &jumps->attempts[number]);
        lami_jump_attempt_link(jumps, number);
    }
}

static void consider(jump_review *review, uint32_t target, uint32_t stone) {
    lam_jumps *jumps = review->jumps;
    jump_aim aim;
    review->floors++;
    if (review->failed || !lami_jump_aim(jumps, review->site, target, stone, &aim)) {
        return;
    }
    const jump_attempt key = {review->site, target, stone, JUMP_NO_SITE};
    while (*next_slot(review) && precedes(&jumps->attempts[*next_slot(review)], &key)) {
        drop_attempt(jumps, next_slot(review));
    }
    uint32_t number = *next_slot(review);
    if (!number || precedes(&key, &jumps->attempts[number])) {
        const uint32_t next = number;
        number = lami_jump_attempt_new(jumps);
        if (!number) {
            review->failed = true;
            return;
        }
        jumps->attempts[number] = key;
        jumps->attempts[number].next = next;
        *next_slot(review) = number;
    }
    const uint64_t digest = digest_of(&aim);
    if (jumps->attempts[number].digest != digest) {
        make_attempt(review, &aim, number);
        jumps->attempts[number].digest = digest;
    }
    review->last = number;
}

/* Considers each floor that begins in these columns, by its place that is nearest to the start. */
static void consider_floors(jump_review *review, int32_t left, int32_t right, uint32_t stone) {
    const lam_jumps *jumps = review->jumps;
    const int32_t home = jump_column_of(jumps, review->site);
    for (int32_t column = jump_most(left, 0); column <= right && column < jumps->length; column++) {
        const uint32_t top = jump_site(jumps, column, 0);
        for (uint32_t site = top; site < top + (uint32_t)jumps->depth; site++) {
            if (jumps->places[site].exists && site != review->site &&
                (column == home ||
                 jump_joined(jumps, site, column < home ? 1 : -1) == JUMP_NO_SITE)) {
                consider(review, site, stone);
            }
        }
    }
}

/* The first column beyond a place that has a floor within a jump's height of it. */
static int32_t far_bank(const lam_jumps *jumps, uint32_t site, int32_t way) {
    const int32_t height = jump_floor(jumps->build.arcs[jumps->build.arc_count - 1].height);
    const int32_t level = jump_row_of(jumps, site);
    const int32_t last = jump_column_of(jumps, site) + way * jumps->window;
    for (int32_t column = jump_column_of(jumps, site) + way; column != last; column += way) {
        for (int32_t row = level - height; row <= level + height; row++) {
            if (jump_is_place(jumps, jump_site(jumps, column, row))) {
                return column;
            }
        }
    }
    return last;
}

/* From an edge, a floor that is too short for a run-up may be crossed at speed. That is tried
 * only where a wide gap follows. */
static void consider_stone(jump_review *review, uint32_t stone) {
    const lam_jumps *jumps = review->jumps;
    const int32_t apart = jump_column_of(jumps, stone) - jump_column_of(jumps, review->site);
    const int32_t way = apart < 0 ? -1 : 1;
    const int32_t most = jump_least(jump_floor(jumps->build.run_up / 2), jumps->length);
    const uint32_t end = lami_jump_floor_end(jumps, stone, way, most);
    const int32_t beyond = jump_column_of(jumps, end);
    if (apart == 0 || jump_side_of(jumps, review->site, way) != JUMP_EDGE ||
        jump_side_of(jumps, end, way) != JUMP_EDGE ||
        (beyond - jump_column_of(jumps, stone)) * way >= most) {
        return;
    }
    const int32_t near = beyond + way * (jump_floor(jumps->build.length / 2) + 1);
    const int32_t far = far_bank(jumps, end, way);
    consider_floors(review, way < 0 ? far : near, way < 0 ? near : far, stone);
}

/* Adds its work to `spent`. */
static bool mend_place(lam_jumps *jumps, uint32_t site, uint64_t *spent) {
    const uint64_t steps = jumps->steps;
    jump_review review;
    review.jumps = jumps;
    review.site = site;
    review.last = review.floors = 0;
    review.opened = review.failed = false;
    const int32_t column = jump_column_of(jumps, site);
    consider_floors(&review, column - jump_outlook(jumps, site, -1),
                    column + jump_outlook(jumps, site, 1), JUMP_NO_SITE);

    const uint32_t last_direct = review.last;
    for (uint32_t number = 0; number != last_direct && jumps->build.arc_count > 0;) {
        number = number ? jumps->attempts[number].next : jumps->places[site].first;
        if (jumps->attempts[number].to != JUMP_NO_SITE) {
            consider_stone(&review, jumps->attempts[number].target);
        }
    }
    while (!review.failed && *next_slot(&review)) {
        drop_attempt(jumps, next_slot(&review));
    }
    lami_jump_set_stale(jumps, site, review.failed);
    jumps->revision++;
    *spent += jumps->steps - steps + (uint64_t)review.floors * STEPS_A_LOOK;
    return !review.failed;
}

lam_status lam_jumps_mend(lam_jumps *jumps, const lam_jump_work *work, lam_error *error) {
    const lam_jump_work given = work ? *work : (lam_jump_work){0};
    const uint64_t steps = jumps->steps;
    lami_jump_survey(jumps);
    /* The survey takes at most half, so that a map which never rests gets its jumps too. */
    uint64_t spent =
        jumps->steps - steps < given.budget / 2 ? jumps->steps - steps : given.budget / 2;
    const int32_t near =
        jump_least(jump_most(lami_jump_frame_cell(jumps, given.near).column, 0), jumps->length - 1);
    const int32_t range =
        given.range && given.range < (uint32_t)jumps->length ? (int32_t)given.range : jumps->length;
    for (int32_t turn = 0; turn <= 2 * range && jumps->stale_count > 0; turn++) {
        const int32_t column = near + (turn % 2 ? (turn + 1) / 2 : -turn / 2);
        if (column < 0 || column >= jumps->length) {
            continue;
        }
        for (uint32_t site = jump_site(jumps, column, 0); jumps->columns[column].stale; site++) {
            if (given.budget > 0 && spent >= given.budget) {
                return LAM_OK;
            }
            if (jumps->places[site].stale && !mend_place(jumps, site, &spent)) {
                return lam_error_set(error, LAM_NO_MEMORY,
                                     "out of memory for a jump graph's links");
            }
        }
    }
    return LAM_OK;
}
