/* The built-in computation "traffic": the cars that a percept knows, placed on a road and judged
 * as a racing driver would. Its value is a lam_traffic. docs/racecraft.md has the account.
 *
 *     const lam_percept_def cars = {.name = "cars", .tags = "car", .capacity = 15, .list = true};
 *     const lam_traffic_def settings = {.road = "circuit"};
 *     const lam_perception_value_def value = {"traffic", .computation = "traffic",
 *                                             .settings = &settings};
 */
#ifndef LAMINA_LAYERS_PERCEPTION_TRAFFIC_H
#define LAMINA_LAYERS_PERCEPTION_TRAFFIC_H

#include <lamina/core/traffic.h>

typedef struct lam_traffic_def {
    const char *road; /* the resource; needed */
    const char *cars; /* a percept with `list`; "cars" */
    const char *fix;  /* each car's lam_road_fix on that road; "road" */
    const char *car;  /* its own lam_car; "car", or the road's until its grip is set */
    const char *grip; /* an expression: the share of the car's grip that its tyres give; 1 */
    const char *risk; /* an expression, 0 to 1; 0.5 */
} lam_traffic_def;

#endif
