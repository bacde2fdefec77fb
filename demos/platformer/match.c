#include "match.h"

#include <string.h>

static const char *const own_levels[MATCH_MAX_LEVELS] = {"1-meadow", "2-hollow", "3-bramble"};

static const lam_field controls_fields[] = {
    LAM_FIELD(match_controls, buttons, LAM_UINT32),
    LAM_FIELD(match_controls, ghost, LAM_BOOL),
};
static const lam_table controls_table = LAM_TABLE(match_controls, controls_fields);

const lam_table *match_controls_table(void) {
    return &controls_table;
}

static lam_world *world_of(void *data) {
    const platformer_match *match = data;
    return assembly_world(match->minds);
}

static lam_data *data_of(void *data) {
    return ((platformer_match *)data)->data;
}

static lam_status observe(platformer_match *match, lam_error *error) {
    const game_observation seen = game_observe(match->game);
    return assembly_observe(match->minds, &seen, error);
}

static void refresh(platformer_match *match) {
    const game_observation seen = game_observe(match->game);
    assembly_refresh(match->minds, &seen);
}

static void destroy(void *data) {
    platformer_match *match = data;
    lam_data_destroy(match->data);
    assembly_destroy(match->minds);
    game_destroy(match->game);
    lam_draft_release(&match->shelf);
    lam_release(NULL, match, 1, sizeof *match);
}

static void load_level(platformer_match *match, const char *path) {
    const game_rules rules = documents_rules(match->data);
    match->levels[match->level_count++] =
        level_load(&match->shelf, path, rules.breeds, rules.breed_count);
}

static bool load_levels(platformer_match *match, lam_error *error) {
    const shell_start *start = &match->start;
    match->shelf.loader = start->loader;
    if (start->level) {
        load_level(match, start->level);
    }
    for (uint32_t i = 0; !start->level && i < LAM_COUNT(own_levels); i++) {
        const char *path = shell_start_path(start, &match->shelf, "levels", own_levels[i], "tmx");
        if (path) {
            load_level(match, path);
        }
    }
    return shell_start_check_draft(start, &match->shelf, error);
}

/* Each path once. NULL if out of memory. */
static const char **list_archetypes(platformer_match *match, uint32_t *count) {
    size_t room = 1;
    for (uint32_t i = 0; i < match->level_count; i++) {
        room += match->levels[i]->spawn_count;
    }
    const char **paths = lam_draft_allocate(&match->shelf, room, sizeof *paths);
    for (uint32_t i = 0; paths && i < match->level_count; i++) {
        for (uint32_t spawn = 0; spawn < match->levels[i]->spawn_count; spawn++) {
            const char *path = match->levels[i]->spawns[spawn].archetype;
            uint32_t known = 0;
            while (path && known < *count && strcmp(paths[known], path) != 0) {
                known++;
            }
            if (path && known == *count) {
                paths[(*count)++] = path;
            }
        }
    }
    return paths;
}

static bool load_minds(platformer_match *match, lam_error *error) {
    const shell_start *start = &match->start;
    const game_rules rules = documents_rules(match->data);
    assembly_cast cast = {
        .data = match->data,
        .folder = start->folder,
        .brain = start->brain,
        .cunning = rules.tuning->enemies == GAME_CUNNING,
        .breeds = rules.breeds,
        .breed_count = rules.breed_count,
    };
    cast.archetypes = list_archetypes(match, &cast.archetype_count);
    if (!cast.archetypes) {
        lam_draft_error(&match->shelf, error);
        return false;
    }
    const bool loaded = assembly_load(match->minds, &cast, error);
    return shell_start_check_data(start, match->data, loaded);
}

static bool set_up(platformer_match *match, const shell_start *start, lam_error *error) {
    const match_settings *settings = start->settings;
    match->start = *start;
    match->minds = assembly_create(&start->world, error);
    if (!match->minds) {
        return false;
    }
    const documents_def files = shell_start_documents(&match->start, world_of(match));
    match->data = documents_open(&files, error);
    if (!match->data || !load_levels(match, error) || !load_minds(match, error)) {
        return false;
    }
    const game_def def = {start->seed, documents_rules(match->data), match->levels,
                          match->level_count, settings->lives};
    match->game = game_create(&def, error);
    return match->game && observe(match, error) == LAM_OK;
}

static void *create(const shell_start *start, lam_error *error) {
    platformer_match *match = lam_allocate(NULL, 1, sizeof *match);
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

static void reloaded(void *data) {
    platformer_match *match = data;
    game_set_rules(match->game, documents_rules(match->data));
    refresh(match);
}

static lam_status step(void *data, const shell_turn *turn, lam_error *error) {
    platformer_match *match = data;
    const match_controls *human = turn->controls;
    const assembly_seat seat = {turn->human, human->buttons};
    const lam_status status = assembly_think(match->minds, &seat, &match->controls, error);
    if (status != LAM_OK) {
        return status;
    }
    match->controls.ghost = human->ghost;
    game_step(match->game, &match->controls);
    return observe(match, error);
}

static bool is_over(const void *data) {
    const platformer_match *match = data;
    return game_figures(match->game).over;
}

static void transfer(void *data, lam_archive *archive) {
    platformer_match *match = data;
    game_transfer(match->game, archive);
    if (lam_archive_is_loading(archive)) {
        refresh(match);
    }
}

static void transfer_ai(void *data, lam_archive *archive) {
    const platformer_match *match = data;
    assembly_transfer(match->minds, archive);
}

static lam_status switch_layer(void *data, const char *layer, bool on) {
    const platformer_match *match = data;
    return assembly_switch_layer(match->minds, layer, on);
}

static void report(const void *data, shell_report *keys) {
    const platformer_match *match = data;
    const game_tally tally = game_figures(match->game);
    shell_report_flag(keys, "won", tally.won);
    shell_report_integer(keys, "deaths", tally.deaths);
    shell_report_integer(keys, "coins", tally.coins);
    shell_report_integer(keys, "stomps", tally.stomps);
    shell_report_integer(keys, "levels_won", tally.levels_won);
    shell_report_flag(keys, "gave_up", tally.gave_up);
}

static void trace(const void *data, shell_trace *rows) {
    const platformer_match *match = data;
    const lam_vec2 at = lam_vec2_add(game_observe(match->game).hero->body.position,
                                     game_level_of(match->game)->origin);
    shell_trace_add(rows, 0, (double)at.x, (double)at.y);
}

static uint32_t inspected(void *data, lam_inspected worlds[SHELL_MAX_WORLDS]) {
    const platformer_match *match = data;
    worlds[0].player = assembly_agent(match->minds, game_observe(match->game).hero->id);
    worlds[0].length_unit = "tiles";
    worlds[0].buttons = "left right jump run throw up down";
    return 1;
}

static void gauges(const void *data, shell_gauge shown[SHELL_MAX_GAUGES]) {
    const platformer_match *match = data;
    const game_observation seen = game_observe(match->game);
    shown[0] = (shell_gauge){"speed across", (double)seen.hero->body.velocity.x};
    shown[1] = (shell_gauge){"speed of fall", (double)seen.hero->body.velocity.y};
    shown[2] = (shell_gauge){"health", seen.hero->health};
    shown[3] = (shell_gauge){"coins", game_figures(match->game).coins};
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
                             .starting_values = "enemies ghost lives",
                             .inspected = inspected,
                             .trace = trace};
}
