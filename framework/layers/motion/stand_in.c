/* A distant walker's long strides. It feels for walls with a ray or two, rather than by their faces
 * as a crowd does. */
#include "walking.h"

/* Whether a wall lies within a stride and a radius. One that the walker is in does not count. If
 * so, `gap` is how far its centre is from that face. */
static bool feel(const lam_self *self, lam_vec2 stride, lam_vec2 *normal, float *gap) {
    const float length = lam_vec2_length(stride);
    const lam_vec2 ray = lam_vec2_scale(stride, length > 0 ? 1 + self->body->radius / length : 0);
    lam_hit hit;
    if (length == 0 ||
        !lam_walls_cast(lami_routing_walls(self), self->plane, self->body->position, ray, &hit)) {
        return false;
    }
    *normal = hit.normal;
    *gap = -lam_vec2_dot(ray, hit.normal) * hit.share;
    return hit.normal.x != 0 || hit.normal.y != 0;
}

/* A body with no radius keeps half of the gap, so that rounding never puts it in the wall. */
static float room_in(const lam_self *self, float gap) {
    return lam_max(gap - lam_or_default(self->body->radius, gap / 2), 0);
}

lam_vec2 lami_walker_stop_at_walls(const lam_self *self, lam_vec2 velocity) {
    lam_vec2 stride = lam_vec2_scale(velocity, self->interval);
    lam_vec2 normal;
    float gap;
    if (!feel(self, stride, &normal, &gap)) {
        return velocity;
    }
    /* It slides along the first wall, and stops short of a second. */
    const float excess = -lam_vec2_dot(stride, normal) - room_in(self, gap);
    stride = lam_vec2_advance(stride, normal, lam_max(excess, 0));
    if (feel(self, stride, &normal, &gap)) {
        const float into = -lam_vec2_dot(stride, normal);
        const float room = room_in(self, gap);
        stride = lam_vec2_scale(stride, into > room ? room / into : 1);
    }
    return lam_vec2_scale(stride, 1 / self->interval);
}
