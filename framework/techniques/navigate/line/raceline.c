/* A racing line's life, and the answers that it gives. */
#include "line.h"

/* Settings lie within this factor of 1, so that their squares and products are floats. */
static const float WIDEST_SCALE = 1e9f;

static lam_status check_def(const lam_raceline_def *def, lam_error *error) {
    if (!def || !def->track) {
        return lam_error_set(error, LAM_INVALID, "a racing line needs a track");
    }
    if ((unsigned)def->aim > LAM_RACELINE_MIDDLE) {
        return lam_error_set(error, LAM_INVALID,
                             "a racing line's aim is %d, which is none of the "
                             "three",
                             (int)def->aim);
    }
    const struct {
        const char *name;
        float value;
    } settings[] = {
        {"car.grip", def->car.grip},
        {"car.drive", def->car.drive},
        {"car.top_speed", def->car.top_speed},
        {"car.power", def->car.power},
        {"car.drag", def->car.drag},
        {"margin", def->margin},
        {"spacing", def->spacing},
        {"easing", def->easing},
        {"room, to either side,", fabsf(def->room)},
    };
    for (uint32_t i = 0; i < LAM_COUNT(settings); i++) {
        const float value = settings[i].value;
        if (value != 0 && !(value >= 1 / WIDEST_SCALE && value <= WIDEST_SCALE)) {
            return lam_error_set(
                error, LAM_INVALID, "a racing line's %s is %g; give %g to %g, or 0 for the default",
                settings[i].name, (double)value, (double)(1 / WIDEST_SCALE), (double)WIDEST_SCALE);
        }
    }
    return LAM_OK;
}

void lami_line_set_points(const lam_racetrack *track, const lami_strand *strand,
                          lam_raceline_point *points) {
    float along = 0;
    for (uint32_t i = 0; i < strand->count; i++) {
        const lami_strand_node *node = &strand->nodes[i];
        points[i] = (lam_raceline_point){{(float)node->base.x, (float)node->base.y},
                                         {(float)node->normal.y, (float)-node->normal.x},
                                         .distance = (float)(i * strand->step),
                                         .curvature = (float)node->curvature};
        if (track) {
            /* It never goes back, even where a hairpin's inside has no one place on the track. */
            points[i].spot = lam_racetrack_locate(track, points[i].position, along);
            const float gain = lam_racetrack_gap(track, along, points[i].spot.along);
            along = i > 0 && gain > 0 ? lam_max(along, points[i].spot.along) : along;
            points[i].spot.along = along;
        }
    }
}

static void make_index(lam_raceline *line) {
    uint32_t at = 0;
    for (uint32_t part = 0; part < line->count; part++) {
        const float start = line->track_length * (float)part / (float)line->count;
        while (at + 1 + line->open < line->count && line->points[at + 1].spot.along < start) {
            at++;
        }
        line->index[part] = at;
    }
}

static bool fill(lam_raceline *line, const lam_raceline_def *def, const lami_strand *strand,
                 lam_arena *scratch) {
    line->count = strand->count;
    line->open = strand->open;
    line->length = (float)(strand->step * lami_strand_spans(strand));
    line->points = lam_arena_allocate(&line->arena, line->count, sizeof *line->points);
    line->index = lam_arena_allocate(&line->arena, line->count, sizeof *line->index);
    float *speeds = lam_arena_allocate(scratch, line->count, sizeof *speeds);
    if (!line->points || !line->index || !speeds) {
        return false;
    }
    lami_line_set_points(line->track, strand, line->points);
    if (line->open) {
        line->points[line->count - 1].spot.along = line->track_length;
    }
    make_index(line);
    line->time = lam_raceline_profile(line, &def->car, def->surface, speeds);
    double time = 0;
    for (uint32_t i = 0; i < line->count; i++) {
        time += i > 0 ? 2 * strand->step / (double)(speeds[i - 1] + speeds[i]) : 0;
        line->points[i].speed = speeds[i];
        line->points[i].time = (float)time;
    }
    return lami_line_find_corners(line, &def->car);
}

lam_raceline *lam_raceline_create(const lam_raceline_def *def, lam_error *error) {
    if (check_def(def, error) != LAM_OK) {
        return NULL;
    }
    lam_raceline_def complete = *def;
    complete.car = lami_line_complete_car(&def->car);
    complete.margin = lam_or_default(def->margin, 0.75f);
    complete.spacing = lam_or_default(def->spacing, 2);
    complete.easing = lam_or_default(def->easing, 1);

    lam_raceline made = {{def->allocator}, def->track};
    made.track_length = lam_racetrack_length(def->track);
    lam_arena scratch = {def->allocator};
    lami_strand strand = {0};
    lam_raceline *line = NULL;
    if (lami_line_plan(&complete, &scratch, &strand, &made.track_width, error) == LAM_OK) {
        if (fill(&made, &complete, &strand, &scratch)) {
            line = lam_arena_allocate(&made.arena, 1, sizeof *line);
        }
        if (!line) {
            lam_error_set(error, LAM_NO_MEMORY, "out of memory for a racing line");
        }
    }
    lam_arena_release(&scratch);
    if (line) {
        *line = made;
    } else {
        lam_arena_release(&made.arena);
    }
    return line;
}

void lam_raceline_destroy(lam_raceline *line) {
    if (line) {
        lam_arena arena = line->arena;
        lam_arena_release(&arena);
    }
}

const lam_raceline_point *lam_raceline_points(const lam_raceline *line, uint32_t *count) {
    if (count) {
        *count = line->count;
    }
    return line->points;
}

float lam_raceline_length(const lam_raceline *line) {
    return line->length;
}

float lam_raceline_time(const lam_raceline *line) {
    return line->time;
}

const lam_raceline_corner *lam_raceline_corners(const lam_raceline *line, uint32_t *count) {
    if (count) {
        *count = line->corner_count;
    }
    return line->corners;
}

/* ---- Between the points ---- */

static uint32_t find_span(const lam_raceline *line, float along) {
    const uint32_t part = (uint32_t)(along / line->track_length * (float)line->count);
    uint32_t at = line->index[part < line->count ? part : line->count - 1];
    while (at + 1 + line->open < line->count && line->points[at + 1].spot.along <= along) {
        at++;
    }
    return at;
}

/* Of the values at four points in a row, what a curve adds to the chord between the middle two. */
static float bow(float before, float from, float to, float after, float share) {
    const float bend = lam_lerp(before - 2 * from + to, from - 2 * to + after, share);
    return bend * share * (share - 1) / 2;
}

lam_raceline_point lam_raceline_at(const lam_raceline *line, float along) {
    if (!(along >= 0 && along < line->track_length)) {
        along = isfinite(along) ? lam_racetrack_wrap(line->track, along) : 0;
    }
    const uint32_t at = find_span(line, along);
    const uint32_t last = line->count - 1;
    const lam_raceline_point *from = &line->points[at];
    const lam_raceline_point *to = at < last ? from + 1 : line->points;
    const float step = line->points[1].distance;
    const float gap = (at < last ? to->spot.along : line->track_length) - from->spot.along;
    const float share = gap > 0 ? lam_clamp((along - from->spot.along) / gap, 0, 1) : 0;
    const float rest = 1 - share;

    lam_raceline_point point = {
        .spot = {along, lam_lerp(from->spot.across, to->spot.across, share)},
        .distance = from->distance + share * step,
        .curvature = lam_lerp(from->curvature, to->curvature, share)};
    if (!line->open || (at > 0 && at + 1 < last)) {
        const lam_raceline_point *before = at > 0 ? from - 1 : &line->points[last];
        const lam_raceline_point *after = at + 1 == last ? line->points : to + 1;
        point.spot.across +=
            bow(before->spot.across, from->spot.across, to->spot.across, after->spot.across, share);
    }
    /* Hermite's cubic. The direction comes from the curvatures, as floats blur its derivative. */
    lam_vec2 offset = lam_vec2_scale(lam_vec2_subtract(to->position, from->position),
                                     share * share * (3 - 2 * share));
    offset = lam_vec2_advance(offset, from->direction, step * share * rest * rest);
    offset = lam_vec2_advance(offset, to->direction, -step * share * share * rest);
    point.position = lam_vec2_add(from->position, offset);
    const lam_vec2 mean =
        lam_vec2_advance(lam_vec2_scale(from->direction, rest), to->direction, share);
    const float lead = (from->curvature - to->curvature) * step * share * rest / 2;
    point.direction =
        lam_vec2_normalize(lam_vec2_advance(mean, lam_vec2_perpendicular(mean), lead));
    point.speed = sqrtf(lam_lerp(from->speed * from->speed, to->speed * to->speed, share));
    point.time = from->time + (share > 0 ? 2 * share * step / (from->speed + point.speed) : 0);
    return point;
}
