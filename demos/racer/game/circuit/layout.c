/* Surveys a track and lays out its grid and sectors. The other stages have a file each. */
#include "site.h"

#include <lamina/techniques/navigate/raceline.h>

#include <string.h>

#define STEP 2.5f         /* between stations: a chord of the tightest hairpin stays near its arc */
#define MIN_LENGTH 200.0f /* holds the grid, and leaves the leader some road */
#define MAX_LENGTH 30000.0f
#define MIN_WIDTH 3.0f
#define MAX_WIDTH 100.0f
#define ROUNDING 1e-3f

#define USUAL_RACE 12000.0f /* metres */

#define GRID_FIRST 6.0f /* from the line to the middle of the first car */
#define GRID_PITCH 8.0f
#define GRID_STAGGER 2.6f
#define SLOT_HALF_LENGTH 2.5f
#define SLOT_HALF_WIDTH 1.2f

/* What is made with this goes when the draft does. */
static void *resize_on_shelf(void *user, void *block, size_t old_size, size_t new_size) {
    if (new_size <= old_size) {
        return new_size ? block : NULL;
    }
    void *grown = lam_draft_allocate(user, new_size, 1);
    if (grown && block) {
        memcpy(grown, block, old_size);
    }
    return grown;
}

const lam_racetrack *site_make_track(const circuit_site *site, lam_racetrack_def def) {
    lam_error error;
    def.allocator = (lam_allocator){resize_on_shelf, site->shelf};
    const lam_racetrack *track = lam_racetrack_create(&def, &error);
    if (!track) {
        lam_draft_fault_at(site->shelf, site->place, error.status, "%s", error.message);
    }
    return track;
}

static bool check_length(lam_draft *shelf, float length, lam_place place) {
    if (length >= MIN_LENGTH && length <= MAX_LENGTH) {
        return true;
    }
    lam_draft_fault_at(shelf, place, LAM_INVALID,
                       "a lap is %.4g m, but a circuit needs %g to %g m; are the points in metres?",
                       (double)length, (double)MIN_LENGTH, (double)MAX_LENGTH);
    return false;
}

bool site_check_widths(lam_draft *shelf, const lam_racetrack_def *def, lam_place place) {
    for (uint32_t index = 0; index < def->point_count; index++) {
        const lam_racetrack_point *point = &def->points[index];
        const float width = point->left + point->right;
        if (width < MIN_WIDTH - ROUNDING || width > MAX_WIDTH) {
            const lam_place row = lam_draft_place(shelf, point);
            lam_draft_fault_at(shelf, row.file ? row : place, LAM_INVALID,
                               "the road is %g m wide at (%.1f, %.1f), but a circuit needs %g to "
                               "%g m",
                               (double)width, (double)point->center.x, (double)point->center.y,
                               (double)MIN_WIDTH, (double)MAX_WIDTH);
            return false;
        }
    }
    return true;
}

static bool survey(circuit_site *site) {
    const lam_racetrack *track = site->circuit->track;
    const float length = lam_racetrack_length(track);
    site->count = (int)ceilf(length / STEP);
    site->step = length / (float)site->count;
    site->stations = lam_draft_allocate(site->shelf, (size_t)site->count, sizeof *site->stations);
    for (int at = 0; site->stations && at < site->count; at++) {
        const lam_racetrack_section road = lam_racetrack_section_at(track, site_along(site, at));
        site->stations[at] = (site_station){
            .center = road.center,
            .normal = lam_vec2_perpendicular(road.direction),
            .curvature = road.curvature,
            .width = {road.left, road.right},
            .paved = {road.left, road.right},
        };
        site->widest = lam_max(site->widest, lam_max(road.left, road.right));
    }
    return site->stations != NULL;
}

/* Kerbs, run-off and the pit lane go by where cars will drive, which any car's line shows. */
static bool survey_line(const circuit_site *site) {
    const lam_raceline_def def = {site->circuit->track, .aim = LAM_RACELINE_SMOOTHEST,
                                  .spacing = 2 * STEP, .allocator = site->shelf->arena.allocator};
    lam_error error;
    lam_raceline *line = lam_raceline_create(&def, &error);
    if (!line) {
        lam_draft_fault_at(site->shelf, site->place, error.status, "%s", error.message);
        return false;
    }
    for (int at = 0; at < site->count; at++) {
        const lam_raceline_point point = lam_raceline_at(line, site_along(site, at));
        site->stations[at].line_across = point.spot.across;
        site->stations[at].line_curvature = point.curvature;
        site->stations[at].line_speed = point.speed;
    }
    lam_raceline_destroy(line);
    return true;
}

static bool slot_fits(const lam_racetrack *track, const circuit_slot *slot) {
    const lam_vec2 facing = lam_vec2_from_angle(slot->heading);
    for (int corner = 0; corner < 4; corner++) {
        const lam_vec2 arm = {corner & 1 ? SLOT_HALF_LENGTH : -SLOT_HALF_LENGTH,
                              corner & 2 ? SLOT_HALF_WIDTH : -SLOT_HALF_WIDTH};
        const lam_vec2 point = lam_vec2_add(slot->position, lam_vec2_rotate(arm, facing));
        if (lam_racetrack_margin(track, point, slot->along) < 0) {
            return false;
        }
    }
    return true;
}

/* Pole is on the inside of the first bend. A slot moves toward the middle until it fits. */
static void paint_grid(const circuit_site *site) {
    const float bend = 0.5f; /* radians */
    const int tries = 8;
    float turn = 0;
    for (int at = 0; at < site->count && fabsf(turn) < bend; at++) {
        turn += site->stations[at].curvature * site->step;
    }
    const lam_racetrack *track = site->circuit->track;
    for (int place = 0; place < GAME_MAX_CARS; place++) {
        circuit_slot *slot = &site->circuit->grid[place];
        slot->along = lam_racetrack_wrap(track, -GRID_FIRST - GRID_PITCH * (float)place);
        const lam_racetrack_section road = lam_racetrack_section_at(track, slot->along);
        const float stagger = (turn > 0) == (place % 2 == 0) ? GRID_STAGGER : -GRID_STAGGER;
        slot->heading = lam_vec2_angle(road.direction);
        for (int left = tries; left >= 0; left--) {
            const float across =
                (road.left - road.right) / 2 + stagger * (float)left / (float)tries;
            slot->position =
                lam_racetrack_position(track, (lam_racetrack_spot){slot->along, across});
            if (slot_fits(track, slot)) {
                break;
            }
        }
    }
}

static void take_in(game_circuit *circuit, lam_vec2 point) {
    circuit->least =
        (lam_vec2){lam_min(circuit->least.x, point.x), lam_min(circuit->least.y, point.y)};
    circuit->most =
        (lam_vec2){lam_max(circuit->most.x, point.x), lam_max(circuit->most.y, point.y)};
}

static void measure(const circuit_site *site) {
    game_circuit *circuit = site->circuit;
    const float length = lam_racetrack_length(circuit->track);
    for (int sector = 1; sector < CIRCUIT_SECTORS; sector++) {
        circuit->sector_ends[sector - 1] = length * (float)sector / CIRCUIT_SECTORS;
    }
    circuit->sector_ends[CIRCUIT_SECTORS - 1] = length;
    circuit->laps = (uint32_t)lam_clamp(floorf(USUAL_RACE / length), 3, 10);
    circuit->least = circuit->most = site->stations[0].center;
    for (int at = 0; at < site->count; at++) {
        for (int side = 0; side < SITE_SIDES; side++) {
            const site_station *station = &site->stations[at];
            take_in(circuit, site_beside(station, side, station->paved[side]));
        }
    }
    for (uint32_t index = 0; index < circuit->barrier_count; index++) {
        take_in(circuit, circuit->barriers[index].from);
        take_in(circuit, circuit->barriers[index].to);
    }
}

game_circuit *site_lay_out(lam_draft *shelf, const lam_racetrack_def *def, lam_place place) {
    if (def->open) {
        lam_draft_fault_at(shelf, place, LAM_INVALID, "a circuit's track must be closed");
        return NULL;
    }
    game_circuit *circuit = lam_draft_allocate(shelf, 1, sizeof *circuit);
    if (!circuit) {
        return NULL;
    }
    circuit_site site = {shelf, place, circuit};
    *circuit = (game_circuit){"circuit", site_make_track(&site, *def)};
    if (!circuit->track || !check_length(shelf, lam_racetrack_length(circuit->track), place) ||
        !site_check_widths(shelf, def, place) || !survey(&site) || !survey_line(&site) ||
        !site_build_bridges(&site) || !site_build_pits(&site) || !site_build_barriers(&site) ||
        !site_paint_kerbs(&site)) {
        return NULL;
    }
    paint_grid(&site);
    measure(&site);
    return circuit;
}

const game_circuit *circuit_lay_out(lam_draft *shelf, const lam_racetrack_def *track) {
    return site_lay_out(shelf, track, (lam_place){0});
}
