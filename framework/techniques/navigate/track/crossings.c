/* Where the centre line crosses itself. */
#include "track.h"

enum {
    RUN = 64 /* stretches that share a box */
};

typedef struct box {
    lam_vec2 least, most;
} box;

static box box_of(const track_gate *gates, uint32_t stretches) {
    box made = {gates->center, gates->center};
    for (uint32_t i = 1; i <= stretches; i++) {
        const lam_vec2 at = gates[i].center;
        made.least = lam_vec2_make(lam_min(made.least.x, at.x), lam_min(made.least.y, at.y));
        made.most = lam_vec2_make(lam_max(made.most.x, at.x), lam_max(made.most.y, at.y));
    }
    return made;
}

static bool overlap(box first, box second) {
    return first.least.x <= second.most.x && second.least.x <= first.most.x &&
           first.least.y <= second.most.y && second.least.y <= first.most.y;
}

/* Where `crossed` passes from one side of the line through `line` to the other, as a share of it.
 * A gate that lies on the line is taken to be moved a hair along `nudge` times (1, a far smaller
 * hair), so that a crossing at a gate is counted once. */
static bool straddles(const track_gate *line, const track_gate *crossed, double nudge,
                      float *share) {
    const double x = (double)line[1].center.x - (double)line->center.x;
    const double y = (double)line[1].center.y - (double)line->center.y;
    const bool tie_is_left = nudge * (y != 0 ? -y : x) > 0;
    double sides[2];
    bool is_left[2];
    for (int end = 0; end < 2; end++) {
        sides[end] = x * ((double)crossed[end].center.y - (double)line->center.y) -
                     y * ((double)crossed[end].center.x - (double)line->center.x);
        is_left[end] = sides[end] != 0 ? sides[end] > 0 : tie_is_left;
    }
    if (is_left[0] == is_left[1]) {
        return false;
    }
    *share = (float)(sides[0] / (sides[0] - sides[1]));
    return true;
}

static lam_status try_pair(lam_racetrack *track, uint32_t first, uint32_t second) {
    const track_gate *early = &track->gates[first];
    const track_gate *late = &track->gates[second];
    float early_share = 0;
    float late_share = 0;
    if (track_next(track, second) == first || !straddles(early, late, 1, &late_share) ||
        !straddles(late, early, -1, &early_share)) {
        return LAM_OK;
    }
    if (track->crossing_count == LAM_RACETRACK_MAX_CROSSINGS) {
        return LAM_LIMIT;
    }
    if (!lam_reserve(&track->def.allocator, &track->crossings, &track->crossing_capacity,
                     (size_t)track->crossing_count + 1, sizeof *track->crossings)) {
        return LAM_NO_MEMORY;
    }
    const float one =
        lam_racetrack_wrap(track, lam_lerp(early->along, early[1].along, early_share));
    const float other = lam_racetrack_wrap(track, lam_lerp(late->along, late[1].along, late_share));
    const lam_racetrack_crossing found = {lam_min(one, other), lam_max(one, other)};
    uint32_t at = track->crossing_count++;
    for (; at > 0 && track->crossings[at - 1].first > found.first; at--) {
        track->crossings[at] = track->crossings[at - 1];
    }
    track->crossings[at] = found;
    return LAM_OK;
}

static uint32_t run_end(const lam_racetrack *track, uint32_t run) {
    return (run + 1) * RUN < track->stretch_count ? (run + 1) * RUN : track->stretch_count;
}

static lam_status try_runs(lam_racetrack *track, const box *boxes, uint32_t early, uint32_t late) {
    lam_status status = LAM_OK;
    for (uint32_t i = early * RUN; i < run_end(track, early); i++) {
        if (!overlap(box_of(&track->gates[i], 1), boxes[late])) {
            continue;
        }
        for (uint32_t j = late * RUN > i + 2 ? late * RUN : i + 2;
             status == LAM_OK && j < run_end(track, late); j++) {
            status = try_pair(track, i, j);
        }
    }
    return status;
}

lam_status lami_racetrack_find_crossings(lam_racetrack *track, uint32_t *point, lam_error *error) {
    const uint32_t count = (track->stretch_count + RUN - 1) / RUN;
    box *boxes = lam_allocate(&track->def.allocator, count, sizeof *boxes);
    lam_status status = boxes ? LAM_OK : LAM_NO_MEMORY;
    for (uint32_t late = 0; status == LAM_OK && late < count; late++) {
        const uint32_t start = late * RUN;
        boxes[late] = box_of(&track->gates[start], run_end(track, late) - start);
        for (uint32_t early = 0; status == LAM_OK && early <= late; early++) {
            if (overlap(boxes[early], boxes[late])) {
                status = try_runs(track, boxes, early, late);
            }
        }
        *point = status == LAM_LIMIT ? track->gates[start].point : TRACK_NO_POINT;
    }
    lam_release(&track->def.allocator, boxes, count, sizeof *boxes);
    if (status == LAM_LIMIT) {
        lam_error_set(error, status,
                      "the track crosses itself more than %d times; are its points out of order, "
                      "or of several laps?",
                      LAM_RACETRACK_MAX_CROSSINGS);
    } else if (status != LAM_OK) {
        lam_error_set(error, status, "out of memory while making a track");
    }
    return status;
}

const lam_racetrack_crossing *lam_racetrack_crossings(const lam_racetrack *track, uint32_t *count) {
    *count = track->crossing_count;
    return track->crossings;
}
