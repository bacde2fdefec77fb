/* What a whole mind costs: the town of tests/stack, on one thread and on two. */
#include <stack/town.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_AGENTS = 10000,
    MOST_AGENTS = 1000000,
    WARM_TICKS = 300,
    TICKS = 600,
    /* The two towns take turns, so that a busy spell on the machine slows both alike. */
    TICKS_PER_TURN = 30,
};

typedef struct trial {
    town place;
    town at_start;
    lam_statistics before;
    lam_statistics after;
    double ticks[TICKS];
} trial;

static bool warm_up(trial *run, uint32_t agents, uint32_t threads) {
    lam_error error;
    const town_def def = {agents,
                          .world = {.seed = 1, .threads = threads, .on_report = lam_report_print}};
    if (town_open(&run->place, &def, &error) != LAM_OK) {
        fprintf(stderr, "bench stack: %s\n", error.message);
        return false;
    }
    for (uint32_t tick = 0; tick < WARM_TICKS; tick++) {
        lam_world_step(run->place.world);
    }
    run->at_start = run->place;
    run->before = run->after = lam_world_statistics(run->place.world);
    return true;
}

static void take_turn(trial *run, uint32_t first) {
    for (uint32_t tick = first; tick < first + TICKS_PER_TURN; tick++) {
        const double start = run->after.seconds;
        lam_world_step(run->place.world);
        run->after = lam_world_statistics(run->place.world);
        run->ticks[tick] = run->after.seconds - start;
    }
}

static int compare(const void *first, const void *second) {
    const double one = *(const double *)first;
    const double other = *(const double *)second;
    return (one > other) - (one < other);
}

static double percentile(trial *run, uint32_t percent) {
    qsort(run->ticks, TICKS, sizeof run->ticks[0], compare);
    return run->ticks[TICKS * percent / 100];
}

typedef struct figure {
    const char *key;
    const char *meaning;
    double value;
} figure;

static void report(trial *alone, trial *pair, uint32_t agents) {
    const lam_statistics *before = &alone->before;
    const lam_statistics *after = &alone->after;
    const double seconds = after->seconds - before->seconds;
    const double per_agent_tick = 1e9 / TICKS / agents;
    const double per_agent_second = 60.0 / TICKS / agents;
    const town *start = &alone->at_start;
    const town *end = &alone->place;

    double layers[LAM_MAX_LAYERS] = {0};
    double rest = seconds;
    printf("%u agents on %d x %d cells, %d ticks after %d of warming up\n\n", agents, end->side,
           end->side, TICKS, WARM_TICKS);
    printf("%-28s %12s %7s\n", "layer", "ns an agent", "share");
    for (uint32_t i = 0; lam_world_layer(end->world, i); i++) {
        layers[i] = after->layer_seconds[i] - before->layer_seconds[i];
        rest -= layers[i];
        printf("%-28s %12.1f %6.1f%%\n", lam_world_layer(end->world, i)->name,
               layers[i] * per_agent_tick, 100 * layers[i] / seconds);
    }
    printf("%-28s %12.1f %6.1f%%\n\n", "spatial index and the rest", rest * per_agent_tick,
           100 * rest / seconds);

    const figure figures[] = {
        {"tick_ms", "median tick, one thread", 1e3 * percentile(alone, 50)},
        {"ns_per_agent", "mean tick over agents", seconds * per_agent_tick},
        {"serial_share", "of a tick, that workers cannot share",
         1 - (after->parallel_seconds - before->parallel_seconds) / seconds},
        {"speedup_two_threads", "of the median tick, with the same hash",
         percentile(alone, 50) / percentile(pair, 50)},
        {"p99_over_median", "of tick times", percentile(alone, 99) / percentile(alone, 50)},
        {"bytes_per_agent", "all of the world's memory", (double)after->bytes / agents},
        {"allocations_per_tick", "once warm",
         (double)(after->allocations - before->allocations) / TICKS},
        {"game_ns_per_agent", "outside the tick: drive out, collision, body in",
         (end->game_seconds - start->game_seconds) * per_agent_tick},
        {"noticed_per_second", "by each agent",
         (double)(end->noticed - start->noticed) * per_agent_second},
        {"arrivals_per_second", "by each agent",
         (double)(end->arrived - start->arrived) * per_agent_second},
        {"messages_per_second", "from each agent",
         (double)(after->messages_delivered - before->messages_delivered) * per_agent_second},
    };
    for (uint32_t i = 0; i < LAM_COUNT(figures); i++) {
        printf("%-28s %12.3f  %s\n", figures[i].key, figures[i].value, figures[i].meaning);
    }
    printf("\n{\"agents\": %u", agents);
    for (uint32_t i = 0; i < LAM_COUNT(figures); i++) {
        printf(", \"%s\": %.6g", figures[i].key, figures[i].value);
    }
    for (uint32_t i = 0; lam_world_layer(end->world, i); i++) {
        printf(", \"%s_ms\": %.6g", lam_world_layer(end->world, i)->name, 1e3 * layers[i] / TICKS);
    }
    printf("}\n");
}

/* A fast benchmark of agents that do nothing would mean nothing. */
static const char *find_fault(const trial *alone, const trial *pair) {
    if (lam_world_hash(alone->place.world) != lam_world_hash(pair->place.world)) {
        return "two threads gave another result than one";
    }
    if (lam_world_error(alone->place.world)->status != LAM_OK) {
        return "the world reported a failure";
    }
    const bool idle = alone->place.noticed == alone->at_start.noticed ||
                      alone->place.arrived == alone->at_start.arrived ||
                      alone->place.calls == alone->at_start.calls;
    return idle ? "the agents did not notice, act and arrive" : NULL;
}

int main(int count, char **arguments) {
    char *end = NULL;
    const unsigned long agents = count > 1 ? strtoul(arguments[1], &end, 10) : DEFAULT_AGENTS;
    if (count > 2 || (end && *end) || agents < 100 || agents > MOST_AGENTS) {
        const bool asked = strcmp(arguments[1], "--help") == 0;
        fprintf(asked ? stdout : stderr,
                "usage: tests/run bench stack [AGENTS]   from 100 to %d; %d if not given\n",
                MOST_AGENTS, DEFAULT_AGENTS);
        return asked ? 0 : 2;
    }
    static trial alone;
    static trial pair;
    const char *fault = "the town could not be built";
    if (warm_up(&alone, (uint32_t)agents, 1) && warm_up(&pair, (uint32_t)agents, 2)) {
        for (uint32_t tick = 0; tick < TICKS; tick += TICKS_PER_TURN) {
            take_turn(&alone, tick);
            take_turn(&pair, tick);
        }
        fault = find_fault(&alone, &pair);
    }
    if (fault) {
        fprintf(stderr, "bench stack: %s\n", fault);
    } else {
        report(&alone, &pair, (uint32_t)agents);
    }
    town_close(&alone.place);
    town_close(&pair.place);
    return fault ? 1 : 0;
}
