/* Kerbs lie where the racing line comes to an edge: at each apex, and where it runs wide after. */
#include "site.h"

#define KERB_WIDTH 1.2f
#define MIN_LENGTH 10.0f
#define OVERHANG 10.0f /* before and after the places that ask for one */
#define NEAR_EDGE 1.6f
#define BEND_CURVATURE 0.004f
#define EXIT_LENGTH 25.0f /* after the line has straightened */

static bool asks_for_kerb(const circuit_site *site, int at, int side) {
    const site_station *station = site_at(site, at);
    const float sign = site_sign(side);
    if (station->width[side] - sign * station->line_across > NEAR_EDGE) {
        return false;
    }
    const float inward = sign * station->line_curvature;
    const float earlier = -sign * site_at(site, at - site_steps(site, EXIT_LENGTH))->line_curvature;
    return inward > BEND_CURVATURE || (earlier > BEND_CURVATURE && earlier > -inward);
}

static bool has_kerb(const circuit_site *site, int at, int side) {
    const site_station *station = site_at(site, at);
    if (station->paved[side] > station->width[side] || station->run_off[side] < KERB_WIDTH) {
        return false;
    }
    const int overhang = site_steps(site, OVERHANG);
    for (int other = at - overhang; other <= at + overhang; other++) {
        if (asks_for_kerb(site, other, side)) {
            return true;
        }
    }
    return false;
}

bool site_paint_kerbs(circuit_site *site) {
    const int least = site_steps(site, MIN_LENGTH);
    circuit_kerb *kerbs =
        lam_draft_allocate(site->shelf, SITE_SIDES * (size_t)(site->count / least), sizeof *kerbs);
    game_circuit *circuit = site->circuit;
    circuit->kerbs = kerbs;
    for (int side = 0; kerbs && side < SITE_SIDES; side++) {
        int start = 0; /* where there is none, so that one which passes the line stays whole */
        while (start < site->count && has_kerb(site, start, side)) {
            start++;
        }
        int from = start + 1;
        for (int at = from; at <= start + site->count; at++) {
            if (at < start + site->count && has_kerb(site, at, side)) {
                continue;
            }
            if (at - from > least) {
                kerbs[circuit->kerb_count++] = (circuit_kerb){
                    site_along(site, from), site_along(site, at - 1), site_sign(side), KERB_WIDTH};
            }
            from = at + 1;
        }
    }
    return kerbs != NULL;
}
