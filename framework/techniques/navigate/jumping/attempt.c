/* The search for a recipe that gets from a place to one other floor. The plainest ways come first:
 * steering straight for it, and only then round by some other point. */
#include "jump_aim.h"

#include <string.h>

/* A landing is aimed within this many cells of the middle of a floor's last place. */
static const float SAFE_LANDING = 0.25f;

/* How much of the body stays on a floor, or clear of a corner, when it must come close. */
static const float WHISKER = 0.08f;

/* A flight that has sunk this many cells below its target has missed it. */
static const float MISSED = 0.6f;

/* A way round a corner is tried from within this many cells of it. */
static const float ROUND_WITHIN = 3.5f;

/* A short run-up, in cells. */
static const float SHORT_RUN_UP = 1.2f;

/* A link costs so many ticks more than it takes, so that a walk is preferred where it is as quick;
 * and this share of the time over its run-up, which only some who come need to back up for. */
static const float LEAP_TOLL = 2;
static const float RUN_UP_SHARE = 0.5f;

enum {
    WIND_UP_TICKS = 60,
    TAKEOFFS = JUMP_THROUGH + 1,
};

typedef struct jump_hunt {
    const lam_jumps *jumps;
    jump_workshop *shop;
    const jump_aim *aim;
    jump_attempt *attempt;
    lam_vec2 least, most; /* of all that its trials have been near */
    float rise;
    int32_t toward; /* 0 for a floor that is straight above or below */
} jump_hunt;

typedef struct jump_landing {
    uint32_t site;
    uint32_t ticks;
    float x;
} jump_landing;

/* Whether a walk along the floor leads from one to the other. The trial takes in its way. */
static bool is_same_floor(jump_trial *trial, uint32_t site, uint32_t target) {
    const lam_jumps *jumps = trial->jumps;
    const int32_t column = jump_column_of(jumps, target);
    while (site != JUMP_NO_SITE) {
        jump_take_in(trial, jumps->places[site].at);
        const int32_t apart = column - jump_column_of(jumps, site);
        if (apart == 0) {
            break;
        }
        site = jump_joined(jumps, site, apart < 0 ? -1 : 1);
    }
    return site == target;
}

static bool is_lost(const jump_trial *trial, float lowest) {
    const lam_jump_progress *progress = &trial->progress;
    const bool flying = progress->stage == JUMP_FLYING;
    return trial->dead || (trial->sink > 0 && trial->at.y > lowest) ||
           progress->ticks >= (flying && !progress->aloft ? WIND_UP_TICKS : JUMP_MAX_TICKS) ||
           trial->most.x - trial->least.x >
               (float)(trial->jumps->influence - JUMP_WIDEST_LANDING) - 2 * trial->jumps->half.x;
}

/* Plays on until the leap of this number has landed on the target's floor. */
static jump_landing land(jump_trial *trial, const lam_jump_recipe *recipe, uint32_t leap,
                         uint32_t target) {
    const lam_jumps *jumps = trial->jumps;
    const lam_jump_progress *progress = &trial->progress;
    const float floor = jumps->places[target].at.y + MISSED;
    for (bool landed = false; !landed;) {
        lami_jump_trial_step(trial, lami_jump_press(trial, recipe));
        const bool last = progress->leap == leap && progress->stage >= JUMP_FLYING;
        const bool rises_again = progress->ticks <= recipe->leaps[leap].again;
        if (is_lost(trial, last && !rises_again ? floor : (float)jumps->depth + jumps->half.y)) {
            return (jump_landing){JUMP_NO_SITE};
        }
        landed = last && progress->aloft && trial->grounded;
    }
    const uint32_t site = lami_jump_locate(jumps, trial->at);
    return (jump_landing){is_same_floor(trial, site, target) ? site : JUMP_NO_SITE, trial->ticks,
                          trial->at.x};
}

static jump_landing finish(jump_trial *trial, const lam_jump_recipe *recipe, uint32_t target) {
    jump_landing landing = land(trial, recipe, recipe->leap_count - 1U, target);
    if (landing.site == JUMP_NO_SITE) {
        return landing;
    }
    const float lowest = trial->at.y + 1 + MISSED;
    while (!trial->progress.done && !is_lost(trial, lowest)) {
        lami_jump_trial_step(trial, lami_jump_press(trial, recipe));
    }
    if (!trial->progress.done || !trial->grounded || trial->dead ||
        !is_same_floor(trial, lami_jump_locate(trial->jumps, trial->at), target)) {
        landing.site = JUMP_NO_SITE;
    }
    return landing;
}

uint32_t lami_jump_rehearse(jump_trial *trial, const lam_jump_recipe *recipe, uint32_t target) {
    return finish(trial, recipe, target).site;
}

static void note_seen(jump_hunt *hunt, lam_vec2 least, lam_vec2 most) {
    hunt->least = jump_lesser(hunt->least, least);
    hunt->most = jump_greater(hunt->most, most);
}

/* Plays on to the tick in which the recipe's last leap would begin. */
static bool run_to_takeoff(jump_trial *trial, const lam_jump_recipe *recipe) {
    const float lowest = trial->at.y + 1 + MISSED;
    while (!is_lost(trial, lowest)) {
        const uint32_t buttons = lami_jump_press(trial, recipe);
        if (trial->progress.stage == JUMP_FLYING) {
            trial->progress.ticks = 0;
            return true;
        }
        lami_jump_trial_step(trial, buttons);
    }
    return false;
}

void lami_jump_workshop_open(jump_workshop *shop, const jump_trial *start) {
    shop->start = *start;
    for (uint32_t i = 0; i < JUMP_LAUNCHES; i++) {
        shop->launches[i].tried = false;
    }
}

/* Where a run-up of this length begins, or NaN if it would be no different from a shorter one. */
static float back_mark(const jump_hunt *hunt, int32_t way, uint32_t length) {
    const jump_floor_view *home = &hunt->aim->home;
    const float half = hunt->jumps->half.x;
    const float spare = home->sides[way < 0] == JUMP_EDGE ? 0.5f + half - hunt->jumps->build.speed
                                                          : 0.5f - half - WHISKER;
    const float room = fabsf(home->ends[way < 0] - home->at.x) + lam_max(spare, 0);
    const float most = lam_min(room, hunt->jumps->build.run_up);
    if ((length == 1 && most < 2 * SHORT_RUN_UP) || (length == 2 && most < WHISKER)) {
        return NAN;
    }
    return home->at.x - (float)way * (length == 0 ? 0 : length == 1 ? SHORT_RUN_UP : most);
}

/* NULL if it cannot take off so. */
static jump_launch *launch(jump_hunt *hunt, int32_t way, uint32_t run_up, jump_takeoff takeoff) {
    const lam_jumper *jumper = &hunt->jumps->def.jumper;
    const jump_floor_view *home = &hunt->aim->home;
    const float back = back_mark(hunt, way, run_up);
    const bool jumps_up = takeoff < JUMP_FALL;
    const bool at_edge = takeoff != JUMP_AT_MARK && takeoff != JUMP_THROUGH;
    if (isnan(back) || (jumps_up && !jumper->jump) ||
        (at_edge && !jump_ends_here(home, way, JUMP_EDGE)) ||
        (takeoff == JUMP_LATE && jumper->air_jumps > 0) ||
        (takeoff == JUMP_THROUGH && (!jumper->drop || run_up > 0))) {
        return NULL;
    }
    jump_launch *made =
        &hunt->shop->launches[((way > 0 ? JUMP_RUN_UPS : 0) + run_up) * TAKEOFFS + takeoff];
    if (!made->tried) {
        made->tried = true;
        memset(made->misses, 0, sizeof made->misses);
        made->recipe = (lam_jump_recipe){
            back, (int8_t)way, 1, {{.mark = home->at.x, .takeoff = (uint16_t)takeoff}}};
        made->trial = hunt->shop->start;
        made->works = run_to_takeoff(&made->trial, &made->recipe);
    }
    note_seen(hunt, made->trial.least, made->trial.most);
    return made->works ? made : NULL;
}

static void record(jump_hunt *hunt, const jump_launch *first, const lam_jump_recipe *recipe,
                   jump_landing landing) {
    const lam_jumps *jumps = hunt->jumps;
    const float from = hunt->aim->home.at.x;
    const float to = jumps->places[landing.site].at.x;
    const float onward = to < from ? -1.0f : 1.0f;
    const float on_foot = fabsf(first->trial.at.x - from) + (to - landing.x) * onward +
                          RUN_UP_SHARE * fabsf(from - recipe->back);
    const float ticks = (float)(landing.ticks - first->trial.ticks) + on_foot / jumps->build.speed;
    jump_attempt *attempt = hunt->attempt;
    attempt->to = landing.site;
    attempt->ticks = landing.ticks;
    attempt->cost = lam_max(ticks, fabsf(to - from) / jumps->build.speed) + LEAP_TOLL;
    attempt->recipe = *recipe;
}

/* A takeoff, with the way that it is to be steered. */
typedef struct jump_course {
    jump_launch *first;      /* the link's first takeoff */
    const jump_trial *trial; /* about to make its last */
    lam_jump_recipe recipe;
} jump_course;

static void set_landing(const lam_jumps *jumps, const jump_floor_view *floor, bool bold,
                        lam_jump_leap *leap) {
    float ends[2];
    for (int32_t way = -1; way <= 1; way += 2) {
        const bool behind = (leap->mark - floor->ends[way > 0]) * (float)way > 0;
        const float beyond = !bold || behind                      ? SAFE_LANDING
                             : floor->sides[way > 0] == JUMP_EDGE ? 0.5f + jumps->half.x - WHISKER
                                                                  : JUMP_WIDEST_LANDING;
        ends[way > 0] = floor->ends[way > 0] + (float)way * beyond;
    }
    leap->least = ends[0];
    leap->most = ends[1];
}

/* The ticks that an arc has to get to a floor, or a negative number if those are too few. */
static float time_for(const lam_jumps *jumps, const jump_trial *trial, const jump_arc *arc,
                      const jump_floor_view *floor) {
    const float ticks = lami_jump_air_time(&jumps->build, arc, trial->at.y - floor->at.y);
    const float speed = floor->at.x < trial->at.x ? -trial->speed : trial->speed;
    return ticks >= 0 && jump_gap_to(jumps, floor, trial->at.x) <=
                             lami_jump_air_reach(&jumps->build, speed, ticks)
               ? ticks
               : -1;
}

/* Whether the flight never came near enough to the floor to steer otherwise, or to land on it. */
static bool falls_short(const jump_hunt *hunt, const jump_miss *miss, int32_t way) {
    const jump_floor_view *goal = &hunt->aim->goal;
    const float near_end = jump_edge_of(goal, -way, hunt->jumps->half.x + WHISKER) * (float)way;
    return miss->known && hunt->toward == way && miss->farthest < near_end &&
           miss->lowest >= goal->at.y;
}

static void note_miss(const jump_hunt *hunt, const jump_trial *trial, int32_t way,
                      jump_miss *miss) {
    const float farthest = way > 0 ? lam_max(trial->stops[1], trial->most.x)
                                   : -lam_min(trial->stops[0], trial->least.x);
    const jump_miss made = {true, farthest, trial->grounded ? INFINITY : hunt->aim->goal.at.y,
                            trial->least, trial->most};
    *miss = falls_short(hunt, &made, way) ? made : *miss;
}

/* Tries each length of press. `turn` is the share of the flight for
 * which it steers for the leap's `via`. */
static bool try_arcs(jump_hunt *hunt, jump_course *course, float turn) {
    const jump_build *build = &hunt->jumps->build;
    lam_jump_leap *leap = &course->recipe.leaps[course->recipe.leap_count - 1];
    const bool falls = leap->takeoff >= JUMP_FALL;
    for (uint32_t i = 0; i < (falls ? 1 : build->arc_count); i++) {
        const jump_arc *arc = falls ? NULL : &build->arcs[i];
        const float ticks = time_for(hunt->jumps, course->trial, arc, &hunt->aim->goal);
        if (ticks < 0) {
            continue;
        }
        leap->hold = arc ? arc->hold : 0;
        leap->again = arc ? arc->again : 0;
        leap->turn = (uint16_t)lam_min(ceilf(ticks * turn), JUMP_MAX_TICKS);
        jump_miss *miss = &course->first->misses[i];
        const bool plain = turn == 0 && course->recipe.leap_count == 1;
        if (plain && falls_short(hunt, miss, course->recipe.way)) {
            note_seen(hunt, miss->least, miss->most);
            continue;
        }
        jump_trial trial = *course->trial;
        const jump_landing landing = finish(&trial, &course->recipe, hunt->aim->target);
        note_seen(hunt, trial.least, trial.most);
        if (landing.site != JUMP_NO_SITE) {
            record(hunt, course->first, &course->recipe, landing);
            return true;
        }
        if (plain) {
            note_miss(hunt, &trial, course->recipe.way, miss);
        }
    }
    return false;
}

void lami_jump_aim_landing(const lam_jumps *jumps, uint32_t site, lam_jump_leap *leap) {
    const jump_floor_view floor = lami_jump_floor_view(jumps, site, JUMP_WIDEST_LANDING - 1);
    set_landing(jumps, &floor, false, leap);
}

static bool try_straight(jump_hunt *hunt, jump_course *course) {
    const jump_floor_view *goal = &hunt->aim->goal;
    lam_jump_leap *leap = &course->recipe.leaps[course->recipe.leap_count - 1];
    set_landing(hunt->jumps, goal, false, leap);
    if (try_arcs(hunt, course, 0)) {
        return true;
    }
    /* Braking for a narrow floor costs reach, so it may have to use the whole of it. */
    const float braking = hunt->jumps->build.braking[0][JUMP_SAMPLES];
    if (leap->most - leap->least > braking + 1 ||
        jump_gap_to(hunt->jumps, goal, course->trial->at.x) < braking) {
        return false;
    }
    set_landing(hunt->jumps, goal, true, leap);
    return try_arcs(hunt, course, 0);
}

static bool try_by(jump_hunt *hunt, jump_course *course, float via) {
    static const float TURNS[] = {0.15f, 0.3f, 0.45f, 0.6f};
    lam_jump_leap *leap = &course->recipe.leaps[0];
    set_landing(hunt->jumps, &hunt->aim->goal, false, leap);
    leap->via = via;
    for (uint32_t i = 0; i < LAM_COUNT(TURNS); i++) {
        if (try_arcs(hunt, course, TURNS[i])) {
            return true;
        }
    }
    return false;
}

/* The ways that first steer elsewhere: to clear a corner, or to rise or fall before going on. */
static bool try_round(jump_hunt *hunt, jump_course *course) {
    const jump_floor_view *goal = &hunt->aim->goal;
    const float clear = hunt->jumps->half.x + SAFE_LANDING;
    const float x = course->trial->at.x;
    const int32_t way = course->recipe.way < 0 ? -1 : 1;
    if (hunt->rise > JUMP_OTHER_LEVEL) {
        const int32_t side = hunt->toward != 0 ? -hunt->toward : way;
        const float corner = jump_edge_of(goal, side, clear);
        if (goal->sides[side > 0] == JUMP_EDGE && fabsf(corner - x) <= ROUND_WITHIN &&
            try_by(hunt, course, corner)) {
            return true;
        }
    }
    if (jump_ends_here(&hunt->aim->home, way, JUMP_EDGE) &&
        course->recipe.leaps[0].takeoff != JUMP_AT_MARK &&
        jump_gap_to(hunt->jumps, goal, x) <= ROUND_WITHIN) {
        return try_by(hunt, course, jump_edge_of(&hunt->aim->home, way, clear));
    }
    return false;
}

typedef bool jump_tactic(jump_hunt *hunt, jump_course *course);

static bool try_takeoffs(jump_hunt *hunt, int32_t way, uint32_t run_ups, jump_tactic *tactic) {
    static const jump_takeoff ORDER[] = {JUMP_FALL, JUMP_THROUGH, JUMP_AT_MARK, JUMP_AT_EDGE,
                                         JUMP_LATE};
    for (uint32_t i = 0; i < LAM_COUNT(ORDER); i++) {
        if (ORDER[i] >= JUMP_FALL && hunt->rise > JUMP_OTHER_LEVEL) {
            continue;
        }
        for (uint32_t run_up = 0; run_up < run_ups; run_up++) {
            jump_launch *first = launch(hunt, way, run_up, ORDER[i]);
            if (first && tactic(hunt, &(jump_course){first, &first->trial, first->recipe})) {
                return true;
            }
        }
    }
    return false;
}

static bool try_one_leap(jump_hunt *hunt) {
    const int32_t way = hunt->toward != 0 ? hunt->toward : 1;
    /* It sets out the other way only to get out from under the floor, or off its own. */
    const bool turns_back =
        hunt->toward == 0 ||
        (jump_ends_here(&hunt->aim->home, -way, JUMP_EDGE) &&
         jump_gap_to(hunt->jumps, &hunt->aim->goal, hunt->aim->home.at.x) < ROUND_WITHIN);
    return try_takeoffs(hunt, way, hunt->toward != 0 ? JUMP_RUN_UPS : 1, try_straight) ||
           (turns_back && try_takeoffs(hunt, -way, 1, try_straight)) ||
           try_takeoffs(hunt, way, 1, try_round) ||
           (turns_back && try_takeoffs(hunt, -way, 1, try_round));
}

/* Touches down on a floor that is too short for a run-up, and leaves it with the speed that it
 * came with. The landing is aimed well beyond, so that it does not brake. */
static bool try_by_stone(jump_hunt *hunt, jump_course *course) {
    const lam_jumps *jumps = hunt->jumps;
    const jump_floor_view *stone = &hunt->aim->between;
    lam_jump_recipe recipe = course->recipe;
    lam_jump_leap *leap = &recipe.leaps[0];
    const bool falls = leap->takeoff >= JUMP_FALL;
    leap->least = leap->most = stone->at.x + (float)(hunt->toward * jumps->influence);
    recipe.leap_count = 2;
    for (uint32_t i = 0; i < (falls ? 1 : jumps->build.arc_count); i++) {
        const jump_arc *arc = falls ? NULL : &jumps->build.arcs[i];
        if (time_for(jumps, course->trial, arc, stone) < 0) {
            continue;
        }
        leap->hold = arc ? arc->hold : 0;
        leap->again = arc ? arc->again : 0;
        recipe.leaps[1] = (lam_jump_leap){
            .mark = stone->ends[hunt->toward > 0],
            .takeoff = jumps->def.jumper.air_jumps > 0 ? JUMP_AT_EDGE : JUMP_LATE,
        };
        jump_trial trial = *course->trial;
        const bool ready = land(&trial, &recipe, 0, hunt->aim->stone).site != JUMP_NO_SITE &&
                           run_to_takeoff(&trial, &recipe);
        note_seen(hunt, trial.least, trial.most);
        if (ready && try_straight(hunt, &(jump_course){course->first, &trial, recipe})) {
            return true;
        }
    }
    return false;
}

void lami_jump_attempt(jump_workshop *shop, const jump_aim *aim, jump_attempt *attempt) {
    const lam_jumps *jumps = shop->start.jumps;
    const int32_t apart = jump_column_of(jumps, aim->target) - jump_column_of(jumps, aim->from);
    jump_hunt hunt = {jumps, shop, aim, attempt, aim->home.at, aim->home.at};
    hunt.rise = aim->home.at.y - (aim->stone == JUMP_NO_SITE ? aim->goal : aim->between).at.y;
    hunt.toward = (apart > 0) - (apart < 0);
    attempt->to = JUMP_NO_SITE;
    attempt->ticks = 0;
    attempt->cost = 0;
    memset(&attempt->recipe, 0, sizeof attempt->recipe);
    if (aim->stone == JUMP_NO_SITE) {
        try_one_leap(&hunt);
    } else {
        try_takeoffs(&hunt, hunt.toward, JUMP_RUN_UPS, try_by_stone);
    }
    const lam_vec2 sight = {jumps->half.x + 1, jumps->half.y + 1};
    attempt->seen =
        (jump_box){jump_floor(hunt.least.x - sight.x), jump_floor(hunt.least.y - sight.y),
                   jump_floor(hunt.most.x + sight.x), jump_floor(hunt.most.y + sight.y)};
}
