#include "match.h"

#include <string.h>

static const lam_field controls_fields[] = {
    LAM_FIELD(assembly_hands, steer, LAM_FLOAT),
    LAM_FIELD(assembly_hands, throttle, LAM_FLOAT),
    LAM_FIELD(assembly_hands, handbrake, LAM_BOOL),
    LAM_FIELD(assembly_hands, braking_assist, LAM_BOOL),
    LAM_FIELD(assembly_hands, steering_assist, LAM_BOOL),
    LAM_FIELD(assembly_hands, tyres, LAM_UINT32),
};
static const lam_table controls_table = LAM_TABLE(assembly_hands, controls_fields);

const lam_table *match_controls_table(void) {
    return &controls_table;
}

static lam_world *world_of(void *data) {
    const racer_match *match = data;
    return assembly_world(match->minds);
}

static lam_data *data_of(void *data) {
    return ((racer_match *)data)->data;
}

static lam_status observe(racer_match *match, lam_error *error) {
    const game_observation seen = game_observe(match->game);
    const lam_status status = assembly_observe(match->minds, &seen, error);
    return status == LAM_OK && match->adapts
               ? handicap_observe(&match->field, match->minds, &seen, error)
               : status;
}

static void refresh(racer_match *match) {
    const game_observation seen = game_observe(match->game);
    assembly_refresh(match->minds, &seen);
}

static void destroy(void *data) {
    racer_match *match = data;
    lam_data_destroy(match->data);
    assembly_destroy(match->minds);
    game_destroy(match->game);
    lam_draft_release(&match->shelf);
    lam_release(NULL, match, 1, sizeof *match);
}

static const game_circuit *load_circuit(racer_match *match, lam_error *error) {
    const shell_start *start = &match->start;
    match->shelf.loader = start->loader;
    const lam_word own =
        shell_choice(MATCH_CIRCUITS, ((const match_settings *)start->settings)->circuit);
    const char *path = start->level
                           ? start->level
                           : shell_start_path(start, &match->shelf, "circuits", own.text, "yaml");
    const game_circuit *circuit = path ? circuit_load(&match->shelf, path) : NULL;
    return shell_start_check_draft(start, &match->shelf, error) ? circuit : NULL;
}

static bool load_minds(racer_match *match, lam_error *error) {
    const shell_start *start = &match->start;
    const game_observation seen = game_observe(match->game);
    const assembly_cast cast = {match->data, start->brain};
    const bool loaded = assembly_load(match->minds, &cast, &seen, error);
    return shell_start_check_data(start, match->data, loaded);
}

static bool set_up(racer_match *match, const shell_start *start, lam_error *error) {
    const match_settings *settings = start->settings;
    match->start = *start;
    match->minds = assembly_create(&start->world, error);
    if (!match->minds) {
        return false;
    }
    const lam_word chosen = shell_choice(MATCH_DIFFICULTIES, settings->difficulty);
    match->adapts = strcmp(chosen.text, "adaptive") == 0;
    documents_def files = shell_start_documents(&match->start, world_of(match));
    files.set.difficulty = match->adapts ? "normal" : chosen.text;
    match->data = documents_open(&files, error);
    const game_circuit *circuit = match->data ? load_circuit(match, error) : NULL;
    if (!circuit) {
        return false;
    }
    const game_def def = {.seed = start->seed,
                          .rules = documents_rules(match->data),
                          .circuit = circuit,
                          .cars = settings->cars,
                          .laps = settings->laps,
                          .trial = settings->rules == MATCH_TRIAL,
                          .weather = settings->weather};
    match->game = game_create(&def, error);
    return match->game && load_minds(match, error) &&
           handicap_begin(&match->field, match->minds, error) == LAM_OK &&
           observe(match, error) == LAM_OK;
}

static void *create(const shell_start *start, lam_error *error) {
    racer_match *match = lam_allocate(NULL, 1, sizeof *match);
    if (!match) {
        lam_error_set(error, LAM_NO_MEMORY, "there is no memory for a race");
        return NULL;
    }
    if (!set_up(match, start, error)) {
        destroy(match);
        return NULL;
    }
    return match;
}

static void reloaded(void *data) {
    racer_match *match = data;
    game_set_rules(match->game, documents_rules(match->data));
    refresh(match);
}

static lam_status step(void *data, const shell_turn *turn, lam_error *error) {
    racer_match *match = data;
    const assembly_seat seat = {turn->human, *(const assembly_hands *)turn->controls};
    game_controls controls = {0};
    const lam_status status = assembly_think(match->minds, &seat, &controls, error);
    if (status != LAM_OK) {
        return status;
    }
    game_step(match->game, &controls);
    return observe(match, error);
}

static bool is_over(const void *data) {
    const racer_match *match = data;
    return game_figures(match->game).over;
}

static void transfer(void *data, lam_archive *archive) {
    racer_match *match = data;
    game_transfer(match->game, archive);
    if (lam_archive_is_loading(archive)) {
        refresh(match);
    }
}

static void transfer_ai(void *data, lam_archive *archive) {
    racer_match *match = data;
    assembly_transfer(match->minds, archive);
    if (match->adapts) {
        handicap_transfer(&match->field, archive);
    }
}

static lam_status recall(void *data, const void *bytes, size_t size, lam_error *error) {
    return lam_difficulty_load(&((racer_match *)data)->field.difficulty, bytes, size, NULL, error);
}

static lam_status remember(const void *data, lam_writer *bytes, lam_error *error) {
    return lam_difficulty_save(&((const racer_match *)data)->field.difficulty, bytes, error);
}

static lam_status switch_layer(void *data, const char *layer, bool on) {
    const racer_match *match = data;
    return assembly_switch_layer(match->minds, layer, on);
}

static void report(const void *data, shell_report *keys) {
    const racer_match *match = data;
    const game_tally tally = game_figures(match->game);
    const game_observation seen = game_observe(match->game);
    shell_report_integer(keys, "finished", tally.finished);
    shell_report_number(keys, "best_lap",
                        tally.best_lap > 0 ? (double)tally.best_lap : (double)NAN);
    shell_report_integer(keys, "overtakes", tally.overtakes);
    shell_report_integer(keys, "contacts", tally.contacts);
    shell_report_integer(keys, "pit_stops", tally.stops);
    const game_car *own = &seen.cars[seen.player];
    shell_report_integer(keys, "place", own->place);
    shell_report_number(keys, "mean_lap",
                        own->timing.laps > 0 ? (double)own->timing.lap_began / own->timing.laps
                                             : (double)NAN);
    if (match->adapts) {
        shell_report_number(keys, "difficulty", (double)match->field.difficulty.level);
    }
}

static void trace(const void *data, shell_trace *rows) {
    const racer_match *match = data;
    const game_observation seen = game_observe(match->game);
    for (uint32_t i = 0; i < seen.car_count; i++) {
        const lam_vec2 at = seen.cars[i].motion.position;
        shell_trace_add(rows, i, seen.circuit->origin_x + (double)at.x,
                        seen.circuit->origin_y + (double)at.y);
    }
}

static bool name_agent(void *data, const lam_world *world, lam_agent agent, lam_writer *text) {
    const racer_match *match = data;
    const game_observation seen = game_observe(match->game);
    for (uint32_t car = 0; car < seen.car_count; car++) {
        const lam_agent driver = assembly_agent(match->minds, car);
        if (lam_agent_equal(agent, driver)) {
            lam_write_text(text, "%s", seen.entries[car].driver);
            return true;
        }
        if (lam_agent_equal(agent, lam_agent_group(world, driver))) {
            lam_write_text(text, "%s pit wall", seen.entries[car].team_name);
            return true;
        }
    }
    return false;
}

static uint32_t inspected(void *data, lam_inspected worlds[SHELL_MAX_WORLDS]) {
    const racer_match *match = data;
    worlds[0].player = assembly_agent(match->minds, game_observe(match->game).player);
    worlds[0].y_up = true;
    worlds[0].length_unit = "m";
    worlds[0].name_agent = name_agent;
    worlds[0].user = data;
    worlds[0].buttons = "reverse handbrake";
    return 1;
}

static void gauges(const void *data, shell_gauge shown[SHELL_MAX_GAUGES]) {
    const game_observation seen = game_observe(((const racer_match *)data)->game);
    const game_car *car = &seen.cars[seen.player];
    shown[0] = (shell_gauge){"speed", (double)lam_vec2_length(car->motion.velocity)};
    shown[1] = (shell_gauge){"rear slip", (double)car->rear_slip};
    shown[2] = (shell_gauge){"grip", (double)car->grip};
    shown[3] = (shell_gauge){"wear", (double)car->wear};
    shown[4] = (shell_gauge){"place", car->place};
}

static const char *fixed(const void *data, const char *name) {
    static const char *const absent[] = {"tyres.", "slipstream.", "weather.", "surfaces.oil."};
    const match_settings *settings = ((const racer_match *)data)->start.settings;
    for (uint32_t i = 0; settings->rules == MATCH_TRIAL && i < LAM_COUNT(absent); i++) {
        if (strncmp(name, absent[i], strlen(absent[i])) == 0) {
            return "no part of a trial";
        }
    }
    return NULL;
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
                             .recall = recall,
                             .remember = remember,
                             .gauges = gauges,
                             .fixed = fixed,
                             .inspected = inspected,
                             .trace = trace};
}
