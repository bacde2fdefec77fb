/* Messages of 32 bytes, posted to addressed agents in batches of 1,000 and read from their inboxes,
 * against the same through an inproc PAIR of ZeroMQ. The sides take turns on one thread. */
#include "bus.h"
#include "../stopwatch.h"

#include <lamina/base/random.h>

#include <stdio.h>

enum {
    TURNS = 51,
    BATCHES = 8, /* different ones, sent in rotation */
    ROUNDS = 8,  /* of them in a turn */
    MOST_AGENTS = 10000,
};

typedef struct entry {
    const char *name, *key;
    uint32_t agents;
    bool is_peer, is_bulk, skims;
} entry;

/* The first is the headline, and the second the same with single posts. */
static const entry entries[] = {
    {"posted at once, skimmed, 1,000 agents", "ns_per_message", 1000, false, true, true},
    {"posted singly, skimmed, 1,000 agents", "single_ns", 1000, false, false, true},
    {"posted at once, read in turns, 1,000 agents", "turns_ns", 1000, false, true},
    {"posted singly, read in turns, 1,000 agents", "single_turns_ns", 1000, false, false},
    {"posted at once, skimmed, 100 agents", "few_agents_ns", 100, false, true, true},
    {"posted at once, skimmed, 10,000 agents", "many_agents_ns", MOST_AGENTS, false, true, true},
#ifdef BENCH_HAS_ZEROMQ
    {"ZeroMQ, a batch as one multipart message", "zeromq_multipart_ns", 1000, true, true},
    {"ZeroMQ, each sent alone", "zeromq_ns", 1000, true, false},
#endif
};

typedef struct side {
    entry is;
    carrier way;
    batch batches[BATCHES];
    double times[TURNS];
    double nanoseconds; /* for each message */
} side;

/* Addressees are dealt from a shuffled pack, so they share a batch as evenly as they can. */
static void write_batches(side *racer) {
    static uint32_t pack[MOST_AGENTS];
    lam_random random = lam_random_make(1, 0);
    for (uint32_t i = 0; i < racer->is.agents; i++) {
        pack[i] = i;
    }
    for (uint32_t number = 0, top = 0; number < BATCHES * BATCH; number++) {
        const uint32_t drawn = top + lam_random_below(&random, racer->is.agents - top);
        sighting seen = {pack[drawn], number, .id = lam_random_below(&random, 100000)};
        pack[drawn] = pack[top];
        pack[top] = seen.addressee;
        top = top + 1 < racer->is.agents ? top + 1 : 0;
        seen.position.x = lam_random_range(&random, 0, 512);
        seen.position.y = lam_random_range(&random, 0, 512);
        seen.velocity = lam_vec2_from_angle(lam_random_range(&random, -LAM_PI, LAM_PI));
        batch *filling = &racer->batches[number / BATCH];
        filling->messages[number % BATCH] = seen;
        if (racer->way.agents) {
            filling->addressees[number % BATCH] = racer->way.agents[seen.addressee];
        }
        filling->digests += sighting_digest(&seen, seen.addressee);
    }
}

static bool open_side(side *racer, lam_error *error) {
#ifdef BENCH_HAS_ZEROMQ
    if (racer->is.is_peer) {
        return zeromq_open(&racer->way, racer->is.is_bulk, error);
    }
#endif
    return ours_open(&racer->way, racer->is.agents, racer->is.is_bulk, racer->is.skims, error);
}

static bool take_turn(side *racer, uint32_t turn, lam_error *error) {
    const double start = stopwatch_seconds();
    for (uint32_t i = 0; i < ROUNDS * BATCHES; i++) {
        if (racer->way.carry(racer->way.state, &racer->batches[i % BATCHES]) !=
            racer->batches[i % BATCHES].digests) {
            lam_error_set(error, LAM_FAILED, "%s: what arrived is not what was sent",
                          racer->is.name);
            return false;
        }
    }
    racer->times[turn] = (stopwatch_seconds() - start) / (ROUNDS * BATCHES * BATCH);
    return true;
}

static void report(side *sides, uint32_t count) {
    double peer = HUGE_VAL;
    for (uint32_t i = 0; i < count; i++) {
        sides[i].nanoseconds = 1e9 * stopwatch_median(sides[i].times, TURNS);
        peer = sides[i].is.is_peer ? fmin(peer, sides[i].nanoseconds) : peer;
    }
    printf("batches of %d messages of %d bytes, the median of %d turns of %d\n", BATCH,
           (int)sizeof(sighting), TURNS, ROUNDS * BATCHES);
#ifdef BENCH_HAS_ZEROMQ
    zeromq_print_version();
#else
    printf("there is no peer: install libzmq3-dev\n");
#endif
    printf("\n%-44s %12s %8s\n", "", "ns a message", "speedup");
    for (uint32_t i = 0; i < count; i++) {
        printf("%-44s %12.1f", sides[i].is.name, sides[i].nanoseconds);
        if (isfinite(peer)) {
            printf(" %8.2f", peer / sides[i].nanoseconds);
        }
        printf("\n");
    }
    printf("\n{");
    if (isfinite(peer)) {
        printf("\"speedup_vs_zeromq\": %.4g, \"single_speedup_vs_zeromq\": %.4g, ",
               peer / sides[0].nanoseconds, peer / sides[1].nanoseconds);
    }
    for (uint32_t i = 0; i < count; i++) {
        printf("\"%s\": %.4g%s", sides[i].is.key, sides[i].nanoseconds,
               i + 1 < count ? ", " : "}\n");
    }
}

int main(int argument_count, char **arguments) {
    (void)arguments;
    if (argument_count > 1) {
        fprintf(stderr, "usage: tests/run bench bus\n");
        return 2;
    }
    static side sides[LAM_COUNT(entries)];
    lam_error error;
    bool is_ok = true;
    for (uint32_t i = 0; is_ok && i < LAM_COUNT(sides); i++) {
        sides[i].is = entries[i];
        is_ok = open_side(&sides[i], &error);
        write_batches(&sides[i]);
    }
    for (uint32_t i = 0; is_ok && i < TURNS * LAM_COUNT(sides); i++) {
        is_ok = take_turn(&sides[i % LAM_COUNT(sides)], i / (uint32_t)LAM_COUNT(sides), &error);
    }
    if (is_ok) {
        report(sides, LAM_COUNT(sides));
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    for (uint32_t i = 0; i < LAM_COUNT(sides) && sides[i].way.close; i++) {
        sides[i].way.close(sides[i].way.state);
    }
    return is_ok ? 0 : 1;
}
