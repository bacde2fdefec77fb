/* The chores `scout` and `concede`. */
#include "../charts.h"
#include "household.h"

static const float seen_within = 5;  /* tiles from a site */
static const float longest_leg = 90; /* seconds */

static void set_out(errand *job, uint32_t id, uint32_t site) {
    household_state *state = &job->home->state;
    const game_order order = {GAME_MOVE, 0, job->office->map->sites[site].position};
    state->scout = id;
    state->scout_site = site;
    state->scout_left = job->self->tick;
    errand_ask(job, "sent a scout to", site == 1 - job->office->start ? "their start" : "a site",
               (desk_request){{order, errand_only(id)}, 0.5f});
}

/* The nearest site that the enemy could have taken unseen, by the staff's maps; or the count. */
static uint32_t stalest_site(const errand *job, lam_vec2 from) {
    const float stale = 90, longest = 600; /* seconds */
    const model_map *map = job->office->map;
    const charts *maps = charts_of(job->office->world);
    uint32_t best = map->site_count;
    float most = 0;
    for (uint32_t i = 0; i < map->site_count; i++) {
        const lam_vec2 site = map->sites[i].position;
        const float unseen = lam_min(charts_unseen_for(maps, site), longest);
        const float walk = survey_from_foe(job->home->land, site);
        const float worth = unseen / (1 + walk + town_distance(from, site));
        if (unseen > stale && walk < SURVEY_FAR && worth > most &&
            charts_danger_along(maps, from, site) < 0.5f) {
            most = worth;
            best = i;
        }
    }
    return best;
}

static void go_on(errand *job, const ledger_own *own) {
    household_state *state = &job->home->state;
    const model_map *map = job->office->map;
    const lam_vec2 place = own->told.thing.position;
    const bool is_told = !game_is_selected(&job->count.busy, game_slot_of(state->scout));
    const bool is_in_peril =
        town_since(job->office, own->hurt) < 2 || town_is_menaced(job->office, place, 4);
    const bool has_arrived =
        state->scout_site >= map->site_count ||
        town_distance(place, map->sites[state->scout_site].position) < seen_within ||
        (is_told && own->told.order.verb != GAME_MOVE) ||
        town_since(job->office, state->scout_left) > longest_leg;
    if (!is_in_peril && !has_arrived) {
        return;
    }
    const uint32_t next = is_in_peril || (float)++state->scout_visits >= job->settings[2]
                              ? map->site_count
                              : stalest_site(job, place);
    if (next < map->site_count) {
        set_out(job, state->scout, next);
    } else {
        state->scout = 0;
        state->scouted = job->self->tick;
    }
}

static void scout(errand *job) {
    household_state *state = &job->home->state;
    const staff *office = job->office;
    const ledger_own *own = ledger_find_own(office->ledger, state->scout);
    if (own) {
        go_on(job, own);
    } else if (state->scout != 0) {
        state->scout = 0;
        state->scouted = job->self->tick;
    } else if (job->settings[0] != 0 && town_since(office, state->scouted) >= job->settings[1]) {
        const ledger_own *hand = errand_hand(job, layout_muster(job->home, &job->count));
        if (hand) {
            /* If their start is in its sight or is known to be deadly, it looks elsewhere. */
            const charts *maps = charts_of(office->world);
            const uint32_t start = 1 - office->start;
            const lam_vec2 theirs = office->map->sites[start].position;
            const bool is_known = charts_are_kept(maps) && (charts_danger(maps, theirs) >= 1 ||
                                                            charts_unseen_for(maps, theirs) < 20);
            const uint32_t site = is_known ? stalest_site(job, hand->told.thing.position) : start;
            state->scout_visits = 0;
            state->scouted = job->self->tick;
            if (site < office->map->site_count) {
                set_out(job, hand->told.thing.id, site);
            }
        }
    }
}

static void concede(errand *job) {
    household_state *state = &job->home->state;
    if (job->settings[0] == 0) {
        state->despaired = 0;
    } else if (state->despaired == 0) {
        state->despaired = job->self->tick;
    } else if (town_since(job->office, state->despaired) >= job->settings[1]) {
        errand_ask(job, "resigned", "the match",
                   (desk_request){{{GAME_RESIGN}}, 1, .key = 0x47000002});
    }
}

static const lam_setting scout_settings[] = {
    {LAM_SETTING_AS("when", chore_def, texts[0], LAM_SET_TEXT)},
    {LAM_SETTING_AS("rest", chore_def, texts[1], LAM_SET_TEXT)},
    {LAM_SETTING_AS("sites", chore_def, texts[2], LAM_SET_TEXT)},
};
static const lam_form scout_form = {LAM_FORM("'scout'", chore_def, scout_settings)};
const chore scout_chore = {"scout", &scout_form, {1, 60, 1}, scout};

static const lam_setting concede_settings[] = {
    {LAM_SETTING_AS("when", chore_def, texts[0], LAM_SET_TEXT), .required = true},
    {LAM_SETTING_AS("after", chore_def, texts[1], LAM_SET_TEXT)},
};
static const lam_form concede_form = {LAM_FORM("'concede'", chore_def, concede_settings)};
const chore concede_chore = {"concede", &concede_form, {0, 5}, concede};
