/* A soldier's mind twice over: as a tree of 20 nodes, and as plain C that makes the same calls. */
#include "decide.h"
#include "decide_soldier.h"

#include <lamina/techniques/decide/tree.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    AGENTS = 10000,
    TICK_RATE = 60,
    WARM_TICKS = 1200,
    TICKS = 1800,
};

/* ---- As a tree ---- */

static const lam_node_def retreat[] = {
    {.task = {.call = soldier_flee}},
    {.task = {.call = soldier_heal}, .timeout = "3"},
};
static const lam_node_def bombard[] = {
    {.task = {.call = soldier_aim}},
    {.task = {.call = soldier_throw}},
};
static const lam_node_def shoot[] = {
    {.task = {.call = soldier_aim}},
    {.task = {.call = soldier_fire}, .repeat = "3"},
};
static const lam_node_def fight[] = {
    {.task = {.call = soldier_reload}, .when = "ammo < 1"},
    {.task = {.call = soldier_stab}, .when = "distance < 2"},
    {LAM_NODE_SEQUENCE, bombard, 2, .when = "distance > 12 and ammo > 3", .cooldown = "4"},
    {LAM_NODE_SEQUENCE, shoot, 2},
};
static const lam_node_def investigate[] = {
    {.task = {.call = soldier_approach}},
    {.task = {.call = soldier_look}},
};
static const lam_node_def patrol[] = {
    {.task = {.call = soldier_walk}},
    {.task = {.call = soldier_rest}},
};
static const lam_node_def branches[] = {
    {.task = {.call = soldier_dodge}, .when = "grenade_near"},
    {LAM_NODE_SEQUENCE, retreat, 2, .when = "health < 0.25"},
    {LAM_NODE_REACTIVE_SELECTOR, fight, 4, .when = "enemy_seen"},
    {LAM_NODE_SEQUENCE, investigate, 2, .when = "noise_heard", .timeout = "5"},
    {LAM_NODE_SEQUENCE, patrol, 2},
};
static const lam_tree_def tree = {{LAM_NODE_REACTIVE_SELECTOR, branches, 5}};

/* ---- As plain C ---- */

typedef enum activity {
    NOTHING,
    DODGING,
    RETREATING,
    RELOADING,
    STABBING,
    BOMBARDING,
    SHOOTING,
    INVESTIGATING,
    PATROLLING,
} activity;

typedef struct mind {
    uint8_t doing;
    uint8_t step;
    bool firing;
    uint32_t deadline;
    uint32_t next_grenade;
} mind;

static void turn_to(mind *own, activity next, uint32_t tick) {
    if (own->doing != next) {
        if (own->doing == BOMBARDING) {
            own->next_grenade = tick + 4 * TICK_RATE;
        }
        own->doing = (uint8_t)next;
        own->step = 0;
        own->deadline = tick + 5 * TICK_RATE;
    }
}

static bool is_done(lam_task_call *action, lam_turn *turn) {
    return action(turn, NULL) == LAM_RESULT_SUCCEEDED;
}

static inline bool one_then_other(mind *own, lam_task_call *one, lam_task_call *other,
                                  lam_turn *turn) {
    if (own->step == 0 && is_done(one, turn)) {
        own->step = 1;
    }
    return own->step == 1 && is_done(other, turn);
}

/* A shot follows at once on the last, unless that began in this very tick. */
static bool shoot_burst(mind *own, lam_turn *turn) {
    if (own->step == 0) {
        if (!is_done(soldier_aim, turn)) {
            return false;
        }
        own->step = 1;
    } else if (own->firing) {
        if (!is_done(soldier_fire, turn)) {
            return false;
        }
        if (++own->step > 3) {
            return true;
        }
    }
    own->firing = !is_done(soldier_fire, turn);
    return !own->firing && ++own->step > 3;
}

static bool fight_on(const soldier *self, mind *own, lam_turn *turn) {
    if (self->ammo < 1) {
        turn_to(own, RELOADING, turn->tick);
        return is_done(soldier_reload, turn);
    }
    if (self->distance < 2) {
        turn_to(own, STABBING, turn->tick);
        return is_done(soldier_stab, turn);
    }
    if (self->distance > 12 && self->ammo > 3 && turn->tick >= own->next_grenade) {
        turn_to(own, BOMBARDING, turn->tick);
        return one_then_other(own, soldier_aim, soldier_throw, turn);
    }
    turn_to(own, SHOOTING, turn->tick);
    return shoot_burst(own, turn);
}

/* Returns whether the activity is over. */
static bool think(const soldier *self, mind *own, lam_turn *turn) {
    const uint32_t tick = turn->tick;
    if (self->grenade_near) {
        turn_to(own, DODGING, tick);
        return is_done(soldier_dodge, turn);
    }
    if (self->health < 0.25f) {
        turn_to(own, RETREATING, tick);
        if (own->step == 0) {
            if (!is_done(soldier_flee, turn)) {
                return false;
            }
            own->step = 1;
            own->deadline = tick + 3 * TICK_RATE;
        }
        if (tick < own->deadline) {
            return is_done(soldier_heal, turn);
        }
    }
    if (self->enemy_seen) {
        return fight_on(self, own, turn);
    }
    if (self->noise_heard) {
        turn_to(own, INVESTIGATING, tick);
        if (tick < own->deadline) {
            return one_then_other(own, soldier_approach, soldier_look, turn);
        }
    }
    turn_to(own, PATROLLING, tick);
    return one_then_other(own, soldier_walk, soldier_rest, turn);
}

/* ---- The race ---- */

typedef struct army {
    soldier soldiers[AGENTS];
    lam_random random;
    double seconds[TICKS];
} army;

typedef struct race {
    army by_tree;
    army by_hand;
    mind minds[AGENTS];
    lam_decider *decider;
    uint8_t *states;
    size_t state_size;
    uint8_t places[AGENTS];
    uint64_t changes; /* of activity, while timed */
    bool is_calm;     /* nothing happens, so that every branch is predicted */
} race;

/* What happens to the soldiers is not timed. */
static void live(const race *run, army *side) {
    for (uint32_t i = 0; !run->is_calm && i < AGENTS; i++) {
        soldier_live(&side->soldiers[i], &side->random);
    }
}

static double time_tree(race *run, uint32_t tick) {
    live(run, &run->by_tree);
    const double start = bench_seconds();
    lam_turn turn = {.tick = tick};
    for (uint32_t i = 0; i < AGENTS; i++) {
        turn.facts = &run->by_tree.soldiers[i];
        turn.state = run->states + i * run->state_size;
        lam_decider_update(run->decider, &turn);
    }
    return bench_seconds() - start;
}

static double time_hand(race *run, uint32_t tick) {
    live(run, &run->by_hand);
    const double start = bench_seconds();
    lam_turn turn = {.tick = tick};
    for (uint32_t i = 0; i < AGENTS; i++) {
        turn.facts = &run->by_hand.soldiers[i];
        if (think(turn.facts, &run->minds[i], &turn)) {
            turn_to(&run->minds[i], NOTHING, tick);
        }
    }
    return bench_seconds() - start;
}

/* The two take turns by the tick, so that a busy spell on the machine slows both alike. */
static const char *run_race(race *run, bool is_calm) {
    run->is_calm = is_calm;
    memset(run->minds, 0, sizeof run->minds);
    memset(run->states, 0, AGENTS * run->state_size);
    for (uint32_t i = 0; i < AGENTS; i++) {
        run->by_tree.soldiers[i] = run->by_hand.soldiers[i] = (soldier){1, 7, 10, .calls = i};
    }
    for (uint32_t tick = 0; tick < WARM_TICKS + TICKS; tick++) {
        const double by_tree = time_tree(run, tick + 1);
        const double by_hand = time_hand(run, tick + 1);
        if (tick >= WARM_TICKS) {
            run->by_tree.seconds[tick - WARM_TICKS] = by_tree;
            run->by_hand.seconds[tick - WARM_TICKS] = by_hand;
        }
        for (uint32_t i = 0; i < AGENTS; i++) {
            if (run->by_tree.soldiers[i].calls != run->by_hand.soldiers[i].calls) {
                return "the tree and the plain C made different calls";
            }
            const uint8_t place = (uint8_t)(run->minds[i].doing << 4 | run->minds[i].step);
            run->changes += tick >= WARM_TICKS && place != run->places[i];
            run->places[i] = place;
        }
    }
    return NULL;
}

static uint32_t count_nodes(const lam_node_def *node) {
    uint32_t count = 1;
    for (uint32_t i = 0; i < node->child_count; i++) {
        count += count_nodes(&node->children[i]);
    }
    return count;
}

static double nanoseconds_each(army *side) {
    return bench_median(side->seconds, TICKS) * 1e9 / AGENTS;
}

static void report_calm(race *run, bench_figures *figures) {
    const double by_tree = nanoseconds_each(&run->by_tree);
    bench_add(figures, "calm_tree_vs_handwritten", "when every agent only patrols",
              by_tree / nanoseconds_each(&run->by_hand));
    bench_add(figures, "calm_tree_ns_per_agent", "likewise", by_tree);
}

static void report(race *run, bench_figures *figures) {
    const double by_tree = nanoseconds_each(&run->by_tree);
    const double by_hand = nanoseconds_each(&run->by_hand);
    printf("a tree of %u nodes on %d agents, %d ticks after %d of warming up\n\n",
           count_nodes(&tree.root), AGENTS, TICKS, WARM_TICKS);
    bench_add(figures, "tree_vs_handwritten", "time for the tree over that for plain C",
              by_tree / by_hand);
    bench_add(figures, "tree_ns_per_agent", "in the median tick, its leaves included", by_tree);
    bench_add(figures, "handwritten_ns_per_agent", "likewise", by_hand);
    bench_add(figures, "tree_bytes_per_agent", "all of its state", (double)run->state_size);
    bench_add(figures, "tree_changes_per_second", "of activity or step, by each agent",
              (double)run->changes * TICK_RATE / TICKS / AGENTS);
}

const char *bench_tree(bench_figures *figures) {
    static race run;
    static lam_error error;
    const lam_decider_def def = {lam_tree_use(&tree), &soldier_table, TICK_RATE};
    run.decider = lam_decider_create(&def, &error);
    if (!run.decider) {
        return error.message;
    }
    run.state_size = lam_decider_state(run.decider)->size;
    run.states = calloc(AGENTS, run.state_size);
    const char *fault = run.states ? run_race(&run, false) : "out of memory";
    if (!fault) {
        report(&run, figures);
        fault = run_race(&run, true);
    }
    if (!fault) {
        report_calm(&run, figures);
    }
    free(run.states);
    lam_decider_destroy(run.decider);
    return fault;
}
