#ifndef LAMINA_CORE_ROAD_H
#define LAMINA_CORE_ROAD_H

#include <lamina/core/racing.h>

struct lam_road {
    lam_world *world;
    lam_allocator allocator;
    lam_name name;
    lam_racetrack *track;
    lam_raceline *lines[LAM_ROAD_LINES]; /* a plain road has only the middle */
    lam_car car;                         /* complete */
    float verge_grip;
    uint64_t fingerprint; /* of all that is above */

    float grip;
    lam_road_patch patches[LAM_ROAD_MAX_PATCHES];
    uint32_t patch_count;
};

#endif
