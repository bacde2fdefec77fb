/* Random scripts, updated at random intervals and saved after each turn, against the timetable that
 * adding up their lengths gives. */
#include "actor.h"

#include <stdio.h>
#include <string.h>

enum {
    PARTS = 5, /* of a tick, in which lengths are drawn, so that none ends on a half */
    MOST_MOVES = 400,
};

typedef struct timetable {
    lam_writer text;
    char words[MOST_MOVES][8];
    uint32_t due[MOST_MOVES];
    uint32_t count;
    uint32_t clock;
    uint32_t names;
} timetable;

static void add_step(timetable *table, lam_random *random, uint32_t depth);

static void add_move(timetable *table, lam_random *random) {
    const uint32_t length = lam_random_below(random, 4 * PARTS);
    const uint32_t kind = lam_random_below(random, 4);
    char *word = table->words[table->count];
    if (kind > 0) {
        snprintf(word, sizeof table->words[0], "m%u", table->names++);
        table->due[table->count++] = table->clock;
        lam_write_text(&table->text, "say: %s", word);
    }
    if (kind != 1) {
        lam_write_text(&table->text, "%s: %u / %d", kind ? ", for" : "wait", length, 10 * PARTS);
        table->clock += length;
    }
}

static void add_list(timetable *table, lam_random *random, uint32_t depth) {
    const uint32_t count = 1 + lam_random_below(random, 3);
    lam_write_text(&table->text, "steps: [");
    for (uint32_t i = 0; i < count; i++) {
        add_step(table, random, depth - 1);
        lam_write_text(&table->text, "%s", i + 1 < count ? ", " : "]");
    }
}

static void add_step(timetable *table, lam_random *random, uint32_t depth) {
    const uint32_t first = table->count;
    const uint32_t began = table->clock;
    const bool is_other = lam_random_chance(random, 0.2f);
    lam_write_text(&table->text, "%s", is_other ? "{if: x, say: never, else: {" : "{");
    if (depth > 0 && lam_random_chance(random, 0.8f)) {
        add_list(table, random, depth);
    } else {
        add_move(table, random);
    }
    const uint32_t moves = table->count - first;
    const uint32_t length = table->clock - began;
    const bool loops = table->count + 2 * moves < MOST_MOVES / 2 && lam_random_chance(random, 0.4f);
    const uint32_t rounds = loops ? lam_random_below(random, 4) : 1;
    for (uint32_t i = first + moves; i < first + rounds * moves; i++) {
        memcpy(table->words[i], table->words[i - moves], sizeof table->words[i]);
        table->due[i] = table->due[i - moves] + length;
    }
    table->count = first + rounds * moves;
    table->clock = began + rounds * length;
    if (loops) {
        lam_write_text(&table->text, ", repeat: %u", rounds);
    }
    lam_write_text(&table->text, "%s", is_other ? "}}" : "}");
}

static uint32_t nearest_tick(uint32_t parts) {
    return (parts + PARTS / 2) / PARTS;
}

static void follow(const timetable *table, lam_random *random) {
    static actor bob;
    const char *definition = (const char *)table->text.bytes;
    const uint32_t start = lam_random_next(random) / 2;
    actor_begin(&bob, definition);
    actor_turn(&bob, start, NULL, 0);
    for (uint32_t next = 0;;) {
        const uint32_t now = bob.turn.tick - start;
        char expected[sizeof bob.trace] = "";
        for (size_t used = 0; next < table->count && nearest_tick(table->due[next]) <= now;
             next++) {
            used += (size_t)snprintf(expected + used, sizeof expected - used, "%s%s",
                                     used ? " " : "", table->words[next]);
        }
        const bool is_over = nearest_tick(table->clock) <= now;
        if (!CHECK_TEXT(actor_trace(&bob), expected) ||
            !CHECK_INT(bob.result, is_over ? LAM_RESULT_SUCCEEDED : LAM_RESULT_RUNNING)) {
            test_abandon(definition, __FILE__, __LINE__);
        }
        if (is_over) {
            break;
        }
        actor_reload(&bob, definition);
        actor_turn(&bob, lam_random_below(random, 7), NULL, 0);
    }
    actor_end(&bob);
}

static void each_move_comes_in_the_first_turn_after_it_is_due(void) {
    static timetable table;
    uint32_t moves = 0;
    for (uint32_t seed = 0; seed < 200; seed++) {
        lam_random random = lam_random_make(seed, 0);
        table = (timetable){0};
        lam_write_text(&table.text, "{script: ");
        add_step(&table, &random, 3);
        lam_write_text(&table.text, "}");
        follow(&table, &random);
        moves += table.count;
        lam_writer_release(&table.text);
    }
    CHECK(moves > 1000);
}

int main(void) {
    const test_case cases[] = {
        TEST(each_move_comes_in_the_first_turn_after_it_is_due),
    };
    return test_run(cases, LAM_COUNT(cases));
}
