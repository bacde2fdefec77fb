/* Each side of the road has one closed wall, with a post beside each station. A post stands no
 * further out than the middle of the largest empty disc that touches the edge there, so that walls
 * keep to their own stretch's half of any gap. Inside a bend too tight for that, posts are left out
 * and the wall cuts across the grass.
 */
#include "site.h"

#include <string.h>

#define RUN_OFF 10.0f
#define BEND_RUN_OFF 18.0f /* on the outside of a bend, and for BEND_AFTER beyond it */
#define BEND_BEFORE 30.0f
#define BEND_AFTER 60.0f
#define BEND_CURVATURE 0.006f
#define APEX_RUN_OFF 4.0f
#define CLOSE_RUN_OFF 2.5f /* behind the pits and at a bridge */
#define LEAST_RUN_OFF 0.3f

#define OWN_SHARE 0.9f  /* of the way to the middle of a gap */
#define SLOPE 0.25f     /* of a wall to the road, so that a car glances off */
#define SAME_BEND 50.0f /* along the track */
#define NOTCH 0.25f     /* the sine of a turn that is sharp enough to catch a car */
#define NOTCH_WIDTH 8.0f
#define MIN_PIECE 1.0f
#define MAX_PIECE 20.0f
#define STRAIGHT_ENOUGH 0.1f /* how far a post may be from a piece that replaces it */

typedef struct wall_post {
    lam_vec2 position;
    int station;
} wall_post;

typedef struct wall_list {
    circuit_barrier *pieces;
    uint32_t count;
} wall_list;

static lam_vec2 edge_at(const circuit_site *site, int at, int side) {
    const site_station *station = site_at(site, at);
    return site_beside(station, side, station->paved[side]);
}

static lam_vec2 nearest_on(lam_vec2 from, lam_vec2 to, lam_vec2 point) {
    const lam_vec2 run = lam_vec2_subtract(to, from);
    const float share = lam_vec2_dot(lam_vec2_subtract(point, from), run) /
                        lam_max(lam_vec2_length_squared(run), FLT_EPSILON);
    return lam_vec2_advance(from, run, lam_clamp(share, 0, 1));
}

static bool is_left_of(lam_vec2 from, lam_vec2 to, lam_vec2 point) {
    return lam_vec2_cross(lam_vec2_subtract(to, from), lam_vec2_subtract(point, from)) > 0;
}

static bool is_in_triangle(lam_vec2 first, lam_vec2 second, lam_vec2 third, lam_vec2 point) {
    const bool left = is_left_of(first, second, point);
    return is_left_of(second, third, point) == left && is_left_of(third, first, point) == left;
}

/* Whether a point is at least `distance` from all paving on the level of a station. */
static bool is_clear(const circuit_site *site, int station, lam_vec2 point, float distance) {
    for (int at = -1; site_next_near(site, point, site->widest + distance + site->step, &at);) {
        const lam_vec2 left = edge_at(site, at, SITE_LEFT), right = edge_at(site, at, SITE_RIGHT);
        const lam_vec2 next_left = edge_at(site, at + 1, SITE_LEFT);
        const lam_vec2 next_right = edge_at(site, at + 1, SITE_RIGHT);
        if ((site_distance(point, nearest_on(left, next_left, point)) < distance ||
             site_distance(point, nearest_on(right, next_right, point)) < distance ||
             is_in_triangle(left, right, next_right, point) ||
             is_in_triangle(left, next_right, next_left, point)) &&
            !site_is_apart(site, station, at)) {
            return false;
        }
    }
    return true;
}

/* A disc touches `foot` from the direction `out`. Its radius, shrunk until it holds no `point`. */
static float shrink(float radius, lam_vec2 foot, lam_vec2 out, lam_vec2 point) {
    const lam_vec2 to = lam_vec2_subtract(point, foot);
    const float squared = lam_vec2_length_squared(to), twice_out = 2 * lam_vec2_dot(to, out);
    return squared < radius * twice_out ? squared / twice_out : radius;
}

static float wanted_run_off(const circuit_site *site, int at, int side) {
    const site_station *station = &site->stations[at];
    if (station->at_bridge || station->paved[side] > station->width[side] + RUN_OFF / 2) {
        return CLOSE_RUN_OFF;
    }
    const int last = at + site_steps(site, BEND_BEFORE);
    for (int other = at - site_steps(site, BEND_AFTER); other <= last; other++) {
        if (-site_sign(side) * site_at(site, other)->line_curvature > BEND_CURVATURE) {
            return BEND_RUN_OFF;
        }
    }
    return RUN_OFF;
}

/* At a bridge's ends, walls must already keep to their own halves. */
static bool is_well_apart(const circuit_site *site, int at, int other) {
    const int spare = 2;
    return site_is_apart(site, at - spare, other - spare) &&
           site_is_apart(site, at + spare, other + spare);
}

static float possible_run_off(const circuit_site *site, int at, int side) {
    const int rounds = 3; /* the nearest point of an edge moves as the disc shrinks */
    const site_station *station = &site->stations[at];
    const lam_vec2 out = lam_vec2_scale(station->normal, site_sign(side));
    const lam_vec2 foot = edge_at(site, at, side);
    float to_others = wanted_run_off(site, at, side) / OWN_SHARE; /* from the edge */
    float in_bend = to_others + station->paved[side] / OWN_SHARE; /* from the centre line */
    const lam_vec2 middle = lam_vec2_advance(foot, out, to_others);
    const float range = to_others + site->widest + 2 * site->step;
    for (int other = -1; site_next_near(site, middle, range, &other);) {
        if (site_between(site, at, other) <= SAME_BEND || !site_is_other_stretch(site, at, other)) {
            in_bend = shrink(in_bend, station->center, out, site->stations[other].center);
        } else if (!is_well_apart(site, at, other)) {
            for (int round = 0; round < rounds * SITE_SIDES; round++) {
                const int edge = round / rounds;
                const lam_vec2 nearest =
                    nearest_on(edge_at(site, other, edge), edge_at(site, other + 1, edge),
                               lam_vec2_advance(foot, out, to_others));
                to_others = shrink(to_others, foot, out, nearest);
            }
        }
    }
    const float own = lam_max(OWN_SHARE * in_bend - station->paved[side], APEX_RUN_OFF);
    return lam_max(lam_min(OWN_SHARE * to_others, own), LEAST_RUN_OFF);
}

/* Twice round in each direction, so that a narrow place tapers both ways and across the line. */
static void taper(const circuit_site *site, int side) {
    for (int way = -1; way <= 1; way += 2) {
        for (int step = 0; step < 2 * site->count; step++) {
            const site_station *last = site_at(site, way * (step - 1));
            site_station *station = site_at(site, way * step);
            const float most =
                last->paved[side] + last->run_off[side] + SLOPE * site->step - station->paved[side];
            const float least = lam_min(last->run_off[side] + SLOPE * site->step, CLOSE_RUN_OFF);
            station->run_off[side] = lam_min(station->run_off[side], lam_max(most, least));
        }
    }
}

static int set_posts(const circuit_site *site, int side, wall_post *posts) {
    const float slack = 0.8f;
    int count = 0;
    for (int at = 0; at < site->count; at++) {
        const site_station *station = &site->stations[at];
        const float run_off = station->run_off[side];
        const lam_vec2 position = site_beside(station, side, station->paved[side] + run_off);
        if (is_clear(site, at, position, slack * lam_min(run_off, APEX_RUN_OFF)) &&
            (count == 0 || site_distance(position, posts[count - 1].position) > MIN_PIECE)) {
            posts[count++] = (wall_post){position, at};
        }
    }
    return count;
}

static bool do_cross(lam_vec2 from, lam_vec2 to, lam_vec2 other_from, lam_vec2 other_to) {
    return is_left_of(from, to, other_from) != is_left_of(from, to, other_to) &&
           is_left_of(other_from, other_to, from) != is_left_of(other_from, other_to, to);
}

/* How many posts after `at` make a loop that the wall can do without; 0 if none do. */
static int loop_after(const circuit_site *site, const wall_post *posts, int count, int at) {
    const wall_post *from = &posts[at], *to = &posts[(at + 1) % count];
    for (int ahead = 2; ahead < count / 2; ahead++) {
        const wall_post *other = &posts[(at + ahead) % count];
        if (site_between(site, from->station, other->station) > 2 * SAME_BEND) {
            break;
        }
        if (do_cross(from->position, to->position, other->position,
                     posts[(at + ahead + 1) % count].position) &&
            !site_is_apart(site, from->station, other->station)) {
            return ahead;
        }
    }
    return 0;
}

/* Inside a tight bend the posts overtake each other. */
static int remove_loops(const circuit_site *site, wall_post *posts, int count) {
    for (int at = 0; at < count; at++) {
        const int loop = loop_after(site, posts, count, at);
        if (!loop) {
            continue;
        }
        int kept = 0;
        for (int index = 0; index < count; index++) {
            const int ahead = (index - at + count) % count;
            if (ahead == 0 || ahead > loop) {
                posts[kept++] = posts[index];
            }
        }
        count = kept;
        at = -1;
    }
    return count;
}

/* Whether one piece can stand for all from `first` to `last`. */
static bool can_join(const circuit_site *site, const wall_post *posts, int first, int last) {
    const lam_vec2 from = posts[first].position, to = posts[last].position;
    if (site_between(site, posts[first].station, posts[last].station) > MAX_PIECE) {
        return false;
    }
    for (int at = first; at <= last; at++) {
        const site_station *station = &site->stations[posts[at].station];
        const float run_off = lam_min(station->run_off[SITE_LEFT], station->run_off[SITE_RIGHT]);
        const lam_vec2 post = posts[at].position;
        if (station->at_bridge || site_distance(post, nearest_on(from, to, post)) >
                                      STRAIGHT_ENOUGH * lam_min(run_off / 2, 1)) {
            return false;
        }
    }
    return true;
}

static bool is_piece_clear(const circuit_site *site, const wall_post *from, const wall_post *to) {
    const lam_vec2 run = lam_vec2_subtract(to->position, from->position);
    const int samples = 1 + (int)lam_vec2_length(run);
    for (int at = 1; at < samples; at++) {
        const lam_vec2 point = lam_vec2_advance(from->position, run, (float)at / (float)samples);
        if (!is_clear(site, from->station, point, 0)) {
            return false;
        }
    }
    return true;
}

/* Inside a tight bend the posts crowd together at uneven depths, and make a saw's edge. The wall
 * goes straight across each notch. */
static int remove_notches(const circuit_site *site, int side, wall_post *posts, int count) {
    for (int at = 0; at < count && count > 3; at++) {
        const wall_post *last = &posts[(at + count - 1) % count], *next = &posts[(at + 1) % count];
        const lam_vec2 in =
            lam_vec2_normalize(lam_vec2_subtract(posts[at].position, last->position));
        const lam_vec2 out =
            lam_vec2_normalize(lam_vec2_subtract(next->position, posts[at].position));
        const float toward_road = -site_sign(side) * lam_vec2_cross(in, out);
        if (toward_road > (lam_vec2_dot(in, out) > 0 ? NOTCH : 0) &&
            site_distance(last->position, next->position) < NOTCH_WIDTH &&
            site->stations[posts[at].station].run_off[side] > CLOSE_RUN_OFF &&
            is_piece_clear(site, last, next)) {
            count--;
            memmove(&posts[at], &posts[at + 1], (size_t)(count - at) * sizeof *posts);
            at = at > 1 ? at - 2 : -1;
        }
    }
    return count;
}

/* `side` is the side of the road that the piece is on. */
static void add_piece(const circuit_site *site, wall_list *wall, int side, wall_post from,
                      wall_post to) {
    const float start = site_along(site, from.station);
    const lam_racetrack *track = site->circuit->track;
    const float span = lam_racetrack_gap(track, start, site_along(site, to.station));
    wall->pieces[wall->count++] = (circuit_barrier){
        side == SITE_RIGHT ? from.position : to.position,
        side == SITE_RIGHT ? to.position : from.position,
        lam_racetrack_wrap(track, start + span / 2),
    };
}

static void join_posts(const circuit_site *site, wall_list *wall, int side, wall_post *posts,
                       int count) {
    posts[count] = posts[0];
    for (int first = 0, last = 1; first < count; first = last++) {
        const bool cuts_across = site_wrap(site, posts[last].station - posts[first].station) != 1;
        if (cuts_across && !is_piece_clear(site, &posts[first], &posts[last])) {
            lam_draft_fault_at(site->shelf, site->place, LAM_SUSPECT,
                               "the road overlaps itself %.0f m into the lap, so the barrier has a "
                               "gap there",
                               (double)site_along(site, posts[first].station));
            continue;
        }
        while (last < count && can_join(site, posts, first, last + 1)) {
            last++;
        }
        add_piece(site, wall, side, posts[first], posts[last]);
    }
}

/* A thin island, with a point at each end. */
static void add_pit_wall(const circuit_site *site, wall_list *wall) {
    const int side = site->circuit->pits.side > 0 ? SITE_LEFT : SITE_RIGHT;
    const float middle = (site->wall_near + site->wall_far) / 2;
    for (int face = 0; face < 2; face++) {
        wall_post last = {0};
        for (int step = 0; step < site->wall_count; step++) {
            const int at = site_wrap(site, site->wall_from + step);
            const bool is_end = step == 0 || step == site->wall_count - 1;
            const float offset = face ? site->wall_far : site->wall_near;
            const wall_post post = {
                site_beside(&site->stations[at], side, is_end ? middle : offset), at};
            if (step > 0) {
                add_piece(site, wall, face ? 1 - side : side, last, post);
            }
            last = post;
        }
    }
}

bool site_build_barriers(circuit_site *site) {
    const size_t most = 2 * (size_t)(site->count + site->wall_count);
    wall_list wall = {lam_draft_allocate(site->shelf, most, sizeof *wall.pieces)};
    wall_post *posts = lam_draft_allocate(site->shelf, (size_t)site->count + 1, sizeof *posts);
    if (!wall.pieces || !posts) {
        return false;
    }
    for (int side = 0; side < SITE_SIDES; side++) {
        for (int at = 0; at < site->count; at++) {
            site->stations[at].run_off[side] = possible_run_off(site, at, side);
        }
        taper(site, side);
    }
    for (int side = 0; side < SITE_SIDES; side++) {
        const int count = remove_loops(site, posts, set_posts(site, side, posts));
        join_posts(site, &wall, side, posts, remove_notches(site, side, posts, count));
    }
    add_pit_wall(site, &wall);
    site->circuit->barriers = wall.pieces;
    site->circuit->barrier_count = wall.count;
    return true;
}
