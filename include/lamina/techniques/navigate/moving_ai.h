/* Reads the two formats of the Moving AI benchmarks: maps, and scenarios of queries on them.
 *
 *     lam_terrain *terrain =
 *         lam_terrain_from_moving_ai(&(lam_file){"keep.map", text}, NULL, &error);
 *
 *     lam_draft draft = {0};
 *     lam_scenario scenario;
 *     lam_moving_ai_read_scenario(&draft, &file, terrain, &scenario);
 *     for (uint32_t i = 0; i < scenario.count; i++) { ... scenario.queries[i].start ... }
 *     lam_draft_release(&draft);
 *
 * A map is the lines `type octile`, `height H`, `width W` and `map`, and then its rows. `.`, `G`
 * and `S` are plain ground; `@`, `O`, `T` and `W` are blocked. A scenario is `version 1` and a
 * table (base/csv.h) of bucket, map, width, height, start x and y, goal x and y, and length.
 * docs/tool.md says what else each may hold.
 */
#ifndef LAMINA_TECHNIQUES_NAVIGATE_MOVING_AI_H
#define LAMINA_TECHNIQUES_NAVIGATE_MOVING_AI_H

#include <lamina/base/draft.h>
#include <lamina/techniques/navigate/terrain.h>

enum {
    LAM_MOVING_AI_MAX_BYTES = 1 << 27, /* of a map */
};

/* `frame` gives all but the columns and rows, and may be NULL. The error is the first fault, as
 * "file:line:column: message". */
LAM_API lam_terrain *lam_terrain_from_moving_ai(const lam_file *file, const lam_terrain_def *frame,
                                                lam_error *error);

/* The same, leaving every fault and warning in a draft. The terrain is the caller's. */
LAM_API lam_terrain *lam_moving_ai_read_map(lam_draft *draft, const lam_file *file,
                                            const lam_terrain_def *frame);

/* A map's own symbols, for a game that tells water from trees. */
typedef struct lam_moving_ai_symbols {
    int32_t columns, rows;
    const char *cells; /* row by row, in the draft's memory */
} lam_moving_ai_symbols;

/* False after a fault, which the draft holds. */
LAM_API bool lam_moving_ai_read_symbols(lam_draft *draft, const lam_file *file,
                                        lam_moving_ai_symbols *symbols);

LAM_API bool lam_moving_ai_is_open(char symbol);

typedef struct lam_scenario_query {
    lam_cell start, goal;
    double
        length; /* of the shortest path in cells, as the file states it; negative if it does not */
    uint32_t line;
} lam_scenario_query;

typedef struct lam_scenario {
    const lam_scenario_query *queries; /* in the draft's memory */
    uint32_t count;
} lam_scenario;

/* Given a terrain, it also tells of queries that were made for another map. After a fault it
 * returns false, and there are no queries. */
LAM_API bool lam_moving_ai_read_scenario(lam_draft *draft, const lam_file *file,
                                         const lam_terrain *terrain, lam_scenario *scenario);

#endif
