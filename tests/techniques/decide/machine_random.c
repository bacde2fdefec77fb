/* Seeded random machines, against a reference that keeps a plain stack for each set of states. */
#include "actor.h"

#include <lamina/techniques/decide/machine.h>

#include <stdio.h>
#include <string.h>

enum {
    MOST = 48,  /* states */
    WIDEST = 3, /* states in a set */
    EVENTS = 4, /* kinds of news */
    NONE = -1,
    MACHINES = 300,
};

typedef struct model_set {
    int owner;
    int first, count;
    lam_history history;
    int last;
    int stack[WIDEST], depth; /* the current state is on top */
} model_set;

typedef struct model_state {
    int number;
    char name[16];
    int set;
    int first_set, set_count;
    int event, target; /* of its one transition */
    bool interrupt, resume;
    lam_transition_def transition;
    lam_goto_def jump;
    bool interrupts; /* in the reference: an interrupt entered it */
    bool entered;    /* as the library has told it */
} model_state;

typedef struct model {
    lam_random dice;
    model_state states[MOST];
    model_set sets[MOST];
    lam_state_def state_defs[MOST];
    lam_state_region_def set_defs[MOST];
    int state_count, set_count;
    bool wild; /* with concurrent changes, which the reference does not follow */
    char expected[1024], actual[1024];
    uint32_t breaches, entries;
} model;

static model world;
static const char *const events[EVENTS] = {"e0", "e1", "e2", "e3"};

static int roll(int bound) {
    return (int)lam_random_below(&world.dice, (uint32_t)bound);
}

static void write_down(char *text, char sign, int state) {
    const size_t used = strlen(text);
    snprintf(text + used, sizeof world.actual - used, "%c%d ", sign, state);
}

/* ---- What the library does ---- */

static lam_result on_enter(lam_turn *turn, const void *settings) {
    model_state *state = &world.states[((const model_state *)settings)->number];
    const int owner = world.sets[state->set].owner;
    world.breaches += state->entered || (owner != NONE && !world.states[owner].entered);
    state->entered = true;
    world.entries++;
    write_down(world.actual, '+', state->number);
    if (world.wild && roll(8) == 0) {
        lam_machine_change(lam_machine_around(turn, NULL), turn, &state->jump);
    }
    return LAM_RESULT_SUCCEEDED;
}

static lam_result on_exit_state(lam_turn *turn, const void *settings) {
    model_state *state = &world.states[((const model_state *)settings)->number];
    world.breaches += !state->entered;
    for (int i = 0; i < world.state_count; i++) {
        world.breaches +=
            world.states[i].entered && world.sets[world.states[i].set].owner == state->number;
    }
    state->entered = false;
    write_down(world.actual, '-', state->number);
    if (world.wild && roll(20) == 0) {
        lam_machine_change(lam_machine_around(turn, NULL), turn, &state->jump);
    }
    return LAM_RESULT_SUCCEEDED;
}

static lam_result on_update(lam_turn *turn, const void *settings) {
    (void)turn;
    world.breaches += !((const model_state *)settings)->entered;
    return world.wild ? (lam_result)roll(3) : LAM_RESULT_RUNNING;
}

/* ---- Making a machine ---- */

static void fill_set(int index, int owner, int depth) {
    model_set *set = &world.sets[index];
    *set = (model_set){owner, world.state_count, 2 + roll(WIDEST - 1), .last = NONE};
    set->history = (lam_history)roll(3);
    world.state_count += set->count;
    world.set_defs[index] =
        (lam_state_region_def){events[index % EVENTS], &world.state_defs[set->first],
                               (uint32_t)set->count, .history = set->history};
    for (int i = set->first; i < set->first + set->count; i++) {
        model_state *state = &world.states[i];
        *state = (model_state){i, .set = index, .first_set = world.set_count};
        snprintf(state->name, sizeof state->name, "s%d", i);
        const bool has_room = depth < 3 && (world.set_count + 2) * WIDEST <= MOST;
        state->set_count = has_room ? roll(3) : 0;
        world.set_count += state->set_count;
        for (int j = 0; j < state->set_count; j++) {
            fill_set(state->first_set + j, i, depth + 1);
        }
    }
}

static void define_state(model_state *state) {
    state->event = roll(EVENTS);
    state->target = roll(world.state_count);
    const int manner = roll(4);
    state->interrupt = manner == 0;
    state->resume = manner == 1;
    state->transition =
        (lam_transition_def){world.states[state->target].name, .on = events[state->event],
                             .interrupt = state->interrupt, .resume = state->resume};
    if (world.wild && roll(3) == 0) {
        state->transition.on = "failed";
    }
    state->jump =
        (lam_goto_def){world.states[roll(world.state_count)].name, state->resume, state->interrupt};
    world.state_defs[state->number] = (lam_state_def){
        state->name,
        {.call = on_update, .settings = state},
        &state->transition,
        1,
        {.call = on_enter, .settings = state},
        {.call = on_exit_state, .settings = state},
        .regions = state->set_count ? &world.set_defs[state->first_set] : NULL,
        .region_count = (uint32_t)state->set_count,
    };
}

static void begin(actor *self, uint64_t seed, bool wild) {
    world = (model){lam_random_make(seed, 0), .set_count = 1, .wild = wild};
    fill_set(0, NONE, 0);
    for (int i = 0; i < world.state_count; i++) {
        define_state(&world.states[i]);
    }
    const lam_machine_def def = {world.state_defs, (uint32_t)world.sets[0].count,
                                 .history = world.sets[0].history,
                                 .stack = wild ? 2 : LAM_MAX_INTERRUPTED_STATES};
    *self = (actor){0};
    actor_adopt(self, lam_decider_create(&(lam_decider_def){lam_machine_use(&def)}, NULL));
}

/* ---- The reference ---- */

static int top(const model_set *set) {
    return set->depth > 0 ? set->stack[set->depth - 1] : NONE;
}

static model_set *set_of(int state) {
    return &world.sets[world.states[state].set];
}

static bool is_stacked(int state) {
    const model_set *set = set_of(state);
    bool found = false;
    for (int i = 0; i < set->depth; i++) {
        found = found || set->stack[i] == state;
    }
    return found;
}

static void pop(model_set *set) {
    const model_state *state = &world.states[top(set)];
    for (int i = state->set_count; i-- > 0;) {
        while (world.sets[state->first_set + i].depth > 0) {
            pop(&world.sets[state->first_set + i]);
        }
    }
    write_down(world.expected, '-', state->number);
    set->last = state->number;
    set->depth--;
}

static void push(model_set *set, int target, bool deep) {
    int next = target;
    while (next != NONE && set_of(next) != set) {
        next = set_of(next)->owner;
    }
    if (next == NONE) {
        next = (deep || set->history) && set->last != NONE ? set->last : set->first;
        deep = deep || set->history == LAM_HISTORY_DEEP;
    }
    set->stack[set->depth++] = next;
    world.states[next].interrupts = false;
    write_down(world.expected, '+', next);
    for (int i = 0; i < world.states[next].set_count; i++) {
        push(&world.sets[world.states[next].first_set + i], target, deep);
    }
}

/* False if the transition cannot be taken. */
static bool take(const model_state *source) {
    for (int at = source->number; source->resume && at != NONE; at = set_of(at)->owner) {
        if (set_of(at)->depth > 1) {
            pop(set_of(at));
            return true;
        }
    }
    int entry = source->target;
    for (int at = entry; at != NONE; at = set_of(at)->owner) {
        entry = top(set_of(at)) == at ? entry : at;
    }
    model_set *set = set_of(entry);
    const bool in_interruption = world.states[top(set)].interrupts;
    if (source->interrupt && is_stacked(entry) && top(set) != entry && in_interruption) {
        return false;
    }
    const bool interrupts =
        top(set) == entry ? in_interruption : source->interrupt && !is_stacked(entry);
    if (!source->interrupt || top(set) == entry) {
        pop(set);
    }
    while (is_stacked(entry)) {
        pop(set);
    }
    push(set, source->target, false);
    world.states[entry].interrupts = interrupts;
    return true;
}

/* The current states that listen for the event, outermost first. */
static int listeners(const model_set *set, int event, int *found, int count) {
    const model_state *state = &world.states[top(set)];
    if (state->event == event) {
        found[count++] = state->number;
    }
    for (int i = 0; i < state->set_count; i++) {
        count = listeners(&world.sets[state->first_set + i], event, found, count);
    }
    return count;
}

static void check_all_exited(actor *self) {
    lam_decider_halt(self->decider, &self->turn);
    for (int i = 0; i < world.state_count; i++) {
        world.breaches += world.states[i].entered;
    }
    CHECK_INT(world.breaches, 0);
    actor_end(self);
}

static void enters_and_exits_equal_the_reference(void) {
    uint32_t taken = 0;
    for (uint64_t seed = 0; seed < MACHINES; seed++) {
        actor self;
        begin(&self, seed, false);
        push(&world.sets[0], NONE, false);
        actor_step(&self, 1);
        for (int turn = 0; turn < 200 && CHECK_TEXT(world.actual, world.expected); turn++) {
            int found[MOST];
            const int event = roll(EVENTS);
            world.actual[0] = world.expected[0] = '\0';
            if (listeners(&world.sets[0], event, found, 0) == 1) {
                taken += take(&world.states[found[0]]);
                actor_hear(&self, events[event]);
            } else if (roll(4) == 0) {
                const model_state jump = {.target = roll(world.state_count)};
                take(&jump);
                lam_machine_change(lam_machine_find(self.decider, NULL), &self.turn,
                                   &(lam_goto_def){world.states[jump.target].name});
                actor_step(&self, 1);
            }
        }
        check_all_exited(&self);
    }
    CHECK(taken > 20 * MACHINES);
}

static void every_enter_has_one_exit_in_nesting_order(void) {
    uint32_t entries = 0;
    for (uint64_t seed = 0; seed < MACHINES; seed++) {
        actor self;
        begin(&self, seed, true);
        for (int turn = 0; turn < 100; turn++) {
            const int first = roll(EVENTS);
            const int second = roll(EVENTS);
            const lam_news news[] = {{lam_name_of(events[first])}, {lam_name_of(events[second])}};
            world.actual[0] = '\0';
            actor_turn(&self, 1, news, (uint32_t)roll(3));
            if (roll(30) == 0) {
                lam_decider_halt(self.decider, &self.turn);
            }
        }
        entries += world.entries;
        check_all_exited(&self);
    }
    CHECK(entries > 100 * MACHINES);
}

int main(void) {
    const test_case cases[] = {
        TEST(enters_and_exits_equal_the_reference),
        TEST(every_enter_has_one_exit_in_nesting_order),
    };
    return test_run(cases, LAM_COUNT(cases));
}
