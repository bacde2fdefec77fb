/* A small game gets a jump graph, and a pilot takes its frog to a fly. There is no world. */
#include <lamina/techniques/navigate/jump_pilot.h>

#include <math.h>
#include <stdio.h>

/* ---- The game ---- */

enum {
    COLUMNS = 20,
    ROWS = 7,
};

enum {
    LEFT = 1,
    RIGHT = 2,
    HOP = 4,
};

typedef struct pond {
    char rows[ROWS][COLUMNS + 1]; /* '=' is a leaf, which is solid from above */
} pond;

typedef struct frog {
    lam_vec2 at, velocity; /* in cells and ticks, with y down */
    bool sits;
} frog;

static const float HALF = 0.25f;

/* No pond is one endless leaf, on which the library measures the frog. */
static bool is_leaf(const pond *map, float x, int row) {
    return !map ? row == 1
                : x >= 0 && x < COLUMNS && row >= 0 && row < ROWS && map->rows[row][(int)x] == '=';
}

static void step(const void *user, const void *map, void *state, uint32_t buttons) {
    (void)user;
    frog *body = state;
    const float wanted = buttons & RIGHT ? 0.14f : buttons & LEFT ? -0.14f : 0;
    body->velocity.x += lam_clamp(wanted - body->velocity.x, -0.03f, 0.03f);
    body->velocity.y = body->sits && buttons & HOP ? -0.36f : body->velocity.y + 0.025f;
    const float line = ceilf(body->at.y + HALF);
    body->at = lam_vec2_add(body->at, body->velocity);
    body->sits =
        body->at.y + HALF >= line && body->velocity.y > 0 &&
        (is_leaf(map, body->at.x - HALF, (int)line) || is_leaf(map, body->at.x + HALF, (int)line));
    if (body->sits) {
        body->at.y = line - HALF;
        body->velocity.y = 0;
    }
}

/* ---- What the library asks for beside that ---- */

static lam_jump_pose pose(const void *user, const void *state) {
    (void)user;
    const frog *body = state;
    return (lam_jump_pose){body->at, body->velocity, body->sits};
}

static bool stand(const void *user, const void *map, lam_jump_cell cell, void *state) {
    (void)user;
    const lam_vec2 at = {(float)cell.column + 0.5f, (float)cell.row + 1 - HALF};
    *(frog *)state = (frog){at, .sits = true};
    return is_leaf(map, at.x, cell.row + 1);
}

static bool catches_fly(const pond *map, lam_jump_search *search) {
    frog body;
    stand(NULL, map, (lam_jump_cell){0, 5}, &body);
    const lam_jump_wish fly = {LAM_JUMP_ARRIVE, {18.5f, 1.75f}, .distance = 0.3f};
    lam_jump_pilot pilot = {0};
    lam_jump_move move = {0};
    int ticks = 0;
    for (; ticks < 1000 && move.standing == LAM_JUMP_GOING; ticks++) {
        move = lam_jump_pilot_steer(&pilot, search, &fly, &body, NULL);
        step(NULL, map, &body, move.buttons);
    }
    printf("%s after %d ticks, at %.1f, %.1f\n",
           move.standing == LAM_JUMP_THERE ? "caught it" : "no way", ticks, (double)body.at.x,
           (double)body.at.y);
    return move.standing == LAM_JUMP_THERE;
}

int main(void) {
    pond map = {{
        "                    ",
        "                    ",
        "                 ===",
        "                    ",
        "             ==     ",
        "                    ",
        "====   =  ==        ",
    }};
    const lam_jumps_def def = {
        {sizeof(frog), step, pose, stand, .half = {HALF, HALF}, LEFT, RIGHT, HOP},
        .map = &map,
        .width = COLUMNS,
        .height = ROWS,
    };
    lam_error error;
    lam_jumps *jumps = lam_jumps_create(&def, &error);
    lam_jump_search *search = jumps ? lam_jump_search_create(jumps, &error) : NULL;
    bool good = search && lam_jumps_mend(jumps, NULL, &error) == LAM_OK;
    if (good) {
        printf("%u places, %u links\n", (unsigned)lam_jumps_tally(jumps).places,
               (unsigned)lam_jumps_tally(jumps).links);
        good = catches_fly(&map, search);

        map.rows[6][7] = ' '; /* the lone leaf sinks */
        lam_jumps_change(jumps, (lam_jump_cell){7, 6}, (lam_jump_cell){7, 6});
        good = good && lam_jumps_mend(jumps, NULL, NULL) == LAM_OK && !catches_fly(&map, search);
    } else {
        puts(error.message);
    }
    lam_jump_search_destroy(search);
    lam_jumps_destroy(jumps);
    return good ? 0 : 1;
}
