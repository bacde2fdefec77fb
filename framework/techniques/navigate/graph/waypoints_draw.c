/* A waypoint network as lines, circles and words. */
#include "waypoint_network.h"

enum {
    CLOSED_FAINTNESS = 4
};

static const float POINT_SHARE = 0.02f; /* of the mean length of a link */

/* A link that crosses a seam is drawn from each of its points. */
static void draw_link(const lam_waypoints *network, const network_link *link, const lam_draw *draw,
                      lam_color color) {
    color.alpha = link->closed ? color.alpha / CLOSED_FAINTNESS : color.alpha;
    const lam_vec2 offset = link_offset(network, link);
    const lam_vec2 from = point_position(network, link->from);
    const lam_vec2 to = point_position(network, link->to);
    const lam_vec2 plain = lam_vec2_subtract(to, from);
    void (*stroke)(const lam_draw *, lam_vec2, lam_vec2, lam_color) =
        link->one_way ? lam_draw_arrow : lam_draw_line;
    stroke(draw, from, lam_vec2_add(from, offset), color);
    if (plain.x != offset.x || plain.y != offset.y) {
        stroke(draw, lam_vec2_subtract(to, offset), to, color);
    }
    const lam_vec2 middle = lam_plane_wrap(&network->plane, link_middle(network, link));
    if (link->gate) {
        const lam_vec2 across = lam_vec2_perpendicular(lam_vec2_normalize(offset));
        lam_draw_line(draw, lam_vec2_advance(middle, across, -link->width / 2),
                      lam_vec2_advance(middle, across, link->width / 2), color);
    }
    if (link->kind.id != 0) {
        /* A kind that came only by loading has a number and no text. */
        const char *kind = lam_names_text(&network->kinds, link->kind);
        lam_draw_text(draw, middle, color, "%s", kind ? kind : "special");
    }
}

void lam_waypoints_draw(const lam_waypoints *network, const lam_draw *draw, lam_color color) {
    if (!network || !draw) {
        return;
    }
    float length = 0;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < network->link_count; slot++) {
        const network_link *link = &network->links[slot];
        if (link->present) {
            draw_link(network, link, draw, color);
            length += lam_vec2_length(link_offset(network, link));
            count++;
        }
    }
    const float radius = count > 0 ? POINT_SHARE * length / (float)count : 0;
    for (uint32_t point = 0; point < network->point_count; point++) {
        if (network->points[point].present) {
            lam_draw_circle(draw, point_position(network, point), radius, color);
        }
    }
}
