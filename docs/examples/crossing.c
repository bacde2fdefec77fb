/* A frog crosses four lanes of traffic. The game's rules are one function, and the look-ahead finds
 * when to hop, when to wait and when to step aside.
 */
#include <lamina/techniques/navigate/lookahead.h>

#include <stdio.h>

enum {
    WIDTH = 12,
    LANES = 4
};
enum {
    WAIT,
    FORWARD,
    BACK,
    LEFT,
    RIGHT,
    CONTROLS
};

typedef struct frog {
    int column, lane; /* lane 0 is this kerb, and LANES + 1 the other */
} frog;

/* Cars are three cells long, with three between them. Odd lanes go right. */
static bool is_hit(frog me, uint32_t tick) {
    const int travel = (int)(tick / (uint32_t)(2 + me.lane % 3) % WIDTH);
    const int place = me.column + me.lane + (me.lane % 2 ? WIDTH - travel : travel);
    return me.lane >= 1 && me.lane <= LANES && place % 6 < 3;
}

static lam_lookahead_outcome hop(void *now, void *state, uint32_t controls, uint32_t time,
                                 float *cost) {
    frog *me = state;
    me->lane += (controls == FORWARD) - (controls == BACK);
    me->column += (controls == RIGHT) - (controls == LEFT);
    *cost = controls == WAIT ? 1 : 1.25f;
    if (me->lane < 0 || me->column < 0 || me->column >= WIDTH ||
        is_hit(*me, *(uint32_t *)now + time + 1)) {
        return LAM_LOOKAHEAD_FAILS;
    }
    return me->lane > LANES ? LAM_LOOKAHEAD_ARRIVES : LAM_LOOKAHEAD_GOES_ON;
}

static uint32_t hops(void *now, const void *state, uint32_t time, lam_lookahead_move *moves) {
    (void)now, (void)state, (void)time;
    for (uint32_t controls = 0; controls < CONTROLS; controls++) {
        moves[controls] = (lam_lookahead_move){controls, .steps = 1};
    }
    return CONTROLS;
}

static float to_go(void *now, const void *state, uint32_t time) {
    (void)now, (void)time;
    return (float)(LANES + 1 - ((const frog *)state)->lane);
}

static uint64_t cell(void *now, const void *state, uint32_t time) {
    const frog *me = state;
    (void)now;
    return (uint64_t)time << 32 | (uint32_t)(me->lane * WIDTH + me->column);
}

static bool sit(void *now, const void *state, uint32_t *controls) {
    (void)now, (void)state;
    *controls = WAIT;
    return true;
}

int main(void) {
    lam_error error;
    lam_lookahead *search = lam_lookahead_create(&(lam_lookahead_def){sizeof(frog)}, &error);
    if (!search) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    frog me = {WIDTH / 2, 0};
    lam_lookahead_plan plan = {0};
    lam_lookahead_outcome outcome = LAM_LOOKAHEAD_GOES_ON;
    for (uint32_t now = 0; outcome == LAM_LOOKAHEAD_GOES_ON && now < 100; now++) {
        const lam_lookahead_problem problem = {&me, &now, hop, hops, to_go, cell, sit};
        const uint32_t controls = lam_lookahead_tick(search, &problem, NULL, &plan);
        outcome = hop(&now, &me, controls, 0, &(float){0});
        printf("tick %u: lane %d, column %d\n", (unsigned)now, me.lane, me.column);
    }
    lam_lookahead_destroy(search);
    return outcome == LAM_LOOKAHEAD_ARRIVES ? 0 : 1;
}
