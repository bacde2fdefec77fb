/* The built-in actions "race", "tail", "pass", "defend", "yield" and "avoid". Each plans by
 * racecraft.h, and asks for a lane. docs/racecraft.md has the account.
 *
 *     const lam_racing_def settings = {.road = "circuit", .effort = "0.95"};
 *     const lam_entry_def entry = {"pass", "traffic.chance > 0.5", "pass", NULL, &settings};
 */
#ifndef LAMINA_LAYERS_BEHAVIOR_RACING_H
#define LAMINA_LAYERS_BEHAVIOR_RACING_H

#include <lamina/core/traffic.h>

typedef struct lam_racing_def {
    const char *road;    /* the resource; needed */
    const char *traffic; /* a fact that holds a lam_traffic; "traffic" */
    const char *effort;  /* an expression, for lam_road_lane.effort; 1 */
} lam_racing_def;

#endif
