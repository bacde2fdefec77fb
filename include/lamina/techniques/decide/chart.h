/* The outline of a compiled decider, for drawing it: its parts within each other, and the links
 * between them. Compiling makes one, so every technique can be drawn the same way.
 */
#ifndef LAMINA_TECHNIQUES_DECIDE_CHART_H
#define LAMINA_TECHNIQUES_DECIDE_CHART_H

#include <lamina/base/api.h>

/* Parts are numbered from 1, in the order of the list. Texts are never NULL. */
typedef struct lam_chart_part {
    const char *kind;    /* "machine", "state", "sequence" */
    const char *name;    /* "chase" */
    const char *caption; /* "when health < 0.25" */
    uint32_t parent;     /* an earlier part; 0 for none */
    bool encloses;       /* its children are drawn inside it, rather than hanging from it */
} lam_chart_part;

typedef struct lam_chart_link {
    uint32_t from;
    uint32_t to;
    const char *caption;
} lam_chart_link;

typedef struct lam_chart {
    const lam_chart_part *parts;
    uint32_t part_count;
    const lam_chart_link *links;
    uint32_t link_count;
} lam_chart;

#endif
