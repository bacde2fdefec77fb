/* Weighted A* over the game's states, which ends only where it is safe to stay. */
#include "lookahead_room.h"

#include <float.h>
#include <string.h>

/* The share of a search's steps that is kept for trying ends, should it not get through. */
static const uint32_t RESERVE_DIVISOR = 4;

/* Among ends short of the goal, nearness counts for most. Cost counts a little, so that nobody
 * shuffles about for a hair's gain. */
static const float PARTIAL_COST_WEIGHT = 0.125f;

static const uint32_t NO_NODE = UINT32_MAX;

static void *state_of(const lookahead_run *run, uint32_t node) {
    return run->room->states + node * run->room->stride;
}

static void *copy_state(const lookahead_run *run, uint32_t node, const void *state) {
    return memcpy(state_of(run, node), state, run->room->state_size);
}

/* ---- The open list. Of equals the newest comes first, which is the furthest on ---- */

static bool precedes(lookahead_entry first, lookahead_entry second) {
    return first.rank < second.rank || (first.rank == second.rank && first.node > second.node);
}

static void push(lookahead_run *run, lookahead_entry entry) {
    lookahead_entry *heap = run->room->heap;
    uint32_t at = run->heap_count++;
    for (; at > 0 && precedes(entry, heap[(at - 1) / 2]); at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = entry;
}

static uint32_t pop(lookahead_run *run) {
    lookahead_entry *heap = run->room->heap;
    const uint32_t first = heap[0].node;
    const lookahead_entry last = heap[--run->heap_count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < run->heap_count; child = 2 * at + 1) {
        child += child + 1 < run->heap_count && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], last)) {
            break;
        }
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = last;
    return first;
}

static uint32_t *slot_of(const lookahead_run *run, uint64_t key) {
    const lam_lookahead *room = run->room;
    const uint32_t mask = room->slot_count - 1;
    const uint64_t golden = 0x9E3779B97F4A7C15U;
    uint32_t at = (uint32_t)(((key ^ (key >> 32)) * golden) >> 32) & mask;
    while (room->slots[at] != 0 && room->nodes[room->slots[at] - 1].key != key) {
        at = (at + 1) & mask;
    }
    return &room->slots[at];
}

/* ---- Stepping ---- */

static lam_lookahead_outcome take_step(lookahead_run *run, void *state, uint32_t controls,
                                       lookahead_node *node) {
    float cost = 1;
    const lam_lookahead_outcome outcome =
        run->problem->step(run->problem->user, state, controls, node->time, &cost);
    run->spent++;
    node->time++;
    node->cost += cost;
    return cost >= 0 && node->cost <= FLT_MAX ? outcome : LAM_LOOKAHEAD_FAILS;
}

/* A move of a kept plan is made `whole`, since its length was settled when it was found. */
static bool make_move(lookahead_run *run, void *state, lam_lookahead_move move, bool whole,
                      lookahead_node *node) {
    lam_lookahead_outcome outcome = LAM_LOOKAHEAD_GOES_ON;
    node->move = (lam_lookahead_move){move.controls, 0};
    while (node->move.steps < move.steps && (whole || outcome == LAM_LOOKAHEAD_GOES_ON)) {
        if (node->time >= 2 * run->effort.horizon) {
            return false;
        }
        outcome = take_step(run, state, move.controls, node);
        if (outcome >= LAM_LOOKAHEAD_FAILS) {
            return false;
        }
        node->move.steps++;
    }
    node->arrived = outcome == LAM_LOOKAHEAD_ARRIVES;
    return move.steps > 0;
}

/* The steps for which a state can be rested in, up to `linger`. It uses the state up. */
static uint32_t linger(lookahead_run *run, void *state, uint32_t time) {
    const lam_lookahead_problem *problem = run->problem;
    if (!problem->rest) {
        return run->effort.linger;
    }
    lookahead_node tail = {.time = time};
    uint32_t lasted = 0;
    for (uint32_t controls = 0; lasted < run->effort.linger; lasted++) {
        if (!problem->rest(problem->user, state, &controls) ||
            take_step(run, state, controls, &tail) >= LAM_LOOKAHEAD_FAILS) {
            break;
        }
    }
    return lasted;
}

bool lami_lookahead_holds(lookahead_run *run, const lam_lookahead_plan *plan) {
    void *state = copy_state(run, run->room->capacity, run->problem->start);
    lookahead_node node = {0};
    for (uint32_t i = 0; i < plan->move_count; i++) {
        if (!make_move(run, state, plan->moves[i], true, &node)) {
            return false;
        }
    }
    return linger(run, state, node.time) == run->effort.linger;
}

static void note_survival(lookahead_run *run, uint32_t index, uint32_t until) {
    if (until > run->hardiest_time) {
        run->hardiest = index;
        run->hardiest_time = until;
    }
}

static bool is_safe_end(lookahead_run *run, uint32_t index) {
    lookahead_node *node = &run->room->nodes[index];
    const uint32_t lasted =
        linger(run, copy_state(run, run->room->capacity, state_of(run, index)), node->time);
    note_survival(run, index, node->time + lasted);
    node->unsafe = lasted < run->effort.linger;
    return !node->unsafe;
}

/* ---- Searching ---- */

/* Takes in a node whose state is already in its place. One of the kept plan is never turned away,
 * so that the plan is still there to fall back on. */
static bool admit(lookahead_run *run, lookahead_node node, bool kept) {
    const lam_lookahead_problem *problem = run->problem;
    const uint32_t index = run->node_count;
    const void *state = state_of(run, index);
    /* An arrival is no rival of a state that only looks like it, such as the start. */
    const uint64_t key = problem->key(problem->user, state, node.time);
    node.key = node.arrived ? ~key : key;
    uint32_t *slot = slot_of(run, node.key);
    const bool contests = !kept && *slot != 0;
    lookahead_node *rival = &run->room->nodes[contests ? *slot - 1 : 0];
    if (contests && (rival->closed || rival->cost <= node.cost)) {
        return false;
    }
    node.estimate = problem->estimate(problem->user, state, node.time);
    const bool doomed = !(fabsf(node.estimate) <= FLT_MAX);
    if (doomed && !kept) {
        return false;
    }
    if (doomed) {
        node.estimate = FLT_MAX;
    } else {
        note_survival(run, index, node.time);
    }
    if (contests) {
        rival->closed = true;
    }
    *slot = index + 1;
    run->room->nodes[run->node_count++] = node;
    push(run, (lookahead_entry){node.cost + run->effort.greed * node.estimate, index});
    return true;
}

static bool branch(lookahead_run *run, uint32_t parent, lam_lookahead_move move, bool kept) {
    const lookahead_node *from = &run->room->nodes[parent];
    lookahead_node node = {.parent = parent,
                           .time = from->time,
                           .cost = from->cost,
                           .depth = (uint8_t)(from->depth + 1)};
    return run->node_count < run->room->capacity &&
           make_move(run, copy_state(run, run->node_count, state_of(run, parent)), move, kept,
                     &node) &&
           admit(run, node, kept);
}

/* Returns the node at which the kept plan ends or breaks. */
static uint32_t begin(lookahead_run *run, const lam_lookahead_plan *kept) {
    memset(run->room->slots, 0, run->room->slot_count * sizeof *run->room->slots);
    run->node_count = run->heap_count = run->hardiest = run->hardiest_time = 0;
    copy_state(run, 0, run->problem->start);
    admit(run, (lookahead_node){0}, true);
    uint32_t last = 0;
    while (last < kept->move_count && branch(run, last, kept->moves[last], true)) {
        last++;
    }
    return last;
}

static void expand(lookahead_run *run, uint32_t index, uint32_t limit) {
    const lam_lookahead_problem *problem = run->problem;
    lam_lookahead_move moves[LAM_LOOKAHEAD_MAX_CHOICES];
    const uint32_t count =
        problem->moves(problem->user, state_of(run, index), run->room->nodes[index].time, moves);
    for (uint32_t i = 0; i < count && i < LAM_LOOKAHEAD_MAX_CHOICES && run->spent < limit; i++) {
        branch(run, index, moves[i], false);
    }
}

/* The first safe end that arrives or goes far enough, or NO_NODE. */
static uint32_t find_way(lookahead_run *run, uint32_t limit) {
    while (run->heap_count > 0 && run->spent < limit && run->node_count < run->room->capacity) {
        const uint32_t index = pop(run);
        lookahead_node *node = &run->room->nodes[index];
        if (node->closed) {
            continue;
        }
        node->closed = true;
        const bool deepest = node->depth == LAM_LOOKAHEAD_MAX_MOVES;
        if ((node->arrived || deepest || node->time >= run->effort.horizon) &&
            is_safe_end(run, index)) {
            return index;
        }
        if (!deepest) {
            expand(run, index, limit);
        }
    }
    return NO_NODE;
}

/* The most promising safe end, or NO_NODE. Promising ends lie close together and may all be unsafe
 * for one reason, so the second half of the steps is spread evenly over the ends that are left. */
static uint32_t find_refuge(lookahead_run *run, uint32_t limit, uint32_t kept_end) {
    const lookahead_node *nodes = run->room->nodes;
    run->heap_count = 0;
    for (uint32_t i = 0; i < run->node_count; i++) {
        if (!nodes[i].unsafe) {
            push(run,
                 (lookahead_entry){nodes[i].estimate + PARTIAL_COST_WEIGHT * nodes[i].cost, i});
        }
    }
    const uint32_t half = run->spent < limit ? (limit - run->spent) / 2 : 0;
    while (run->heap_count > 0 && run->spent < limit) {
        const uint32_t index = pop(run);
        const uint32_t left = limit - run->spent;
        if (is_safe_end(run, index)) {
            return index;
        }
        const uint64_t taken = run->spent - (limit - left);
        for (uint64_t skipped = left < half ? taken * run->heap_count / left : 0;
             skipped > 0 && run->heap_count > 1; skipped--) {
            pop(run);
        }
    }
    return is_safe_end(run, kept_end) ? kept_end : NO_NODE;
}

static void write_plan(const lookahead_run *run, uint32_t end, lam_lookahead_plan *plan) {
    const lookahead_node *nodes = run->room->nodes;
    memset(plan->moves, 0, sizeof plan->moves);
    memset(plan->places, 0, sizeof plan->places);
    plan->move_count = nodes[end].depth;
    plan->cost = nodes[end].cost;
    for (uint32_t at = end; at != 0; at = nodes[at].parent) {
        plan->moves[nodes[at].depth - 1] = nodes[at].move;
        if (run->problem->place) {
            plan->places[nodes[at].depth - 1] = run->problem->place(state_of(run, at));
        }
    }
}

void lami_lookahead_search(lookahead_run *run, uint32_t steps, lam_lookahead_plan *plan) {
    const uint32_t limit = run->spent + steps;
    const uint32_t way_limit = limit - steps / RESERVE_DIVISOR;
    const uint32_t kept_end = begin(run, plan);
    uint32_t end = find_way(run, way_limit);
    if (end != NO_NODE) {
        plan->status = run->room->nodes[end].arrived ? LAM_LOOKAHEAD_FOUND : LAM_LOOKAHEAD_ONWARD;
    } else {
        const bool cut_short = run->spent >= way_limit || run->node_count == run->room->capacity;
        end = find_refuge(run, limit, kept_end);
        plan->status = end == NO_NODE ? LAM_LOOKAHEAD_TRAPPED
                       : cut_short    ? LAM_LOOKAHEAD_PARTIAL
                                      : LAM_LOOKAHEAD_BLOCKED;
    }
    write_plan(run, end != NO_NODE ? end : run->hardiest, plan);
    plan->age = 0;
    plan->stale = false;
}
