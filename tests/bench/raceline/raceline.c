/* How quick racing lines are, and how long they take to make. docs/racing-lines.md has the figures.
 *
 *     bench-raceline [TRACKS [LINES]]
 *
 * TRACKS is a folder of track files; without it they are generated. LINES has files of the same
 * names with lines to compare with. Laps are timed by the tests' reference, from positions alone.
 */
#define _POSIX_C_SOURCE 200809L /* NOLINT: the C library asks for this name */

#include "../../techniques/navigate/line/shapes.h"
#include "published.h"

#include <lamina/base/csv.h>

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    GENERATED = 6, /* of 2 km, 3 km and so on */
    LOOKUPS = 200000,
    PATH_LENGTH = 4096,
};

enum {
    QUICKEST,
    SMOOTHEST,
    SIDE,
    KINDS
};

static const float ROOM = 2.7f;

typedef struct tally {
    uint32_t tracks, compared;
    double kilometres, milliseconds[KINDS], lookup_nanoseconds;
    double smoothest_logs, side_logs, published_logs; /* of ratios of laps */
    double worst_published, least_margin;
} tally;

static double milliseconds_since(clock_t start) {
    return 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC;
}

static double time_lookup(const lam_racetrack *track, const lam_raceline *line) {
    const float step = lam_racetrack_length(track) / LOOKUPS;
    const clock_t start = clock();
    for (uint32_t i = 0; i < LOOKUPS; i++) {
        lam_raceline_at(line, step * (float)(i * 7919 % LOOKUPS));
    }
    return 1e6 * milliseconds_since(start) / LOOKUPS;
}

/* Destroys the track, which may be NULL. */
static bool measure(const char *name, lam_racetrack *track, double published, tally *sum) {
    const lam_raceline_def defs[KINDS] = {
        {track}, {track, .aim = LAM_RACELINE_SMOOTHEST}, {track, .room = ROOM}};
    double laps[KINDS];
    double costs[KINDS];
    for (uint32_t kind = 0; kind < KINDS; kind++) {
        const clock_t start = clock();
        lam_raceline *line = lam_raceline_create(&defs[kind], NULL);
        costs[kind] = milliseconds_since(start);
        if (!line) {
            fprintf(stderr, "%s has no line; 'lamina raceline' says why\n", name);
            lam_racetrack_destroy(track);
            return false;
        }
        laps[kind] = reference_line_lap(line);
        sum->milliseconds[kind] += costs[kind];
        sum->least_margin = fmin(sum->least_margin, (double)line_margin(track, line));
        sum->lookup_nanoseconds += kind == QUICKEST ? time_lookup(track, line) : 0;
        lam_raceline_destroy(line);
    }
    const double kilometres = (double)lam_racetrack_length(track) / 1000;
    sum->tracks++;
    sum->kilometres += kilometres;
    sum->smoothest_logs += log(laps[QUICKEST] / laps[SMOOTHEST]);
    sum->side_logs += log(laps[SIDE] / laps[QUICKEST]);
    printf("%-20s %5.1f %7.0f %8.2f %13.4f", name, kilometres, costs[QUICKEST], laps[QUICKEST],
           laps[QUICKEST] / laps[SMOOTHEST]);
    if (published > 0) {
        sum->compared++;
        sum->published_logs += log(laps[QUICKEST] / published);
        sum->worst_published = fmax(sum->worst_published, laps[QUICKEST] / published);
        printf(" %13.4f", laps[QUICKEST] / published);
    }
    putchar('\n');
    lam_racetrack_destroy(track);
    return true;
}

static lam_racetrack *read_track(const char *path) {
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        return NULL;
    }
    lam_draft draft = {0};
    char *text = calloc(LAM_CSV_MAX_BYTES + 1, 1);
    const lam_file file = {path, text, text ? fread(text, 1, LAM_CSV_MAX_BYTES, stream) : 0};
    fclose(stream);
    lam_racetrack_file read;
    lam_racetrack *track = text && lam_racetrack_read(&draft, &file, false, &read)
                               ? lam_racetrack_create(&read.def, NULL)
                               : NULL;
    lam_draft_release(&draft);
    free(text);
    return track;
}

static int is_table(const struct dirent *entry) {
    const char *dot = strrchr(entry->d_name, '.');
    return dot && strcmp(dot, ".csv") == 0;
}

static bool measure_folder(const char *tracks, const char *lines, tally *sum) {
    struct dirent **entries = NULL;
    const int count = scandir(tracks, &entries, is_table, alphasort);
    bool is_done = count > 0;
    if (!is_done) {
        fprintf(stderr, "%s is no folder of .csv files\n", tracks);
    }
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char path[PATH_LENGTH];
        snprintf(path, sizeof path, "%s/%s", lines ? lines : "", name);
        const double published = lines ? published_lap(path) : 0;
        snprintf(path, sizeof path, "%s/%s", tracks, name);
        is_done = is_done && measure(name, read_track(path), published, sum);
        free(entries[i]);
    }
    free(entries);
    return is_done;
}

static bool measure_generated(tally *sum) {
    static shape road;
    bool is_done = true;
    for (uint32_t seed = 0; is_done && seed < GENERATED; seed++) {
        char name[32];
        snprintf(name, sizeof name, "seed %u", seed);
        shape_random(&road, seed, 1000 * (float)(seed + 2));
        is_done = measure(name, shape_track(&road), 0, sum);
    }
    return is_done;
}

int main(int count, char **arguments) {
    if (count > 3 || (count > 1 && arguments[1][0] == '-')) {
        fputs("usage: bench-raceline [FOLDER OF TRACKS [FOLDER OF THEIR LINES]]\n", stderr);
        return count == 2 && strcmp(arguments[1], "--help") == 0 ? 0 : 2;
    }
    tally sum = {.least_margin = (double)INFINITY};
    printf("%-20s %5s %7s %8s %13s%s\n", "track", "km", "ms", "lap, s", "of smoothest",
           count > 2 ? "  of published" : "");
    if (!(count > 1 ? measure_folder(arguments[1], arguments[2], &sum) : measure_generated(&sum))) {
        return 1;
    }
    printf("{\"of_smoothest\": %.4f, \"side_of_quickest\": %.4f, \"least_margin\": %.3f, ",
           exp(sum.smoothest_logs / sum.tracks), exp(sum.side_logs / sum.tracks), sum.least_margin);
    if (sum.compared > 0) {
        printf("\"of_published\": %.4f, \"worst_of_published\": %.4f, ",
               exp(sum.published_logs / sum.compared), sum.worst_published);
    }
    printf("\"quickest_ms_per_km\": %.1f, \"smoothest_ms_per_km\": %.1f, \"side_ms_per_km\": %.1f, "
           "\"lookup_ns\": %.0f}\n",
           sum.milliseconds[QUICKEST] / sum.kilometres,
           sum.milliseconds[SMOOTHEST] / sum.kilometres, sum.milliseconds[SIDE] / sum.kilometres,
           sum.lookup_nanoseconds / sum.tracks);
    return 0;
}
