/* A circle that slides until it touches a wall. */
#include "faces.h"

enum {
    /* A slanting sweep is asked about in pieces of at least this many radii, because its bounding
     * rectangle holds far more wall than it can touch. */
    PIECE_RADII = 16,
    MOST_PIECES = 32,
    MOST_RESTS = 4,
    MOST_FELT = 8,
    FELT_RADII = 2
};

/* Moving into a wall at a smaller angle than this is sliding along it, but for rounding. */
#define GRAZING_SINE 1e-5f

/* Lengths that differ by this share of the radius are the same but for rounding. */
#define ROUNDING 1e-3f

/* A wall that the circle touches from the start, and is not moving into. */
typedef struct rest {
    lam_vec2 away;
    float height;
} rest;

typedef struct sweep {
    face_view view;
    lam_vec2 lead; /* from the start to the middle of the piece being asked about */
    lam_vec2 direction;
    float radius;
    float travel; /* to the first touch so far, or else all the way */
    lam_vec2 normal;
    bool touched, at_corner;
    rest rests[MOST_RESTS];
    uint32_t rest_count;
} sweep;

static void touch(sweep *slide, float travel, lam_vec2 normal, bool at_corner) {
    travel = lam_max(travel, 0);
    const bool squarer =
        lam_vec2_dot(normal, slide->direction) < lam_vec2_dot(slide->normal, slide->direction);
    if (travel < slide->travel || (travel == slide->travel && squarer)) {
        slide->travel = travel;
        slide->normal = normal;
        slide->touched = true;
        slide->at_corner = at_corner;
    }
}

/* A wall may be listed in pieces. Where they join is no corner to a circle that slides along it. */
static bool lies_flush(const sweep *slide, lam_vec2 corner) {
    for (const rest *wall = slide->rests; wall < slide->rests + slide->rest_count; wall++) {
        if (-lam_vec2_dot(corner, wall->away) >= wall->height - ROUNDING * slide->radius) {
            return true;
        }
    }
    return false;
}

static void try_corner(sweep *slide, lam_vec2 corner) {
    const float ahead = lam_vec2_dot(corner, slide->direction);
    const float aside = lam_vec2_cross(slide->direction, corner);
    const float room = slide->radius * slide->radius - aside * aside;
    if (room > 0 && ahead > GRAZING_SINE * fabsf(aside) && !lies_flush(slide, corner)) {
        const float travel = lam_max(ahead - sqrtf(room), 0);
        const lam_vec2 center = lam_vec2_scale(slide->direction, travel);
        touch(slide, travel, lam_vec2_normalize(lam_vec2_subtract(center, corner)), true);
    }
}

static void try_face(void *context, lam_vec2 from, lam_vec2 to) {
    sweep *slide = context;
    const lam_vec2 start = lam_vec2_subtract(slide->view.eye, slide->lead);
    lam_wall_face face;
    if (!face_measure(lam_vec2_subtract(from, start), lam_vec2_subtract(to, start), &face) ||
        face_is_turned_away(&face)) {
        return;
    }
    const float height = -lam_vec2_dot(face.from, face.normal);
    const float closing = -lam_vec2_dot(slide->direction, face.normal);
    if (closing > GRAZING_SINE) {
        const float travel = lam_max((height - slide->radius) / closing, 0);
        const lam_vec2 center = lam_vec2_scale(slide->direction, travel);
        if (lam_vec2_cross(lam_vec2_subtract(center, face.from), face.normal) >= 0 &&
            lam_vec2_cross(lam_vec2_subtract(center, face.to), face.normal) <= 0) {
            touch(slide, travel, face.normal, false);
            return;
        }
    } else if (height <= slide->radius && lam_vec2_cross(face.from, face.normal) <= 0 &&
               lam_vec2_cross(face.to, face.normal) >= 0) {
        return;
    }
    try_corner(slide, face.from);
    try_corner(slide, face.to);
}

static void sweep_faces(const lam_walls *walls, const lam_plane *plane, lam_vec2 from,
                        sweep *slide) {
    const float length = slide->travel;
    float wanted = lam_min(length / (PIECE_RADII * slide->radius), MOST_PIECES);
    if (plane) {
        /* No piece may reach further than a wrap. */
        const lam_vec2 wrap = plane->wrap;
        const float laps = lam_max(wrap.x > 0 ? fabsf(slide->direction.x) * length / wrap.x : 0,
                                   wrap.y > 0 ? fabsf(slide->direction.y) * length / wrap.y : 0);
        wanted = lam_max(wanted, laps);
    }
    const float piece = length / (floorf(wanted) + 1);
    const lam_vec2 reach = {fabsf(slide->direction.x) * piece / 2 + slide->radius,
                            fabsf(slide->direction.y) * piece / 2 + slide->radius};
    for (int i = 0; i <= LAM_PLANE_MAX_SEAMS && (float)i * piece < slide->travel; i++) {
        slide->lead = lam_vec2_scale(slide->direction, ((float)i + 0.5f) * piece);
        faces_visit(walls, plane, lam_vec2_add(from, slide->lead), reach, try_face, &slide->view);
    }
}

/* Each ray starts abreast of the centre. What it strikes is taken for a corner, and then for a flat
 * wall if another ray finds that wall where the circle would touch it. */
static void sweep_rays(const lam_walls *walls, const lam_plane *plane, lam_vec2 from,
                       sweep *slide) {
    static const float lanes[] = {0, -0.5f, 0.5f, -0.99f, 0.99f};
    const lam_vec2 sideways = lam_vec2_perpendicular(slide->direction);
    const lam_vec2 ray = lam_vec2_scale(slide->direction, slide->travel + slide->radius);
    for (size_t i = 0; i < LAM_COUNT(lanes); i++) {
        const lam_vec2 start = lam_vec2_scale(sideways, lanes[i] * slide->radius);
        lam_hit hit = {0};
        if (!lam_walls_cast(walls, plane, lam_vec2_add(from, start), ray, &hit)) {
            continue;
        }
        const float closing = -lam_vec2_dot(slide->direction, hit.normal);
        if (!(closing > GRAZING_SINE)) {
            continue;
        }
        const lam_vec2 place = lam_vec2_advance(start, ray, hit.share);
        const float height = -lam_vec2_dot(place, hit.normal);
        const float travel = lam_max((height - slide->radius) / closing, 0);
        const lam_vec2 feeler = lam_vec2_scale(hit.normal, -1.01f * slide->radius);
        if (lam_walls_cast(walls, plane, lam_vec2_advance(from, slide->direction, travel), feeler,
                           NULL)) {
            touch(slide, travel, hit.normal, false);
        } else {
            try_corner(slide, place);
        }
    }
}

/* A corner can poke in between two rays, so the place where they let it stop is felt all round. */
static void feel_at_stop(const lam_walls *walls, const lam_plane *plane, lam_vec2 from,
                         sweep *slide) {
    lam_wall_face faces[MOST_FELT];
    slide->lead = lam_vec2_scale(slide->direction, slide->travel);
    const uint32_t count = lam_walls_near(walls, plane, lam_vec2_add(from, slide->lead),
                                          FELT_RADII * slide->radius, faces, MOST_FELT);
    for (const lam_wall_face *face = faces; face < faces + count; face++) {
        try_face(slide, face->from, face->to);
    }
}

static void sweep_once(const lam_walls *walls, const lam_plane *plane, lam_vec2 from,
                       sweep *slide) {
    if (walls->faces) {
        sweep_faces(walls, plane, from, slide);
    } else {
        sweep_rays(walls, plane, from, slide);
        feel_at_stop(walls, plane, from, slide);
    }
}

/* Few sweeps need to know what they rest on, so it is asked only once a corner has stopped one. */
static void sweep_past_joins(const lam_walls *walls, const lam_plane *plane, lam_vec2 from,
                             sweep *slide) {
    sweep again = *slide;
    sweep_once(walls, plane, from, slide);
    if (!slide->at_corner) {
        return;
    }
    lam_wall_face faces[MOST_RESTS];
    const uint32_t count =
        lam_walls_near(walls, plane, from, slide->radius * (1 + ROUNDING), faces, MOST_RESTS);
    for (const lam_wall_face *face = faces; face < faces + count; face++) {
        const lam_vec2 away = lam_wall_face_away(face);
        if (face->distance >= 0 && lam_vec2_dot(away, slide->direction) >= -GRAZING_SINE) {
            again.rests[again.rest_count++] = (rest){away, face->distance};
        }
    }
    if (again.rest_count > 0) {
        sweep_once(walls, plane, from, &again);
        *slide = again;
    }
}

bool lam_walls_sweep(const lam_walls *walls, const lam_plane *plane, lam_vec2 from, lam_vec2 offset,
                     float radius, lam_hit *hit) {
    if (!(radius > 0)) {
        return lam_walls_cast(walls, plane, from, offset, hit);
    }
    const float length = lam_vec2_length(offset);
    if (!walls || !(length > 0) || !isfinite(length + radius) || !lam_vec2_is_finite(from)) {
        return false;
    }
    sweep slide = {
        .direction = {offset.x / length, offset.y / length}, .radius = radius, .travel = length};
    sweep_past_joins(walls, plane, from, &slide);
    if (slide.touched && hit) {
        *hit = (lam_hit){slide.travel / length, slide.normal};
    }
    return slide.touched;
}
