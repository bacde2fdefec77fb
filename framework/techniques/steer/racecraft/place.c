/* Cars and the road, measured from the racing line. */
#include "parts.h"

/* Seconds within which a car that is heading for the road counts as on it. */
#define JOINING_SECONDS 1.5f
/* A car behind matters as much as one this many times as far ahead. */
#define BEHIND_WEIGHT 2.5f

/* The line crosses the road at a slant, which makes distances across the track look longer. */
static float slant_of(const lam_raceline_point *line, const lam_racetrack_section *section) {
    return lam_max(lam_vec2_dot(line->direction, section->direction), 0.5f);
}

road_slice lami_race_slice(const lam_race_lines *lines, float along) {
    along = lam_racetrack_wrap(lines->track, along);
    const lam_raceline_point line = lam_raceline_at(lines->racing, along);
    const lam_racetrack_section section = lam_racetrack_section_at(lines->track, along);
    const float slant = slant_of(&line, &section);
    const float across = line.spot.across;
    return (road_slice){
        .left_line = (lam_raceline_at(lines->left, along).spot.across - across) * slant,
        .right_line = (lam_raceline_at(lines->right, along).spot.across - across) * slant,
        .left_edge = (section.left - across) * slant,
        .right_edge = (-section.right - across) * slant,
        .speed = line.speed,
    };
}

lam_racer lam_racecraft_place(const lam_race_lines *lines, const lam_car *car,
                              const lam_car_motion *motion, float along) {
    const lam_raceline_point line = lam_raceline_at(lines->racing, along);
    const lam_racetrack_section section = lam_racetrack_section_at(lines->track, along);
    const lam_vec2 from_line = lam_vec2_subtract(motion->position, line.position);
    const float lead = lam_vec2_dot(line.direction, from_line);
    const lam_vec2 forward = lam_vec2_normalize(lam_vec2_advance(
        line.direction, lam_vec2_perpendicular(line.direction), line.curvature * lead));
    const lam_vec2 nose = lam_vec2_from_angle(motion->heading);
    const float straight = fabsf(lam_vec2_dot(forward, nose));
    const float askew = fabsf(lam_vec2_cross(forward, nose));
    const float slant = slant_of(&line, &section);
    const float across = line.spot.across + lam_vec2_cross(section.direction, from_line);
    return (lam_racer){
        .position = motion->position,
        .spot = {along, across},
        .distance = line.distance + lead,
        .offset = lam_vec2_cross(line.direction, from_line),
        .speed = lam_vec2_dot(forward, motion->velocity),
        .drift = lam_vec2_cross(forward, motion->velocity),
        .sweep = lam_vec2_cross(section.direction, motion->velocity),
        .half_length = (car->length * straight + car->width * askew) / 2,
        .half_width = (car->width * straight + car->length * askew) / 2,
        .line_speed = lam_max(line.speed, CRAWL * lam_or_default(car->metre, 1)),
        .metre = car->metre,
        .curvature = line.curvature,
        .left_room = section.left - across,
        .right_room = section.right + across,
        .left_edge = (section.left - line.spot.across) * slant,
        .right_edge = (-section.right - line.spot.across) * slant,
    };
}

static float gap_to(const lam_race_lines *lines, const lam_racer *self, const lam_racer *rival) {
    /* The track knows whether the shorter way passes the start. */
    const float direct = rival->spot.along - self->spot.along;
    const float wrapped = lam_racetrack_gap(lines->track, self->spot.along, rival->spot.along);
    float gap = rival->distance - self->distance;
    const float lap = lam_raceline_length(lines->racing);
    if (fabsf(wrapped - direct) > metres(self, 1) || fabsf(gap - wrapped) > lap / 2) {
        gap -= lap * floorf((gap - wrapped) / lap + 0.5f);
    }
    /* The inside of a bend is shorter. */
    const float inward = (self->curvature + rival->curvature) * (self->offset + rival->offset) / 4;
    return gap * lam_clamp(1 - inward, 0.5f, 1.2f);
}

static bool stays_off_road(const lam_racer *self, const lam_racer *rival) {
    const float side = sign_of(rival->offset - (rival->left_edge + rival->right_edge) / 2);
    const float edge = side > 0 ? rival->left_edge : rival->right_edge;
    const float beyond = side * (rival->offset - edge) - rival->half_width;
    const bool near = fabsf(rival->offset - self->offset) < 2 * lane_width(self, rival);
    const bool self_off = self->offset > self->left_edge || self->offset < self->right_edge;
    return beyond + lam_min(side * rival->drift, 0) * JOINING_SECONDS > metres(self, ELBOW_ROOM) &&
           !(near && self_off);
}

static float remoteness(const lam_racer *rival) {
    return rival->gap < 0 ? -rival->gap * BEHIND_WEIGHT : rival->gap;
}

void lam_racecraft_notice(const lam_race_lines *lines, lam_traffic *traffic, lam_racer rival) {
    if (stays_off_road(&traffic->self, &rival)) {
        return;
    }
    rival.gap = gap_to(lines, &traffic->self, &rival);
    if (traffic->count < LAM_TRAFFIC_RIVALS) {
        traffic->rivals[traffic->count++] = rival;
        return;
    }
    lam_racer *farthest = traffic->rivals;
    for (uint32_t i = 1; i < LAM_TRAFFIC_RIVALS; i++) {
        if (remoteness(&traffic->rivals[i]) > remoteness(farthest)) {
            farthest = &traffic->rivals[i];
        }
    }
    if (remoteness(&rival) < remoteness(farthest)) {
        *farthest = rival;
    }
}

const lam_racer *lami_race_rival(const lam_traffic *traffic, uint32_t id) {
    for (uint32_t i = 0; i < traffic->count && i < LAM_TRAFFIC_RIVALS; i++) {
        if (traffic->rivals[i].id == id) {
            return &traffic->rivals[i];
        }
    }
    return NULL;
}

next_corner lami_race_next_corner(const lam_race_lines *lines, float along) {
    uint32_t count = 0;
    const lam_raceline_corner *corners = lam_raceline_corners(lines->racing, &count);
    uint32_t next = 0;
    while (next < count && corners[next].apex < along) {
        next++;
    }
    if (count == 0 || (next == count && lam_racetrack_definition(lines->track).open)) {
        return (next_corner){0};
    }
    const lam_raceline_corner *corner = &corners[next % count];
    const float to_apex = lam_racetrack_wrap(lines->track, corner->apex - along);
    const float zone = lam_racetrack_wrap(lines->track, corner->apex - corner->braking);
    return (next_corner){corner, to_apex - zone, to_apex};
}
