/* Checking a file without its game: finding the game's names, and the difficulties to try. */
#include "check.h"
#include "looks.h"

#include <lamina/base/number.h>
#include <lamina/core/archetype_read.h>

#include <string.h>

enum {
    MAX_FOLDERS_UP = 32 /* in which a names file is looked for */
};

lam_draft lami_check_draft(const lami_checker *with, lam_world *world) {
    const lam_draft *report = with->report;
    return (lam_draft){{report->arena.allocator},
                       report->loader.load ? report->loader : lam_data_disk(),
                       world ? lam_world_registry(world) : (lam_registry){0},
                       !with->names};
}

void lami_check_pass_on(const lami_checker *with, const lam_draft *draft, const char *path) {
    for (uint32_t i = 0; i < draft->fault_count; i++) {
        const lam_fault *fault = &draft->faults[i];
        const lam_place start = {fault->place.file ? fault->place.file : path, 1, 1};
        lam_draft_fault_at(with->report, fault->place.line > 0 ? fault->place : start,
                           fault->status, "%s", fault->message);
    }
    if (draft->out_of_memory) {
        lami_draft_starve(with->report);
    }
}

/* ---- The names ---- */

bool lami_value_is(const lam_value *value, const char *text) {
    return value && value->kind == LAM_VALUE_SCALAR && strcmp(value->text, text) == 0;
}

/* One that is there but cannot be read counts, so that the reason is told. */
static const char *find_names(lami_checker *with) {
    char name[3 * (size_t)MAX_FOLDERS_UP + sizeof LAM_DATA_NAMES_FILE] = LAM_DATA_NAMES_FILE;
    const char *folder_end = with->def->path + strlen(with->def->path);
    while (folder_end > with->def->path && !lami_is_one_of(folder_end[-1], "/\\")) {
        folder_end--;
    }
    const size_t folder = (size_t)(folder_end - with->def->path);
    char *path = lam_draft_allocate(&with->lasting, folder + sizeof name, 1);
    for (uint32_t up = 0; path && up <= MAX_FOLDERS_UP; up++) {
        lam_format(name + 3 * (size_t)up, sizeof name - 3 * (size_t)up, LAM_DATA_NAMES_FILE);
        lam_format(path, folder + sizeof name, "%.*s%s", (int)folder, with->def->path, name);
        lam_draft trial = lami_check_draft(with, NULL);
        const bool is_there = lami_load_path(&trial, path, &(lam_file){0}) || trial.out_of_memory ||
                              trial.faults[0].status == LAM_LIMIT ||
                              trial.faults[0].status == LAM_NO_MEMORY;
        if (trial.out_of_memory) {
            lami_draft_starve(&with->lasting);
        }
        lam_draft_release(&trial);
        if (is_there) {
            return path;
        }
        memcpy(name + 3 * (size_t)up, "../", sizeof "../");
    }
    return NULL;
}

static bool adopt_names(lami_game *game, const lam_value *root) {
    if (!lami_value_is(lam_value_find(root, "document"), LAMI_NAMES_DOCUMENT)) {
        lam_draft_fault_at(game->draft, root->place, LAM_INVALID,
                           "this is not a names file: it lacks the line 'document: %s'",
                           LAMI_NAMES_DOCUMENT);
        return false;
    }
    return lami_game_read(game, root) && lami_game_make_stand_ins(game);
}

static bool load_names(lami_checker *with) {
    const lam_data_check_def *def = with->def;
    const char *path = def->without_names ? NULL : def->names ? def->names : find_names(with);
    if (!path) {
        return !with->lasting.out_of_memory;
    }
    lam_file file = {path};
    const lam_value *root =
        lami_load_path(&with->lasting, path, &file) ? lam_data_parse(&with->lasting, &file) : NULL;
    with->names = file.path;
    return root && adopt_names(&with->game, root);
}

static void check_names_file(lami_checker *with) {
    lami_game game = {.draft = &with->lasting};
    if (adopt_names(&game, with->lineage.roots[with->lineage.count - 1])) {
        lam_world_destroy(lami_game_world(&game));
    }
}

lam_world *lami_check_world(lami_checker *with) {
    const lam_data_check_def *def = with->def;
    lam_world *world = lami_game_world(&with->game);
    const lam_status status =
        world && def->equip ? def->equip(def->user, world, with->names != NULL) : LAM_OK;
    if (status != LAM_OK) {
        lam_draft_fault_at(&with->lasting, (lam_place){def->path}, status, "%s",
                           lam_world_error(world)->message);
        lam_world_destroy(world);
        return NULL;
    }
    return world;
}

/* ---- The whole ---- */

typedef struct level_list {
    const char *names[LAM_DATA_MAX_LEVELS];
    uint32_t count;
} level_list;

static bool has_level(const level_list *levels, const char *name, lam_hint *hint) {
    for (uint32_t i = 0; i < levels->count; i++) {
        if (strcmp(levels->names[i], name) == 0) {
            return true;
        }
        lam_hint_offer(hint, levels->names[i]);
    }
    return false;
}

static level_list list_levels(lami_checker *with) {
    level_list levels = {{0}};
    for (uint32_t i = 0; i < with->lineage.count; i++) {
        const lam_value *map = lam_value_find(with->lineage.roots[i], "difficulty");
        for (uint32_t j = 0; map && map->kind == LAM_VALUE_MAP && j < map->count; j++) {
            const lam_value *level = &map->items[j];
            if (has_level(&levels, level->key, &(lam_hint){0})) {
                continue;
            }
            if (levels.count == LAM_DATA_MAX_LEVELS) {
                lam_draft_fault_at(&with->lasting, level->key_place, LAM_LIMIT,
                                   "a file and its parents have %d difficulties at most",
                                   LAM_DATA_MAX_LEVELS);
                return (level_list){{0}};
            }
            levels.names[levels.count++] = level->key;
        }
    }
    return levels;
}

/* A level that the game has is no slip, even where this file changes nothing for it. */
static void check_chosen_level(lami_checker *with, const level_list *levels, const char *level) {
    lam_hint hint = {level};
    bool is_known = !*level || has_level(levels, level, &hint);
    const char *all = with->game.file.difficulties;
    for (lam_word word; lam_word_next(&all, &word);) {
        is_known |= strcmp(word.text, level) == 0;
        lam_hint_offer(&hint, word.text);
    }
    if (!is_known) {
        lam_draft_fault_at(&with->lasting, (lam_place){with->def->path},
                           with->game.file.difficulties || *lam_hint_text(&hint) ? LAM_NOT_FOUND
                                                                                 : LAM_SUSPECT,
                           "there is no difficulty '%s'%s", level, lam_hint_text(&hint));
    }
    lami_check_level(with, *level ? level : NULL);
}

static bool load_lineage(lami_checker *with) {
    lam_world *world = lami_check_world(with);
    lam_file file;
    with->lasting.registry = lam_world_registry(world);
    const bool loaded = world && lami_load_path(&with->lasting, with->def->path, &file) &&
                        lami_lineage_load(&with->lasting, &file, &with->lineage);
    with->lasting.registry = (lam_registry){0};
    lam_world_destroy(world);
    return loaded;
}

static void check_file(lami_checker *with) {
    const lam_data_check_def *def = with->def;
    const lam_value *named = lami_lineage_find(&with->lineage, "document");
    if (named && def->description) {
        lam_draft_fault_at(&with->lasting, named->key_place, LAM_INVALID,
                           "this is a document, and only an archetype can be drawn");
        return;
    }
    if (lami_value_is(named, LAMI_NAMES_DOCUMENT)) {
        check_names_file(with);
        return;
    }
    const lam_value *root = with->lineage.roots[with->lineage.count - 1];
    if (lami_looks_is_sheet(root) && !def->description) {
        lami_aseprite_read_tree(&with->lasting, root);
        return;
    }
    const level_list levels = list_levels(with);
    if (def->difficulty || def->description) {
        check_chosen_level(with, &levels, def->difficulty ? def->difficulty : "");
        return;
    }
    lami_check_level(with, NULL);
    for (uint32_t i = 0; i < levels.count && !with->report->out_of_memory; i++) {
        lami_check_level(with, levels.names[i]);
    }
}

lam_data_verdict lam_data_check(lam_draft *draft, const lam_data_check_def *def) {
    if (!draft) {
        return (lam_data_verdict){0};
    }
    if (!def || !def->path || (def->group_count > 0 && !def->groups)) {
        lam_draft_fault_at(draft, (lam_place){0}, LAM_INVALID,
                           "a check needs a path, and `groups` for its `group_count`");
        return (lam_data_verdict){0};
    }
    const uint32_t failures = draft->failures;
    lami_checker with = {draft, def};
    with.lasting = lami_check_draft(&with, NULL);
    with.lasting.lenient = false;
    with.game.draft = &with.lasting;
    const bool has_names = load_names(&with);
    if (has_names && load_lineage(&with)) {
        check_file(&with);
    }
    lami_check_pass_on(&with, &with.lasting, has_names || !with.names ? def->path : with.names);
    const char *names = with.names ? lam_draft_copy(draft, with.names, strlen(with.names)) : NULL;
    lam_draft_release(&with.lasting);
    return (lam_data_verdict){draft->failures == failures, names};
}
