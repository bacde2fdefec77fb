/* The rules that all techniques keep, on random nests of them, through edits and restores. */
#include "actor.h"
#include "nesting_maker.h"

#include <lamina/base/number.h>
#include <lamina/techniques/decide/tokens.h>

#include <stdio.h>
#include <string.h>

enum {
    NESTS = 50,
    TURNS = 60,
    MOST_OPEN = 128,
    RIVAL = 1, /* another holder of the pool */
};

/* An action that runs, or a state that has been entered. */
typedef struct open_part {
    char path[16];
    bool is_state;
    bool has_had_turn;
} open_part;

typedef struct watched {
    actor self;
    lam_tokens *pool;
    lam_random events;
    lam_writer text;
    uint64_t seed;
    open_part open[MOST_OPEN];
    uint32_t open_count;
    uint32_t starts;
} watched;

static void insist(watched *run, bool holds, const char *rule, const char *path) {
    if (!holds) {
        printf("# seed %u, tick %u, at '%s' in: %s\n# %s\n", (unsigned)run->seed,
               run->self.turn.tick, path, run->self.text, (const char *)run->text.bytes);
        test_abandon(rule, __FILE__, __LINE__);
    }
}

static open_part *find(watched *run, const char *path, size_t length, bool is_state) {
    for (open_part *one = run->open; one < run->open + run->open_count; one++) {
        if (one->is_state == is_state && strlen(one->path) == length &&
            strncmp(one->path, path, length) == 0) {
            return one;
        }
    }
    return NULL;
}

static bool are_side_by_side(const char *one, const char *other) {
    for (; *one && *one == *other; one++, other++) {
    }
    return *one >= 'A' && *one <= 'Z';
}

static void open_up(watched *run, const char *path, bool is_state) {
    const size_t length = strlen(path);
    insist(run, !find(run, path, length, is_state), "nothing starts twice", path);
    for (size_t i = 0; i + is_state < length; i++) {
        insist(run, !strchr("abcUVW", path[i]) || find(run, path, i + 1, true),
               "a state enters before anything within it starts", path);
    }
    for (const open_part *one = run->open; one < run->open + run->open_count; one++) {
        insist(run, one->is_state || are_side_by_side(one->path, path),
               "an action halts before its successor starts", path);
    }
    insist(run, run->open_count < MOST_OPEN, "there is room", path);
    open_part *opened = &run->open[run->open_count++];
    *opened = (open_part){.is_state = is_state};
    lam_format(opened->path, sizeof opened->path, "%s", path);
    run->starts++;
}

static void close_down(watched *run, const char *path, bool is_state) {
    open_part *closed = find(run, path, strlen(path), is_state);
    insist(run, closed, "only what has started stops", path);
    *closed = run->open[--run->open_count];
    for (const open_part *one = run->open; one < run->open + run->open_count; one++) {
        insist(run, !is_state || strncmp(one->path, path, strlen(path)) != 0,
               "what is within a state stops before it exits", path);
    }
}

static void judge_trace(watched *run) {
    const char *rest = actor_trace(&run->self);
    insist(run, strlen(rest) + 1 < sizeof run->self.trace, "the trace fits", "");
    for (lam_word word; lam_word_next(&rest, &word);) {
        const char sign = word.text[0];
        const bool is_state = sign == '>' || sign == '<';
        const char *path = word.text + (is_state ? 1 : 2);
        if (sign == '+' || sign == '>') {
            open_up(run, path, is_state);
        } else if (sign == '-' || sign == '<') {
            close_down(run, path, is_state);
        } else {
            open_part *action = find(run, path, strlen(path), false);
            insist(run, action && !action->has_had_turn, "an action has one update a turn", path);
            action->has_had_turn = true;
        }
    }
}

static void begin(watched *run, uint64_t seed) {
    *run = (watched){.seed = seed, .events = lam_random_make(seed, 1)};
    actor_begin(&run->self, nesting_make(&run->text, seed, 0));
    run->self.traces_updates = true;
    run->pool = lam_tokens_create(NULL, NULL);
    run->self.turn.broker = lam_tokens_broker(run->pool);
}

static void stir(watched *run) {
    actor *self = &run->self;
    float *const facts[] = {&self->facts.x, &self->facts.y, &self->facts.z};
    float *fact = facts[lam_random_below(&run->events, 3)];
    *fact = lam_random_chance(&run->events, 0.5f) ? lam_random_unit(&run->events) : *fact;
    for (size_t i = 0; i < LAM_COUNT(self->outcome); i++) {
        const uint32_t draw = lam_random_below(&run->events, 12);
        self->outcome[i] = draw > 2   ? LAM_RESULT_RUNNING
                           : draw > 0 ? LAM_RESULT_SUCCEEDED
                                      : LAM_RESULT_FAILED;
    }
    if (lam_random_chance(&run->events, 0.1f)) {
        lam_turn_claim(&(lam_turn){.holder = RIVAL, .broker = self->turn.broker},
                       &(lam_token){lam_name_of("turn"), 1});
    } else if (lam_random_chance(&run->events, 0.3f)) {
        lam_tokens_forget(run->pool, RIVAL);
    }
}

static void take_turn(watched *run) {
    const lam_news hit = {lam_name_of("hit")};
    stir(run);
    const uint32_t ticks = lam_random_below(&run->events, 3);
    actor_turn(&run->self, ticks, &hit, lam_random_chance(&run->events, 0.2f));
    judge_trace(run);
    insist(run, !run->self.turn.failed, run->self.error.message, "");
    const bool has_token = lam_tokens_is_held(run->pool, lam_name_of("turn"), 0);
    for (open_part *one = run->open; one < run->open + run->open_count; one++) {
        insist(run, one->is_state || one->has_had_turn, "no running action is forgotten",
               one->path);
        insist(run, has_token || !strchr(one->path, '$'), "a token is held while in use",
               one->path);
        one->has_had_turn = false;
    }
}

static uint32_t end(watched *run) {
    lam_decider_halt(run->self.decider, &run->self.turn);
    judge_trace(run);
    insist(run, run->open_count == 0, "a halt stops everything", run->open[0].path);
    lam_tokens_forget(run->pool, RIVAL);
    const lam_claim next =
        lam_turn_claim(&(lam_turn){.holder = RIVAL, .broker = run->self.turn.broker},
                       &(lam_token){lam_name_of("turn"), 1});
    insist(run, next == LAM_CLAIM_GRANTED, "a halt frees every claim", "");
    lam_tokens_destroy(run->pool);
    lam_writer_release(&run->text);
    actor_end(&run->self);
    return run->starts;
}

static void tasks_start_and_stop_in_order_through_any_edits(void) {
    static watched run;
    uint32_t starts = 0;
    for (uint64_t seed = 0; seed < NESTS; seed++) {
        begin(&run, seed);
        for (uint32_t turn = 0; turn < TURNS; turn++) {
            take_turn(&run);
            const bool is_edited = lam_random_chance(&run.events, 0.1f);
            for (uint32_t i = is_edited ? 1 + lam_random_below(&run.events, 3) : 0; i > 0; i--) {
                const uint32_t edit = lam_random_below(&run.events, 4);
                actor_reload(&run.self, nesting_make(&run.text, seed, edit));
                judge_trace(&run);
            }
        }
        starts += end(&run);
    }
    CHECK(starts > 10 * NESTS);
}

static void a_failed_turn_stops_everything(void) {
    static watched run;
    uint32_t failures = 0;
    for (uint64_t seed = 0; seed < NESTS; seed++) {
        begin(&run, seed);
        for (uint32_t turn = 0; turn < TURNS; turn++) {
            take_turn(&run);
            /* No update may return this. */
            run.self.outcome[lam_random_below(&run.events, 26)] = LAM_RESULT_PREEMPTED;
            actor_step(&run.self, 1);
            judge_trace(&run);
            const bool is_idle =
                run.open_count == 0 && !lam_tokens_is_held(run.pool, lam_name_of("turn"), 0);
            insist(&run, !run.self.turn.failed || is_idle, "a failure halts all", run.open[0].path);
            failures += run.self.turn.failed;
            for (uint32_t i = 0; i < run.open_count; i++) {
                run.open[i].has_had_turn = false;
            }
        }
        end(&run);
    }
    CHECK(failures > NESTS);
}

static void neither_a_restore_nor_the_hour_changes_what_happens(void) {
    static watched plain;
    static watched restored;
    uint32_t starts = 0;
    for (uint64_t seed = 0; seed < NESTS; seed++) {
        begin(&plain, seed);
        begin(&restored, seed);
        restored.self.turn.tick = 3000000000U;
        for (uint32_t turn = 0; turn < TURNS; turn++) {
            take_turn(&plain);
            take_turn(&restored);
            insist(&restored, strcmp(plain.self.text, restored.self.text) == 0, "they act alike",
                   plain.self.text);
            if (turn % 10 == seed % 10) {
                actor_reload(&restored.self, (const char *)plain.text.bytes);
            }
        }
        end(&restored);
        starts += end(&plain);
    }
    CHECK(starts > 10 * NESTS);
}

static void a_damaged_save_fails_no_turn(void) {
    static watched run;
    for (uint64_t seed = 0; seed < NESTS; seed++) {
        begin(&run, seed);
        for (uint32_t turn = 0; turn < TURNS; turn++) {
            stir(&run);
            if (turn % 4 == 0) {
                actor_scramble(&run.self);
                actor_describe(&run.self);
            }
            actor_hear(&run.self, turn % 3 ? "" : "hit");
            actor_trace(&run.self);
            CHECK_TEXT(run.self.error.message, "");
        }
        lam_decider_halt(run.self.decider, &run.self.turn);
        actor_trace(&run.self);
        lam_tokens_forget(run.pool, 0);
        end(&run);
    }
}

int main(void) {
    const test_case cases[] = {
        TEST(tasks_start_and_stop_in_order_through_any_edits),
        TEST(a_failed_turn_stops_everything),
        TEST(neither_a_restore_nor_the_hour_changes_what_happens),
        TEST(a_damaged_save_fails_no_turn),
    };
    return test_run(cases, LAM_COUNT(cases));
}
