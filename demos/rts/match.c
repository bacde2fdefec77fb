#include "match.h"

#include <lamina/core/layer.h>
#include <lamina/core/snapshot.h>

#include <string.h>

static lam_world *world_of(void *data) {
    return assembly_world(((rts_match *)data)->sides[0].minds);
}

static lam_data *data_of(void *data) {
    return ((rts_match *)data)->sides[0].data;
}

static void destroy(void *data) {
    rts_match *match = data;
    remote_envoy_destroy(match->envoy);
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        lam_data_destroy(match->sides[side].data);
        assembly_destroy(match->sides[side].minds);
    }
    game_destroy(match->game);
    lam_draft_release(&match->shelf);
    lam_release(NULL, match, 1, sizeof *match);
}

static void refresh(rts_match *match) {
    const game_sight sights[GAME_SIDES] = {game_observe(match->game, 0),
                                           game_observe(match->game, 1),
                                           game_observe(match->game, GAME_WILD)};
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        assembly_refresh(match->sides[side].minds, &sights[side],
                         side < GAME_PLAYERS ? &sights[1 - side] : NULL);
    }
}

/* ---- Setting up ---- */

static lam_data *open_documents(rts_match *match, lam_world *world, lam_loader loader,
                                lam_error *error) {
    documents_def files = shell_start_documents(&match->start, world);
    files.set.loader = loader;
    files.set.levels = MATCH_DIFFICULTIES;
    return documents_open(&files, error);
}

/* The other sides read the very bytes that the first has accepted, so that all reload or none. */
static lam_status load_as_first(void *data, const char *path, lam_writer *bytes, lam_error *error) {
    const rts_match *match = data;
    lam_file file;
    for (uint32_t i = 0; lam_data_file_at(match->sides[0].data, i, &file); i++) {
        if (file.text && strcmp(file.path, path) == 0) {
            lam_write_bytes(bytes, file.text, file.size);
            return LAM_OK;
        }
    }
    return match->start.loader.load(match->start.loader.user, path, bytes, error);
}

static bool load_level(rts_match *match, const lam_data *documents, lam_error *error) {
    const shell_start *start = &match->start;
    if (!start->level && documents_tuning(documents)->scenario == GAME_BATTLE) {
        match->level = game_battlefield();
        return true;
    }
    lam_writer own = {0};
    lam_write_text(&own, "%s/" MATCH_OWN_LEVEL, start->folder);
    match->shelf.loader = start->loader;
    const char *path = start->level ? start->level
                       : own.failed
                           ? NULL
                           : lam_draft_copy(&match->shelf, (const char *)own.bytes, own.size);
    lam_writer_release(&own);
    if (!path) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a path");
        return false;
    }
    match->level = level_load(&match->shelf, path, documents_rules(documents));
    return shell_start_check_draft(start, &match->shelf, error);
}

static bool seat(rts_match *match, uint32_t side, const model_rules *rules, lam_error *error) {
    static const char *const difficulties[] = {"easy", "normal", "hard"};
    const shell_start *start = &match->start;
    const match_settings *settings = start->settings;
    match_side *own = &match->sides[side];
    const char *brain = side == 0 ? start->brain : match->opponent.text;
    const bool is_split = settings->remote == side + 1;
    if (is_split && staff_is_sparring(brain)) {
        lam_error_set(error, LAM_INVALID, "--remote: '%.100s' is a sparring partner, not a general",
                      brain);
        return false;
    }
    own->minds =
        assembly_create(&(assembly_def){start->world, side, (settings->side + side) % GAME_PLAYERS,
                                        rules, &match->level->map, is_split},
                        error);
    if (!own->minds) {
        return false;
    }
    own->data =
        open_documents(match, assembly_world(own->minds),
                       side == 0 ? start->loader : (lam_loader){load_as_first, match}, error);
    if (!own->data) {
        return false;
    }
    const assembly_cast cast = {own->data, brain,
                                difficulties[side == 0 ? MATCH_HARD : settings->difficulty]};
    const char *opposed = difficulties[settings->difficulty];
    const bool loaded =
        assembly_load(own->minds, &cast, error) &&
        (side != 0 ||
         assembly_watch(own->minds, &(assembly_cast){own->data, match->opponent.text, opposed},
                        error));
    shell_start_check_data(start, own->data, loaded);
    if (loaded && is_split) {
        match->envoy = remote_envoy_create(staff_of(assembly_world(own->minds)), brain,
                                           cast.difficulty, error);
        return match->envoy != NULL;
    }
    return loaded;
}

static bool set_up(rts_match *match, const lam_data *documents, lam_error *error) {
    const match_settings *settings = match->start.settings;
    const model_rules *rules = documents_rules(documents);
    match->opponent = shell_choice(MATCH_OPPONENTS, settings->opponent);
    if (!load_level(match, documents, error)) {
        return false;
    }
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        if (!seat(match, side, rules, error)) {
            return false;
        }
    }
    match->game =
        game_create(&(game_def){match->start.seed, documents_tuning(documents), rules, match->level,
                                settings->side, .allocator = match->start.world.allocator},
                    error);
    return match->game != NULL;
}

static void *create(const shell_start *start, lam_error *error) {
    rts_match *match = lam_allocate(NULL, 1, sizeof *match);
    if (!match) {
        lam_error_set(error, LAM_NO_MEMORY, "there is no memory for a match");
        return NULL;
    }
    match->start = *start;
    /* The worlds are made from the rules, so these are first read without one. */
    lam_data *documents = open_documents(match, NULL, start->loader, error);
    const bool ready = documents && set_up(match, documents, error);
    lam_data_destroy(documents);
    if (!ready) {
        destroy(match);
        return NULL;
    }
    refresh(match);
    return match;
}

/* ---- Playing ---- */

static void reloaded(void *data) {
    rts_match *match = data;
    game_set_rules(match->game, documents_tuning(data_of(match)), documents_rules(data_of(match)));
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        assembly_set_rules(match->sides[side].minds, game_observe(match->game, side).rules);
        if (side > 0 && match->trouble.status == LAM_OK) {
            lam_error error;
            match->trouble =
                lam_data_reload(match->sides[side].data, &error) == LAM_OK ? match->trouble : error;
        }
    }
    refresh(match);
}

static lam_status step(void *data, const shell_turn *turn, lam_error *error) {
    rts_match *match = data;
    if (match->trouble.status != LAM_OK) {
        *error = match->trouble;
        return error->status;
    }
    if (match->envoy && remote_deliver(match->envoy, turn, error) != LAM_OK) {
        return LAM_BAD_DATA;
    }
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        const game_commands *human = side == 0 && turn->human ? turn->controls : NULL;
        const lam_status status =
            assembly_think(match->sides[side].minds, human, &match->controls, error);
        if (status != LAM_OK) {
            return status;
        }
    }
    game_step(match->game, &match->controls);
    refresh(match);
    return LAM_OK;
}

static bool is_over(const void *data) {
    return game_figures(((const rts_match *)data)->game).winner != GAME_UNDECIDED;
}

static void transfer(void *data, lam_archive *archive) {
    rts_match *match = data;
    game_transfer(match->game, archive);
    if (lam_archive_is_loading(archive)) {
        refresh(match);
    }
}

static void transfer_world(lam_world *world, lam_archive *archive) {
    const bool loading = lam_archive_is_loading(archive);
    lam_writer bytes = {0};
    lam_status status = loading ? LAM_OK : lam_world_save(world, &bytes);
    const uint32_t size = lam_archive_count(archive, (uint32_t)bytes.size, UINT32_MAX);
    if (loading && size > 0 && !lam_write_space(&bytes, size)) {
        lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory for a side's minds");
    }
    if (size > 0) {
        lam_archive_values(archive, lam_type_table(LAM_UINT8), bytes.bytes, size);
    }
    if (loading && lam_archive_is_ok(archive)) {
        status = lam_world_restore(world, bytes.bytes, size);
    }
    if (status != LAM_OK) {
        lam_archive_fail(archive, status, "%s", lam_world_error(world)->message);
    }
    lam_writer_release(&bytes);
}

/* The shell saves the player's world, and these are the others. */
static void transfer_ai(void *data, lam_archive *archive) {
    const rts_match *match = data;
    if (match->envoy && lam_archive_is_loading(archive)) {
        remote_hang_up(match->envoy);
    }
    for (uint32_t side = 1; side < GAME_SIDES; side++) {
        transfer_world(assembly_world(match->sides[side].minds), archive);
    }
}

static void report(const void *data, shell_report *keys) {
    static const char *const winners[] = {"draw", "player", "opponent", "draw"};
    const rts_match *match = data;
    const game_tally tally = game_figures(match->game);
    const game_side_tally *own = &tally.sides[0];
    shell_report_text(keys, "winner", winners[tally.winner]);
    shell_report_flag(keys, "resigned", own->resigned || tally.sides[1].resigned);
    shell_report_integer(keys, "commands_per_minute", own->commands_per_minute);
    shell_report_number(keys, "longest_stall", (double)own->longest_stall);
    shell_report_integer(keys, "orders_failed", own->orders_failed);
    shell_report_integer(keys, "gathered", own->now.gathered);
    shell_report_integer(keys, "lost", own->now.lost);
    shell_report_integer(keys, "destroyed", tally.sides[1].now.lost);
    shell_report_integer(keys, "workers", own->now.workers);
    shell_report_integer(keys, "army", own->now.army);
    if (match->envoy) {
        remote_report(match->envoy, keys);
    }
}

/* Both players' things. */
static void trace(const void *data, shell_trace *rows) {
    for (uint32_t side = 0; side < GAME_PLAYERS; side++) {
        const game_sight seen = game_observe(((const rts_match *)data)->game, side);
        for (const game_thing *thing = seen.own; thing < seen.own + seen.slot_count; thing++) {
            if (thing->id != 0) {
                shell_trace_add(rows, thing->id, (double)thing->position.x,
                                (double)thing->position.y);
            }
        }
    }
}

static bool name_agent(void *minds, const lam_world *world, lam_agent agent, lam_writer *text) {
    (void)world;
    return assembly_name_agent(minds, agent, text);
}

static uint32_t inspected(void *data, lam_inspected worlds[SHELL_MAX_WORLDS]) {
    static const char *const names[GAME_SIDES] = {"player", "opponent", "wild"};
    const rts_match *match = data;
    for (uint32_t side = 0; side < GAME_SIDES; side++) {
        assembly *minds = match->sides[side].minds;
        worlds[side] =
            (lam_inspected){assembly_world(minds),   names[side],
                            assembly_general(minds), .name_agent = name_agent,
                            .user = minds,           .length_unit = "tiles",
                            .deeds = "work",         .carriers = "command other event inferred"};
    }
    return GAME_SIDES;
}

static void gauges(const void *data, shell_gauge shown[SHELL_MAX_GAUGES]) {
    const game_tally tally = game_figures(((const rts_match *)data)->game);
    shown[0] = (shell_gauge){"workers", tally.sides[0].now.workers};
    shown[1] = (shell_gauge){"gathered", tally.sides[0].now.gathered};
    shown[2] = (shell_gauge){"army", tally.sides[0].now.army};
    shown[3] = (shell_gauge){"opponent's army", tally.sides[1].now.army};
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
                             .recall = match_recall,
                             .remember = match_remember,
                             .report = report,
                             .gauges = gauges,
                             .starting_values = "scenario start battle",
                             .inspected = inspected,
                             .trace = trace};
}

/* ---- A general in another process ---- */

static lam_status receive_from_general(void *data, const shell_link *link, lam_writer *arrivals,
                                       lam_error *error) {
    const rts_match *match = data;
    return match->envoy ? remote_receive(match->envoy, link, arrivals, error) : LAM_OK;
}

static void send_to_general(void *data) {
    const rts_match *match = data;
    if (match->envoy) {
        remote_send(match->envoy);
    }
}

static bool describe_general(const void *data, shell_link_status *status) {
    const rts_match *match = data;
    if (match->envoy) {
        remote_describe(match->envoy, status);
    }
    return match->envoy != NULL;
}

shell_link_def match_link(void) {
    return (shell_link_def){"the server through which --remote's general joins",
                            "--remote player or --remote opponent", receive_from_general,
                            send_to_general, describe_general};
}
