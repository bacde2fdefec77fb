/* A track and its line, for a test. */
#ifndef TESTS_LINE_RIG_H
#define TESTS_LINE_RIG_H

#include "shapes.h"
#include "support/harness.h"

typedef struct rig {
    lam_racetrack *track;
    lam_raceline *line;
    const lam_raceline_point *points;
    uint32_t count;
    float time;
} rig;

static inline rig rig_make(const shape *road, lam_raceline_def def) {
    rig made = {shape_track(road)};
    REQUIRE(made.track);
    def.track = made.track;
    made.line = lam_raceline_create(&def, NULL);
    REQUIRE(made.line);
    made.points = lam_raceline_points(made.line, &made.count);
    made.time = lam_raceline_time(made.line);
    return made;
}

static inline void rig_release(const rig *made) {
    lam_raceline_destroy(made->line);
    lam_racetrack_destroy(made->track);
}

static inline float rig_time(const shape *road, lam_raceline_def def) {
    const rig made = rig_make(road, def);
    rig_release(&made);
    return made.time;
}

#endif
