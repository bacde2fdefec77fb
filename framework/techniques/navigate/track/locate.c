/* Between the world and track coordinates. */
#include "track.h"

float lam_racetrack_wrap(const lam_racetrack *track, float along) {
    if (along >= 0 && along < track->length) {
        return along;
    }
    if (track->def.open) {
        return along > 0 ? track->length : 0;
    }
    const float rest = fmodf(along, track->length);
    const float wrapped = rest < 0 ? rest + track->length : rest;
    return wrapped < track->length ? wrapped : 0;
}

float lam_racetrack_gap(const lam_racetrack *track, float from, float to) {
    const float half = track->length / 2;
    const float gap = to - from;
    if (track->def.open || fabsf(gap) <= half) {
        return gap;
    }
    const float rest = fabsf(gap) < track->length ? gap : fmodf(gap, track->length);
    return fabsf(rest) <= half ? rest : rest - copysignf(track->length, rest);
}

/* `along` is wrapped. */
static uint32_t stretch_at(const lam_racetrack *track, float along) {
    const uint32_t last = track->stretch_count - 1;
    const uint32_t step = (uint32_t)(along * track->index_scale);
    uint32_t stretch = track->index[step < last ? step : last];
    while (stretch < last && track->gates[stretch + 1].along <= along) {
        stretch++;
    }
    while (stretch > 0 && track->gates[stretch].along > along) {
        stretch--;
    }
    return stretch;
}

static float share_at(const track_gate *gate, float along) {
    return (along - gate->along) / (gate[1].along - gate->along);
}

/* Where the rib meets the straight edge between the gates. If the ribs turn while the width
 * changes, that is not quite the mean of the gates' reaches. */
static float reach_at(const track_gate *gate, int side, float share) {
    const float first = gate[0].reaches[side];
    const float second = gate[1].reaches[side];
    const lam_vec2 spread =
        lam_vec2_advance(lam_vec2_scale(gate[1].rib, second), gate[0].rib, -first);
    const lam_vec2 edge = lam_vec2_advance(track_step(gate), spread, track_sign(side));
    const float early = (1 - share) * lam_vec2_cross(edge, gate[0].rib);
    const float late = share * lam_vec2_cross(edge, gate[1].rib);
    const bool is_sound = early >= 0 && late >= 0 && early + late > 0;
    return lam_lerp(first, second, is_sound ? late / (early + late) : share);
}

lam_racetrack_section lam_racetrack_section_at(const lam_racetrack *track, float along) {
    const float within = lam_racetrack_wrap(track, along);
    const track_gate *gate = &track->gates[stretch_at(track, within)];
    const float share = share_at(gate, within);
    const float fading = gate->length / track_blend(gate);
    const float first = lam_max(1 - share * fading, 0);
    const float second = lam_max(1 - (1 - share) * fading, 0);
    lam_vec2 direction = lam_vec2_scale(track_step(gate), (1 - first - second) / gate->length);
    direction = lam_vec2_advance(direction, gate[0].tangent, first);
    direction = lam_vec2_advance(direction, gate[1].tangent, second);
    return (lam_racetrack_section){
        .center = track_mix(gate[0].center, gate[1].center, share),
        .direction = lam_vec2_normalize(direction),
        .right = reach_at(gate, TRACK_RIGHT, share),
        .left = reach_at(gate, TRACK_LEFT, share),
        .curvature = gate[0].curvature * first + gate[1].curvature * second,
    };
}

lam_vec2 lam_racetrack_position(const lam_racetrack *track, lam_racetrack_spot spot) {
    const float within = lam_racetrack_wrap(track, spot.along);
    const track_gate *gate = &track->gates[stretch_at(track, within)];
    const float share = share_at(gate, within);
    const float beyond = track->def.open ? (spot.along - within) / gate->length : 0;
    const lam_vec2 offset =
        lam_vec2_advance(lam_vec2_scale(track_step(gate), share + beyond),
                         track_mix(gate[0].rib, gate[1].rib, share), spot.across);
    return lam_vec2_add(gate->center, offset);
}

/* Positive ahead of the gate's rib. */
static float lead(const track_gate *gate, lam_vec2 position) {
    return lam_vec2_cross(lam_vec2_subtract(position, gate->center), gate->rib);
}

/* Steps one way while the position lies beyond the gate on that side. Returns how many it took. */
static uint32_t walk_one_way(const lam_racetrack *track, lam_vec2 position, bool goes_forward,
                             uint32_t *stretch) {
    uint32_t steps = 0;
    for (; steps < track->stretch_count; steps++) {
        const track_gate *gate = &track->gates[*stretch];
        const bool is_beyond =
            goes_forward ? lead(&gate[1], position) >= 0 : lead(&gate[0], position) < 0;
        const uint32_t next =
            goes_forward ? track_next(track, *stretch) : track_previous(track, *stretch);
        if (!is_beyond || next == *stretch) {
            break;
        }
        *stretch = next;
    }
    return steps;
}

/* Past the centre of a bend a position is beyond both gates, and the nearer answer is taken. */
uint32_t lami_racetrack_walk(const lam_racetrack *track, lam_vec2 position, float along) {
    uint32_t ahead = stretch_at(track, lam_racetrack_wrap(track, along));
    uint32_t behind = ahead;
    const uint32_t forward = walk_one_way(track, position, true, &ahead);
    const uint32_t backward = walk_one_way(track, position, false, &behind);
    return backward == 0 || (forward > 0 && forward <= backward) ? ahead : behind;
}

/* Past an open end, the track runs straight on. */
static lam_racetrack_spot spot_beyond(const track_gate *end, lam_vec2 position) {
    const lam_vec2 offset = lam_vec2_subtract(position, end->center);
    const float area = lam_vec2_cross(end->tangent, end->rib);
    return (lam_racetrack_spot){end->along + lam_vec2_cross(offset, end->rib) / area,
                                lam_vec2_cross(end->tangent, offset) / area};
}

/* The lead over the rib at a share of the stretch is a quadratic. This is the root at which it
 * falls, in the form that does not cancel. */
static float share_of(const track_gate *gate, float first_lead, float second_lead) {
    const lam_vec2 turn = lam_vec2_subtract(gate[1].rib, gate[0].rib);
    const double constant = (double)first_lead;
    const double square = (double)lam_vec2_cross(turn, track_step(gate));
    const double linear = (double)second_lead - constant - square;
    const double discriminant = linear * linear - 4 * square * constant;
    const double root = discriminant > 0 ? sqrt(discriminant) : 0;
    const double above = linear < 0 ? 2 * constant : linear + root;
    const double below = linear < 0 ? root - linear : -2 * square;
    if (!(above > 0 && below > 0)) {
        return 0;
    }
    return above < below ? (float)(above / below) : 1;
}

lam_racetrack_spot lami_racetrack_spot_in(const lam_racetrack *track, uint32_t stretch,
                                          lam_vec2 position) {
    const track_gate *gate = &track->gates[stretch];
    const float first_lead = lead(&gate[0], position);
    const float second_lead = lead(&gate[1], position);
    if (track->def.open && stretch + 1 == track->stretch_count && second_lead >= 0) {
        return spot_beyond(&gate[1], position);
    }
    if (track->def.open && stretch == 0 && first_lead < 0) {
        return spot_beyond(&gate[0], position);
    }
    const float share = share_of(gate, first_lead, second_lead);
    const lam_vec2 rib = track_mix(gate[0].rib, gate[1].rib, share);
    const lam_vec2 offset =
        lam_vec2_advance(lam_vec2_subtract(position, gate->center), track_step(gate), -share);
    return (lam_racetrack_spot){
        lam_racetrack_wrap(track, lam_lerp(gate[0].along, gate[1].along, share)),
        lam_vec2_dot(offset, rib) / lam_vec2_length_squared(rib)};
}

lam_racetrack_spot lam_racetrack_locate(const lam_racetrack *track, lam_vec2 position,
                                        float last_along) {
    return lami_racetrack_spot_in(track, lami_racetrack_walk(track, position, last_along),
                                  position);
}

/* The less the better: above 0 it is the distance from the road, and on the road it is below. */
static float misfit(const lam_racetrack *track, lam_racetrack_spot spot, lam_vec2 direction) {
    const lam_racetrack_section section = lam_racetrack_section_at(track, spot.along);
    const float aside = lam_max(spot.across - section.left, -spot.across - section.right);
    const float beyond = spot.along - lam_racetrack_wrap(track, spot.along);
    if (aside > 0 || beyond != 0) {
        return lam_vec2_length(lam_vec2_make(lam_max(aside, 0), beyond));
    }
    /* Between stretches that run alike, the one that holds it more deeply. */
    const float depth_weight = 0.1f;
    return depth_weight * aside / (section.left + section.right) - 1 -
           lam_vec2_dot(section.direction, direction);
}

lam_racetrack_spot lam_racetrack_find(const lam_racetrack *track, lam_vec2 position,
                                      lam_vec2 direction) {
    const lam_vec2 unit = lam_vec2_normalize(direction);
    const uint32_t count = track->stretch_count;
    lam_racetrack_spot best = {0};
    float least = INFINITY;
    bool was_ahead = track->def.open;
    for (uint32_t i = 0; i <= count + track->def.open; i++) {
        const bool is_ahead = i <= count && lead(&track->gates[i], position) >= 0;
        if (was_ahead && !is_ahead) {
            const lam_racetrack_spot spot =
                i == 0 || i > count ? spot_beyond(&track->gates[i == 0 ? 0 : count], position)
                                    : lami_racetrack_spot_in(track, i - 1, position);
            const float fit = misfit(track, spot, lam_vec2_is_finite(unit) ? unit : (lam_vec2){0});
            best = fit < least ? spot : best;
            least = lam_min(fit, least);
        }
        was_ahead = is_ahead;
    }
    return least < INFINITY ? best : lam_racetrack_locate(track, position, 0);
}
