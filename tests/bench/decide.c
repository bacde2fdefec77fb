/* What the decision techniques cost, against what a game would otherwise use. */
#include "decide.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MOST_FIGURES = 32
};

typedef struct figure {
    const char *key;
    const char *meaning;
    double value;
} figure;

struct bench_figures {
    figure items[MOST_FIGURES];
    uint32_t count;
};

void bench_add(bench_figures *figures, const char *key, const char *meaning, double value) {
    if (figures->count < MOST_FIGURES) {
        figures->items[figures->count++] = (figure){key, meaning, value};
    }
}

double bench_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static int compare(const void *first, const void *second) {
    const double one = *(const double *)first;
    const double other = *(const double *)second;
    return (one > other) - (one < other);
}

double bench_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare);
    return values[count / 2];
}

static void report(const bench_figures *figures) {
    const figure *items = figures->items;
    for (uint32_t i = 0; i < figures->count; i++) {
        printf("%-28s %12.3f  %s\n", items[i].key, items[i].value, items[i].meaning);
    }
    printf("\n{");
    for (uint32_t i = 0; i < figures->count; i++) {
        printf("%s\"%s\": %.6g", i > 0 ? ", " : "", items[i].key, items[i].value);
    }
    printf("}\n");
}

int main(int count, char **arguments) {
    if (count > 1) {
        const bool asked = strcmp(arguments[1], "--help") == 0;
        fprintf(asked ? stdout : stderr, "usage: tests/run bench decide\n");
        return asked ? 0 : 2;
    }
    const char *(*const parts[])(bench_figures *) = {
        bench_tree,
        bench_fuzzy,
    };
    bench_figures figures = {0};
    for (uint32_t i = 0; i < LAM_COUNT(parts); i++) {
        const char *fault = parts[i](&figures);
        if (fault) {
            fprintf(stderr, "bench decide: %s\n", fault);
            return 1;
        }
    }
    report(&figures);
    return 0;
}
