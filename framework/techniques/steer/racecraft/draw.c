/* A plan, and the rivals that shaped it. */
#include "parts.h"

enum {
    PATH_STEPS = 20
};

#define PATH_SECONDS 2.5f

static const lam_color path_color = {90, 220, 255, 255};
static const lam_color limit_color = {255, 90, 70, 255};
static const lam_color beside_color = {255, 210, 60, 255};
static const lam_color rival_color = {200, 200, 200, 160};

static lam_vec2 point_at(const lam_race_lines *lines, const lam_race_plan *plan, float along,
                         float aside) {
    along = lam_racetrack_wrap(lines->track, along);
    const lam_raceline *line = plan->side > 0   ? lines->left
                               : plan->side < 0 ? lines->right
                                                : lines->racing;
    const lam_racetrack_section road = lam_racetrack_section_at(lines->track, along);
    float across = lam_raceline_at(line, along).spot.across + plan->offset;
    across = plan->bounded ? lam_clamp(across, plan->least, plan->most) : across;
    across = lam_clamp(across, -road.right, road.left);
    return lam_racetrack_position(lines->track, (lam_racetrack_spot){along, across + aside});
}

void lam_racecraft_draw(const lam_race_lines *lines, const lam_traffic *traffic,
                        const lam_race_plan *plan, const lam_draw *draw) {
    const lam_racer *self = &traffic->self;
    if (traffic->count == 0) {
        return;
    }
    const float step = lam_max(self->speed, CRAWL) * PATH_SECONDS / PATH_STEPS;
    lam_vec2 from = point_at(lines, plan, self->spot.along, 0);
    for (int i = 1; i <= PATH_STEPS; i++) {
        const lam_vec2 to = point_at(lines, plan, self->spot.along + step * (float)i, 0);
        lam_draw_line(draw, from, to, path_color);
        from = to;
    }
    if (plan->limited && plan->within < step * PATH_STEPS) {
        const float along = self->spot.along + self->half_length + plan->within;
        lam_draw_line(draw, point_at(lines, plan, along, -self->half_width),
                      point_at(lines, plan, along, self->half_width), limit_color);
    }
    for (uint32_t i = 0; i < traffic->count; i++) {
        const lam_racer *rival = &traffic->rivals[i];
        const lam_color color = rival->hazard        ? limit_color
                                : rival->beside != 0 ? beside_color
                                                     : rival_color;
        lam_draw_circle(draw, rival->position, rival->half_length, color);
        if (rival->id == plan->rival) {
            lam_draw_arrow(draw, self->position, rival->position, color);
        }
    }
}
