/* Presses a character's buttons to take it along a jump graph. It plays each jump through from the
 * character's real state before it sets out on it, and again whenever the character is not where
 * that said, so it needs no exact start and makes the best of a knock.
 *
 *     lam_jump_pilot pilot = {0};
 *     while (playing) {
 *         const lam_jump_wish wish = {LAM_JUMP_ARRIVE, flag};
 *         const lam_jump_move move = lam_jump_pilot_steer(&pilot, search, &wish, &frog, &error);
 *         step(NULL, &level, &frog, move.buttons);
 *     }
 */
#ifndef LAMINA_TECHNIQUES_NAVIGATE_JUMP_PILOT_H
#define LAMINA_TECHNIQUES_NAVIGATE_JUMP_PILOT_H

#include <lamina/techniques/navigate/jumps.h>

enum {
    LAM_JUMP_SHUNNED = 4, /* links that have failed it, which it keeps off at once */
};

typedef enum lam_jump_wish_kind {
    LAM_JUMP_STAY,   /* land somewhere safe, and stop */
    LAM_JUMP_ARRIVE, /* come to rest at the position; or hop up to it, if it is still */
    LAM_JUMP_CHARGE, /* run into it, and hop up at it */
    LAM_JUMP_FLEE,
    LAM_JUMP_ROAM, /* from one place to another, which `luck` picks */
} lam_jump_wish_kind;

typedef struct lam_jump_wish {
    lam_jump_wish_kind kind;
    lam_vec2 position;
    lam_vec2 velocity; /* of that, in a tick */
    float distance;    /* near enough, or when fleeing far enough; as near or as far as it can */
    float pace;        /* a share of its top speed, between jumps; 1 */
    uint32_t luck;     /* a random number */
} lam_jump_wish;

typedef enum lam_jump_standing {
    LAM_JUMP_GOING,
    LAM_JUMP_THERE,
    LAM_JUMP_WAITING,     /* for the graph to be mended */
    LAM_JUMP_UNREACHABLE, /* it has come as near as it can; when fleeing, it is cornered */
} lam_jump_standing;

typedef struct lam_jump_move {
    uint32_t buttons;
    lam_jump_standing standing;
    float distance; /* from the position, but for the height at which it stands anyway */
    bool leaping;   /* in a jump or a drop, or in its run-up */
    bool hindered;  /* the last buttons should have moved it, and did not */
    bool needs_mending;
    lam_jump_cell mend; /* near here */
} lam_jump_move;

/* Zero it to begin, and for a new level. The members are its own. */
typedef struct lam_jump_pilot {
    lam_jump_recipe recipe;
    lam_jump_progress progress;
    uint32_t landing; /* these and those below are one more than a place's number, or 0 */
    uint32_t here, goal, end;
    uint32_t from, target, stone; /* of the next jump or drop */
    uint32_t onward;              /* where it goes on foot after that */
    uint32_t stale;
    uint32_t shunned[2 * LAM_JUMP_SHUNNED];
    uint32_t revision;
    lam_vec2 was, expected;
    uint16_t route_age, goal_age, shun_age;
    uint8_t pause, failures, route, kind;
} lam_jump_pilot;

LAM_API const lam_table *lam_jump_pilot_table(void);

/* The buttons for one tick, given the character's state. The search is scratch, and many pilots may
 * take turns with one. For a bad wish or a lack of memory it sets `error`, and is waiting. */
LAM_API lam_jump_move lam_jump_pilot_steer(lam_jump_pilot *pilot, lam_jump_search *search,
                                           const lam_jump_wish *wish, const void *state,
                                           lam_error *error);

/* Draws where it is going, and the curve of the jump that it is making or will make next. */
LAM_API void lam_jump_pilot_draw(const lam_jump_pilot *pilot, const lam_jumps *jumps,
                                 const void *state, const lam_draw *draw);

#endif
