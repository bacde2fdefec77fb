#include "match.h"

#include <string.h>

static const lam_field controls_fields[] = {
    LAM_FIELD(match_controls, ship.thrust, LAM_FLOAT),
    LAM_FIELD(match_controls, ship.turn, LAM_FLOAT),
    LAM_FIELD(match_controls, ship.fire, LAM_BOOL),
    LAM_FIELD(match_controls, ship.hyperspace, LAM_BOOL),
    LAM_FIELD(match_controls, assist, LAM_BOOL),
};
static const lam_table controls_table = LAM_TABLE(match_controls, controls_fields);

const lam_table *match_controls_table(void) {
    return &controls_table;
}

static lam_world *world_of(void *data) {
    const asteroids_match *match = data;
    return assembly_world(match->minds);
}

/* The planet is the space's one static shape, so through the link it blocks the agents' sight. */
static lam_status link_physics(asteroids_match *match) {
    lam_world *world = world_of(match);
    match->link = lam_chipmunk_create(world, &(lam_chipmunk_def){.space = game_space(match->game)});
    if (!match->link) {
        return lam_world_error(world)->status;
    }
    const lam_walls walls = lam_chipmunk_walls(match->link);
    return lam_world_set_walls(world, &walls);
}

/* The ship and the saucers feel their bumps against the planet. */
static lam_status post_contacts(asteroids_match *match, const game_observation *seen) {
    for (uint32_t i = 0; i < seen->thing_count; i++) {
        const game_thing *thing = &seen->things[i];
        if (thing->kind == GAME_SHIP || thing->kind == GAME_SAUCER) {
            const lam_status status =
                lam_chipmunk_attach(match->link, assembly_agent(match->minds, thing->id),
                                    game_body(match->game, thing));
            if (status != LAM_OK) {
                return status;
            }
        }
    }
    return lam_chipmunk_post_contacts(match->link);
}

static lam_status observe(asteroids_match *match, lam_error *error) {
    const game_observation seen = game_observe(match->game);
    const lam_status status = assembly_observe(match->minds, &seen, error);
    if (status != LAM_OK || !match->link) {
        return status;
    }
    return lam_world_pass_error(world_of(match), post_contacts(match, &seen), error);
}

static void destroy(void *data) {
    asteroids_match *match = data;
    lam_data_destroy(match->data);
    assembly_destroy(match->minds);
    game_destroy(match->game);
    lam_release(NULL, match, 1, sizeof *match);
}

static void adjust_tuning(void *data, lam_draft *draft, void *document) {
    asteroids_match *match = data;
    game_tuning *tuning = document;
    shell_start_override(&match->start, draft, tuning);
    if (match->settings->rules == MATCH_GAUNTLET) {
        game_tuning_fit_gauntlet(tuning);
    }
}

static bool load_files(asteroids_match *match, lam_error *error) {
    const shell_start *start = &match->start;
    const lam_word level = shell_choice(DOCUMENTS_DIFFICULTIES, match->settings->difficulty);
    documents_def def = shell_start_documents(&match->start, world_of(match));
    def.set.difficulty = level.text;
    def.adjust = adjust_tuning;
    def.user = match;
    match->data = documents_open(&def, error);
    const bool loaded =
        match->data && assembly_load(match->minds, match->data, start->folder, start->brain, error);
    return shell_start_check_data(start, match->data, loaded);
}

/* The assist aside, which a key switches too. */
static bool is_overridden(const shell_start *start) {
    return start->override_count > 1 ||
           (start->override_count == 1 &&
            start->overrides[0].offset != offsetof(match_settings, tuning.assist));
}

static bool set_up(asteroids_match *match, const shell_start *start, lam_error *error) {
    const match_settings *settings = start->settings;
    const bool gauntlet = settings->rules == MATCH_GAUNTLET;
    match->start = *start;
    match->settings = settings;
    match->tuned = is_overridden(start) || settings->difficulty > 0 ||
                   strcmp(start->folder, DOCUMENTS_FOLDER) != 0;
    match->minds = assembly_create(&start->world, error);
    if (!match->minds || !load_files(match, error)) {
        return false;
    }
    match->game =
        game_create(&(game_def){start->seed, gauntlet, documents_rules(match->data)}, error);
    if (match->game && gauntlet && is_overridden(start)) {
        lam_world_report(world_of(match), LAM_SUSPECT,
                         "the gauntlet's rules are fixed, so --set changes only 'assist'; use "
                         "--rules arcade to tune the game");
    }
    return match->game &&
           (gauntlet ||
            lam_world_pass_error(world_of(match), link_physics(match), error) == LAM_OK) &&
           observe(match, error) == LAM_OK;
}

static lam_data *data_of(void *data) {
    return ((asteroids_match *)data)->data;
}

static void reloaded(void *data) {
    asteroids_match *match = data;
    match->tuned = true;
    game_set_rules(match->game, documents_rules(match->data));
    /* The minds see the new ship now, as they would in a game that is loaded at this tick. */
    const game_observation seen = game_observe(match->game);
    assembly_observe(match->minds, &seen, NULL);
}

static void *create(const shell_start *start, lam_error *error) {
    asteroids_match *match = lam_allocate(NULL, 1, sizeof *match);
    if (!match) {
        lam_error_set(error, LAM_NO_MEMORY, "there is no memory for a match");
        return NULL;
    }
    if (!set_up(match, start, error)) {
        destroy(match);
        return NULL;
    }
    return match;
}

static lam_status step(void *data, const shell_turn *turn, lam_error *error) {
    asteroids_match *match = data;
    const match_controls *human = turn->controls;
    const assembly_seat seat = {turn->human, human->assist, human->ship};
    game_controls controls = {0};
    const lam_status status = assembly_think(match->minds, &seat, &controls, error);
    if (status != LAM_OK) {
        return status;
    }
    match->flown = controls.ship;
    game_step(match->game, &controls);
    return observe(match, error);
}

static bool is_over(const void *data) {
    const asteroids_match *match = data;
    return game_figures(match->game).over;
}

static void transfer(void *data, lam_archive *archive) {
    asteroids_match *match = data;
    game_transfer(match->game, archive);
    if (match->link && lam_archive_is_loading(archive)) {
        lam_chipmunk_set_space(match->link, game_space(match->game));
    }
}

static void transfer_ai(void *data, lam_archive *archive) {
    const asteroids_match *match = data;
    assembly_transfer(match->minds, archive);
}

static lam_status switch_layer(void *data, const char *layer, bool on) {
    const asteroids_match *match = data;
    return assembly_switch_layer(match->minds, layer, on);
}

static void report(const void *data, shell_report *keys) {
    const asteroids_match *match = data;
    const game_tally tally = game_figures(match->game);
    shell_report_integer(keys, "score", tally.score);
    shell_report_integer(keys, "wave", tally.wave);
    shell_report_integer(keys, "shots", tally.shots);
    shell_report_integer(keys, "hits", tally.hits);
    shell_report_integer(keys, "deaths", tally.deaths);
}

static void trace(const void *data, shell_trace *rows) {
    const asteroids_match *match = data;
    const game_thing *ship = game_observe(match->game).ship;
    if (ship) {
        shell_trace_add(rows, 0, (double)ship->position.x, (double)ship->position.y);
    }
}

static uint32_t inspected(void *data, lam_inspected worlds[SHELL_MAX_WORLDS]) {
    const asteroids_match *match = data;
    worlds[0].player = assembly_player(match->minds);
    worlds[0].length_unit = "px";
    worlds[0].buttons = "fire hyperspace";
    return 1;
}

static void gauges(const void *data, shell_gauge shown[SHELL_MAX_GAUGES]) {
    const asteroids_match *match = data;
    const game_observation seen = game_observe(match->game);
    const game_tally tally = game_figures(match->game);
    shown[0] =
        (shell_gauge){"speed", (double)(seen.ship ? lam_vec2_length(seen.ship->velocity) : NAN)};
    shown[1] = (shell_gauge){"things", seen.thing_count};
    shown[2] = (shell_gauge){"score", tally.score};
    shown[3] = (shell_gauge){"hits per shot",
                             tally.shots > 0 ? (double)tally.hits / tally.shots : (double)NAN};
}

static const char *fixed(const void *data, const char *name) {
    const asteroids_match *match = data;
    return match->settings->rules == MATCH_GAUNTLET && strcmp(name, "assist") != 0
               ? "the gauntlet's rule"
               : NULL;
}

shell_match_def match_functions(void) {
    return (shell_match_def){.create = create,
                             .destroy = destroy,
                             .step = step,
                             .is_over = is_over,
                             .transfer = transfer,
                             .transfer_ai = transfer_ai,
                             .world = world_of,
                             .data = data_of,
                             .reloaded = reloaded,
                             .switch_layer = switch_layer,
                             .report = report,
                             .gauges = gauges,
                             .fixed = fixed,
                             .starting_values = "assist lives planet",
                             .inspected = inspected,
                             .trace = trace};
}
