/* The standings of a round robin. */
#include "match.h"

#include <lamina/base/memory.h>

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define Z_95 1.959964

typedef struct record {
    uint32_t wins, draws, losses;
} record;

/* With its 95% interval. Each is NaN if there is too little to go on. */
typedef struct estimate {
    double value, low, high;
} estimate;

typedef struct standing {
    uint32_t entrant;
    uint32_t played;
    record total;
    record against[MATCH_MOST_ENTRANTS];
    estimate share, mean;
} standing;

typedef struct standings {
    const match_event *event;
    uint32_t played;
    standing rows[MATCH_MOST_ENTRANTS]; /* by entrant, and then by rank */
} standings;

/* ---- Adding up ---- */

static void count_in(record *tally, double lead) {
    tally->wins += lead > 0;
    tally->draws += lead == 0;
    tally->losses += lead < 0;
}

static void score(standings *table, uint32_t first, uint32_t second, double lead) {
    count_in(&table->rows[first].total, lead);
    count_in(&table->rows[first].against[second], lead);
    count_in(&table->rows[second].total, -lead);
    count_in(&table->rows[second].against[first], -lead);
}

static void add_game(standings *table, const match_game *game) {
    const match_event *event = table->event;
    table->played++;
    table->rows[game->player].played++;
    if (!event->measure) {
        table->rows[game->opponent].played++;
        score(table, game->player, game->opponent, game->result);
        return;
    }
    for (const match_game *other = game - game->player; other < game; other++) {
        const double lead = game->result - other->result;
        if (!isnan(lead)) {
            score(table, game->player, other->player, event->lowest ? -lead : lead);
        }
    }
}

/* Wilson's interval. Where entrants play alone, one game is compared with several, so it is the
 * games that count toward the interval and not the comparisons. */
static estimate share_of(const standing *row) {
    const double meetings = (double)row->total.wins + row->total.draws + row->total.losses;
    if (meetings == 0) {
        return (estimate){(double)NAN, (double)NAN, (double)NAN};
    }
    const double share = (row->total.wins + 0.5 * row->total.draws) / meetings;
    const double spread = Z_95 * Z_95 / fmin(row->played, meetings);
    const double middle = (share + spread / 2) / (1 + spread);
    const double half = sqrt(spread * share * (1 - share) + spread * spread / 4) / (1 + spread);
    return (estimate){share, fmax(0, middle - half), fmin(1, middle + half)};
}

/* Student's, for 95%. Past the table, the first terms of its expansion are good to 0.005. */
static double t_for(uint32_t freedom) {
    static const double exact[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
    return freedom <= LAM_COUNT(exact) ? exact[freedom - 1]
                                       : Z_95 + 2.372 / freedom + 2.822 / freedom / freedom;
}

static estimate mean_of(const match_event *event, const standing *row) {
    double mean = 0;
    double squares = 0;
    uint32_t count = 0;
    for (uint32_t round = 0; round < event->rounds; round++) {
        const double value = event->games[round * event->entrant_count + row->entrant].result;
        if (!isnan(value)) {
            const double change = value - mean;
            mean += change / ++count;
            squares += change * (value - mean);
        }
    }
    const double half =
        count > 1 ? t_for(count - 1) * sqrt(squares / (count - 1) / count) : (double)NAN;
    return (estimate){count > 0 ? mean : (double)NAN, mean - half, mean + half};
}

static int compare_rows(const void *first, const void *second) {
    const standing *one = first;
    const standing *other = second;
    const double lead = fmax(one->share.value, -1) - fmax(other->share.value, -1);
    return lead > 0 || (lead == 0 && one->entrant < other->entrant) ? -1 : first != second;
}

static void add_up(standings *table) {
    const match_event *event = table->event;
    for (uint32_t i = 0; i < event->game_count; i++) {
        if (!isnan(event->games[i].result)) {
            add_game(table, &event->games[i]);
        }
    }
    for (uint32_t i = 0; i < event->entrant_count; i++) {
        standing *row = &table->rows[i];
        row->entrant = i;
        row->share = share_of(row);
        row->mean = event->measure ? mean_of(event, row) : (estimate){0};
    }
    qsort(table->rows, event->entrant_count, sizeof *table->rows, compare_rows);
}

/* ---- For people ---- */

static int letters_in(const char *text) {
    int count = 0;
    for (; *text; text++) {
        count += ((unsigned char)*text & 0xc0) != 0x80;
    }
    return count;
}

static void print_left(const char *text, int width) {
    printf("%s%*s", text, width - letters_in(text), "");
}

static void print_right(const char *text, int width) {
    printf("  %*s%s", width - letters_in(text), "", text);
}

static void print_standing(const standings *table, const standing *row) {
    printf("  %6u  %6u  %6u", row->total.wins, row->total.draws, row->total.losses);
    if (isnan(row->share.value)) {
        printf("  %6s  %12s", "-", "-");
    } else {
        printf("  %5.1f%%  %3.0f%% to %3.0f%%", 100 * row->share.value, 100 * row->share.low,
               100 * row->share.high);
    }
    if (table->event->measure && !isnan(row->mean.value)) {
        printf("  %.6g", row->mean.value);
        if (!isnan(row->mean.low)) {
            printf(" (%.6g to %.6g)", row->mean.low, row->mean.high);
        }
    }
    putchar('\n');
}

static void print_cross_table(const standings *table, const char *corner, int width) {
    const match_event *event = table->event;
    const standing *end = table->rows + event->entrant_count;
    const int cell = 2 + 3 * snprintf(NULL, 0, "%u", 2 * event->rounds);
    print_left(corner, width);
    for (const standing *column = table->rows; column < end; column++) {
        const char *name = event->names[column->entrant];
        print_right(name, letters_in(name) > cell ? letters_in(name) : cell);
    }
    for (const standing *row = table->rows; row < end; row++) {
        putchar('\n');
        print_left(event->names[row->entrant], width);
        for (const standing *column = table->rows; column < end; column++) {
            const record *met = &row->against[column->entrant];
            const int letters = letters_in(event->names[column->entrant]);
            char text[40] = ".";
            if (row != column) {
                snprintf(text, sizeof text, "%u-%u-%u", met->wins, met->draws, met->losses);
            }
            print_right(text, letters > cell ? letters : cell);
        }
    }
    putchar('\n');
}

static void print_words(const standings *table) {
    static const char corner[] = "Won-drawn-lost";
    const match_event *event = table->event;
    int width = letters_in(corner);
    for (uint32_t i = 0; i < event->entrant_count; i++) {
        width = letters_in(event->names[i]) > width ? letters_in(event->names[i]) : width;
    }
    print_left("Entrant", width);
    printf("     Won   Drawn    Lost   Share  95%% interval%s%s\n", event->measure ? "  Mean " : "",
           event->measure ? event->measure : "");
    for (uint32_t i = 0; i < event->entrant_count; i++) {
        print_left(event->names[table->rows[i].entrant], width);
        print_standing(table, &table->rows[i]);
    }
    putchar('\n');
    print_cross_table(table, corner, width);
    printf("\n%u games on seeds %u to %u.", table->played, event->first_seed,
           event->first_seed + (event->rounds - 1));
    if (table->played < event->game_count) {
        printf(" %u more gave no result.", event->game_count - table->played);
    }
    putchar('\n');
}

/* ---- For programs. Jansson passes a failure on, as NULL ---- */

static json_t *number_json(double value) {
    return isnan(value) ? json_null() : json_real(value);
}

static json_t *estimate_json(estimate given) {
    return json_pack("{s:o, s:o, s:o}", "value", number_json(given.value), "low",
                     number_json(given.low), "high", number_json(given.high));
}

static json_t *record_json(record given) {
    return json_pack("{s:i, s:i, s:i}", "wins", (int)given.wins, "draws", (int)given.draws,
                     "losses", (int)given.losses);
}

static json_t *standing_json(const match_event *event, const standing *row) {
    json_t *object =
        json_pack("{s:s, s:i}", "name", event->names[row->entrant], "games", (int)row->played);
    json_t *total = record_json(row->total);
    json_t *against = json_object();
    int faults = json_object_update(object, total);
    for (uint32_t i = 0; i < event->entrant_count; i++) {
        if (i != row->entrant) {
            faults |= json_object_set_new(against, event->names[i], record_json(row->against[i]));
        }
    }
    faults |= json_object_set_new(object, "share", estimate_json(row->share));
    faults |= event->measure ? json_object_set_new(object, "mean", estimate_json(row->mean)) : 0;
    faults |= json_object_set_new(object, "against", against);
    json_decref(total);
    if (faults) {
        json_decref(object);
    }
    return faults ? NULL : object;
}

static bool print_json(const standings *table) {
    const match_event *event = table->event;
    json_t *rows = json_array();
    int faults = 0;
    for (uint32_t i = 0; i < event->entrant_count; i++) {
        faults |= json_array_append_new(rows, standing_json(event, &table->rows[i]));
    }
    json_t *root = json_pack("{s:I, s:i, s:i, s:i, s:o}", "seed", (json_int_t)event->first_seed,
                             "seeds", (int)event->rounds, "games", (int)table->played, "failed",
                             (int)(event->game_count - table->played), "table", rows);
    char *text = root && !faults ? json_dumps(root, JSON_REAL_PRECISION(10)) : NULL;
    const bool made = text != NULL;
    if (made) {
        puts(text);
    }
    free(text);
    json_decref(root);
    return made;
}

bool match_print(const match_event *event, bool json) {
    standings *table = lam_allocate(NULL, 1, sizeof *table);
    if (!table) {
        return false;
    }
    table->event = event;
    add_up(table);
    if (!json) {
        print_words(table);
    }
    const bool printed = !json || print_json(table);
    lam_release(NULL, table, 1, sizeof *table);
    return printed;
}
