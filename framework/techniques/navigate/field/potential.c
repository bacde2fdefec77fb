#include <lamina/techniques/navigate/potential.h>

#include "groper.h"

enum {
    PATIENCE_RADII = 4
};

/* A step must gain what this share of a stride does on the usual slope, or a body creeping into
 * a trap would never be seen to stop. */
#define LEAST_GAIN 0.1f

/* The cosine of a turn that is more than a swerve. */
#define TURNING_BACK (-0.2f)

/* Places this share of the walls' reach apart are one corner. */
#define SAME_CORNER 1e-3f

typedef struct survey {
    lam_slope slope;
    lam_vec2 pull;              /* of the attractors alone */
    const lam_charge *greatest; /* the attractor that pulls hardest, or NULL */
    float greatest_pull;
    float steepest; /* the strongest single pull or push */
} survey;

/* The share of full strength, and its integral, where `left` runs from 1 to 0 across the reach. */
static float fade(uint32_t falloff, float left, float *area) {
    switch (falloff) {
    case LAM_FALLOFF_QUADRATIC:
        *area = left * left * left / 3;
        return left * left;
    case LAM_FALLOFF_SMOOTH:
        *area = left * left * left * (1 - left / 2);
        return left * left * (3 - 2 * left);
    case LAM_FALLOFF_NONE:
        *area = left;
        return left > 0 ? 1.0f : 0.0f;
    default:
        *area = left * left / 2;
        return left;
    }
}

/* A charge's pull at a distance, and its part of the value. */
static float pull_at(const lam_charge *charge, float distance, float *value) {
    const float beyond = distance - charge->radius;
    if (charge->reach == 0 || isinf(charge->reach)) {
        *value = charge->strength * beyond;
        return charge->strength;
    }
    float area = 0;
    const float share = fade(charge->falloff, lam_clamp(1 - beyond / charge->reach, 0, 1), &area);
    *value = -charge->strength * (area * charge->reach + lam_max(-beyond, 0));
    return charge->strength * share;
}

static float add_charge(survey *found, const lam_charge *charge, float distance, lam_vec2 away) {
    float value = 0;
    const float pull = pull_at(charge, distance, &value);
    if (!isfinite(pull + value + distance) || !(charge->radius >= 0 && charge->reach >= 0)) {
        return 0;
    }
    found->slope.value += value;
    found->slope.gradient = lam_vec2_advance(found->slope.gradient, away, pull);
    found->steepest = lam_max(found->steepest, fabsf(pull));
    return pull;
}

/* Whether a face is nearest at an end that it shares with a nearer face. */
static bool is_counted(const lam_wall_face *faces, uint32_t index, float tolerance) {
    const lam_vec2 place = faces[index].nearest;
    for (uint32_t i = 0; i < index; i++) {
        if (lam_vec2_length(lam_vec2_subtract(faces[i].from, place)) <= tolerance ||
            lam_vec2_length(lam_vec2_subtract(faces[i].to, place)) <= tolerance) {
            return true;
        }
    }
    return false;
}

static void add_walls(survey *found, const lam_potential *field, const lam_groper *body) {
    const lam_charge wall = {.strength = -field->wall_strength,
                             .radius = body->radius,
                             .reach = lam_or_default(field->wall_reach, 2 * body->radius),
                             .falloff = LAM_FALLOFF_QUADRATIC};
    if (!(field->wall_strength > 0 && wall.reach > 0)) {
        return;
    }
    lam_wall_face faces[GROPER_FACES];
    const uint32_t count = lam_walls_near(body->walls, body->plane, body->position,
                                          wall.radius + wall.reach, faces, GROPER_FACES);
    for (uint32_t i = 0; i < count; i++) {
        if (!is_counted(faces, i, SAME_CORNER * wall.reach)) {
            add_charge(found, &wall, faces[i].distance, lam_wall_face_away(&faces[i]));
        }
    }
}

static lam_vec2 offset_from(const lam_charge *charge, const lam_groper *body) {
    return body->plane ? lam_plane_offset(body->plane, charge->position, body->position)
                       : lam_vec2_subtract(body->position, charge->position);
}

static survey survey_at(const lam_potential *field, const lam_groper *body) {
    survey found = {0};
    for (uint32_t i = 0; field->charges && i < field->charge_count; i++) {
        const lam_charge *charge = &field->charges[i];
        const lam_vec2 offset = offset_from(charge, body);
        const lam_vec2 away = lam_vec2_normalize(offset);
        const float pull = add_charge(&found, charge, lam_vec2_length(offset), away);
        if (pull > 0) {
            found.pull = lam_vec2_advance(found.pull, away, -pull);
        }
        if (pull > found.greatest_pull) {
            found.greatest = charge;
            found.greatest_pull = pull;
        }
    }
    add_walls(&found, field, body);
    return found;
}

lam_slope lam_potential_at(const lam_potential *field, const lam_groper *body) {
    return field && body ? survey_at(field, body).slope : (lam_slope){0};
}

/* Downhill. Where pushes oppose the pull, up to as much as the pull is added along the contour, on
 * the side that the pull favours: that carries a body round a repulsor without its losing height.
 */
static lam_vec2 downhill(const survey *here) {
    const lam_vec2 down = lam_vec2_scale(here->slope.gradient, -1);
    const lam_vec2 push = lam_vec2_subtract(down, here->pull);
    const float opposed = -lam_vec2_dot(lam_vec2_normalize(push), lam_vec2_normalize(here->pull));
    if (!(opposed > 0)) {
        return down;
    }
    const float side = lam_vec2_cross(push, here->pull) >= 0 ? opposed : -opposed;
    const lam_vec2 swerve = lam_vec2_limit(push, lam_vec2_length(here->pull));
    return lam_vec2_advance(down, lam_vec2_perpendicular(swerve), side);
}

/* What is left of a force once the walls have taken their part. */
static lam_vec2 slide(const lam_groper *body, lam_vec2 force) {
    for (int walls_met = 0; walls_met < 2; walls_met++) {
        lam_hit hit;
        if (!lam_walls_sweep(body->walls, body->plane, body->position,
                             lam_vec2_scale(lam_vec2_normalize(force), body->stride),
                             body->radius + body->gap, &hit)) {
            return force;
        }
        const lam_vec2 along = lam_vec2_perpendicular(hit.normal);
        force = lam_vec2_scale(along, lam_vec2_dot(along, force));
    }
    return lam_vec2_make(0, 0);
}

/* The weakest mixture of the force here and that a stride on. What the two disagree about cancels,
 * so a body runs along a valley and not from side to side, and stops short of a pit's far side. */
static lam_vec2 steady_force(const lam_potential *field, const lam_groper *body,
                             const survey *here) {
    const lam_vec2 force = slide(body, downhill(here));
    lam_groper ahead = *body;
    ahead.position = lam_vec2_advance(body->position, lam_vec2_normalize(force), body->stride);
    const survey there = survey_at(field, &ahead);
    const lam_vec2 change = lam_vec2_subtract(slide(&ahead, downhill(&there)), force);
    const float squared = lam_vec2_length_squared(change);
    if (!(squared > 0) || there.steepest == 0) {
        return force;
    }
    const float share = lam_clamp(-lam_vec2_dot(force, change) / squared, 0, 1);
    return slide(body, lam_vec2_advance(force, change, share));
}

/* The slope that gains are measured against. */
static float usual_slope(const survey *here) {
    return here->greatest ? here->greatest_pull : here->steepest;
}

/* The old low is measured afresh, because the charges may have moved. */
static void note_progress(lam_descent *descent, const lam_potential *field, const lam_groper *body,
                          const survey *here) {
    lam_groper before = *body;
    before.position = descent->lowest;
    const float margin = (descent->escaping ? body->radius : LEAST_GAIN * body->stride);
    if (!descent->started ||
        here->slope.value + margin * usual_slope(here) < survey_at(field, &before).slope.value) {
        *descent =
            (lam_descent){.started = true, .lowest = body->position, .heading = descent->heading};
    } else {
        /* A level walk that leads straight on, as round a wide repulsor, is not idle. */
        const lam_vec2 onward =
            lam_vec2_normalize(lam_plane_offset(body->plane, descent->lowest, body->position));
        descent->idle += body->stride * lam_max(1 - lam_vec2_dot(onward, descent->heading), 0);
    }
}

lam_vec2 lam_descent_step(lam_descent *descent, const lam_potential *field,
                          const lam_groper *given) {
    lam_groper body;
    if (!descent || !field || !lami_groper_complete(given, &body)) {
        return lam_vec2_make(0, 0);
    }
    const survey here = survey_at(field, &body);
    if (here.greatest && lam_vec2_length(offset_from(here.greatest, &body)) <=
                             lam_max(here.greatest->radius, body.stride)) {
        *descent = (lam_descent){0};
        return lam_vec2_make(0, 0);
    }
    note_progress(descent, field, &body, &here);
    const float patience = PATIENCE_RADII * lam_max(body.radius, body.stride);
    if (descent->idle < patience || !here.greatest) {
        const lam_vec2 direction = lam_vec2_normalize(steady_force(field, &body, &here));
        lam_groper ahead = body;
        ahead.position = lam_vec2_advance(body.position, direction, body.stride);
        const float gain = here.slope.value - survey_at(field, &ahead).slope.value;
        /* Before a repulsor, the way round is level at first. */
        if (gain > LEAST_GAIN * body.stride * usual_slope(&here) ||
            (here.greatest && lam_vec2_dot(direction, descent->heading) > TURNING_BACK &&
             lam_vec2_length_squared(direction) > 0)) {
            descent->escaping = false;
            descent->heading = direction;
            return direction;
        }
        descent->idle = patience;
    }
    descent->escaping = here.greatest != NULL;
    return here.greatest ? lam_detour_step(&descent->detour, &body, here.greatest->position)
                         : lam_vec2_make(0, 0);
}

const lam_table *lam_charge_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_charge, position, LAM_VEC2),  LAM_FIELD(lam_charge, strength, LAM_FLOAT),
        LAM_FIELD(lam_charge, radius, LAM_FLOAT),   LAM_FIELD(lam_charge, reach, LAM_FLOAT),
        LAM_FIELD(lam_charge, falloff, LAM_UINT32),
    };
    static const lam_table table = LAM_TABLE(lam_charge, fields);
    return &table;
}

const lam_table *lam_descent_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lam_descent, started, LAM_BOOL),
        LAM_FIELD(lam_descent, escaping, LAM_BOOL),
        LAM_FIELD(lam_descent, lowest, LAM_VEC2),
        LAM_FIELD(lam_descent, idle, LAM_FLOAT),
        LAM_FIELD(lam_descent, heading, LAM_VEC2),
        LAM_FIELD_STRUCT(lam_descent, detour, &lami_detour_table),
    };
    static const lam_table table = LAM_TABLE(lam_descent, fields);
    return &table;
}
