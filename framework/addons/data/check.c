/* Checking a file without its game: it is compiled, at each difficulty, in a stand-in world. */
#include "names.h"

#include <lamina/base/number.h>
#include <lamina/core/archetype_read.h>

#include <string.h>

enum {
    MAX_FOLDERS_UP = 32 /* in which a names file is looked for */
};

typedef struct checker {
    lam_draft *report; /* the caller's */
    const lam_data_check_def *def;
    lam_draft lasting; /* holds the names and the lineage */
    lami_game game;
    const char *names; /* their path; NULL if there are none */
    lami_lineage lineage;
} checker;

static lam_draft new_draft(const checker *with, lam_world *world) {
    const lam_draft *report = with->report;
    return (lam_draft){{report->arena.allocator},
                       report->loader.load ? report->loader : lam_data_disk(),
                       world ? lam_world_registry(world) : (lam_registry){0},
                       !with->names};
}

/* A fault with no place of its own is put at the start of its file. */
static void pass_on(const checker *with, const lam_draft *draft, const char *path) {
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

static bool has_text(const lam_value *value, const char *text) {
    return value && value->kind == LAM_VALUE_SCALAR && strcmp(value->text, text) == 0;
}

/* One that is there but cannot be read counts, so that the reason is told. */
static const char *find_names(checker *with) {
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
        lam_draft trial = new_draft(with, NULL);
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
    if (!has_text(lam_value_find(root, "document"), LAMI_NAMES_DOCUMENT)) {
        lam_draft_fault_at(game->draft, root->place, LAM_INVALID,
                           "this is not a names file: it lacks the line 'document: %s'",
                           LAMI_NAMES_DOCUMENT);
        return false;
    }
    return lami_game_read(game, root) && lami_game_make_stand_ins(game);
}

static bool load_names(checker *with) {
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

static void check_names_file(checker *with) {
    lami_game game = {.draft = &with->lasting};
    if (adopt_names(&game, with->lineage.roots[with->lineage.count - 1])) {
        lam_world_destroy(lami_game_world(&game));
    }
}

static lam_world *create_world(checker *with) {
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

/* ---- One difficulty ---- */

static lami_request request_for(const checker *with, const lam_world *world, const char *level) {
    return (lami_request){world, NULL, level, with->game.file.difficulties, &with->game.constants};
}

static lam_archetype compile(const checker *with, lam_world *world, lam_draft *draft,
                             const lami_lineage *lineage, const char *level) {
    const lami_request request = request_for(with, world, level);
    lam_archetype_def def;
    if (!lami_read_archetype(world, draft, lineage, &request, NULL, &def)) {
        return (lam_archetype){0};
    }
    lami_check_links(&with->game, world, &def, with->names != NULL);
    lami_game_adjust(&with->game, world, &def);
    const lam_archetype archetype = lam_archetype_create(world, &def);
    if (archetype.id == 0 && draft->failures == 0) {
        const lam_error *error = lam_world_error(world);
        lam_draft_fault(draft, def.name, error->status, "%s", error->message);
    }
    return archetype;
}

static bool mentions_group(const lam_value *value) {
    bool found = value->text && strstr(value->text, "group.");
    for (uint32_t i = 0; !found && i < value->count; i++) {
        found = mentions_group(&value->items[i]);
    }
    return found;
}

/* Only for a file that needs them, or checking many files would read each for every other. */
static void load_groups(const checker *with, lam_world *world, const char *level) {
    bool is_member = false;
    for (uint32_t i = 0; i < with->lineage.count; i++) {
        is_member |= mentions_group(with->lineage.roots[i]);
    }
    const lam_value *own_name = lami_lineage_find(&with->lineage, "name");
    for (uint32_t i = 0; is_member && i < with->def->group_count; i++) {
        lam_draft draft = new_draft(with, world);
        lam_file file;
        lami_lineage lineage;
        if (lami_load_path(&draft, with->def->groups[i], &file) &&
            lami_lineage_load(&draft, &file, &lineage) && lami_lineage_find(&lineage, "strategy") &&
            !(own_name && own_name->text &&
              has_text(lami_lineage_find(&lineage, "name"), own_name->text))) {
            compile(with, world, &draft, &lineage, level);
        }
        if (draft.out_of_memory) {
            lami_draft_starve(with->report);
        }
        lam_draft_release(&draft);
    }
}

static void check_archetype(const checker *with, lam_world *world, lam_draft *draft,
                            const char *level) {
    load_groups(with, world, level);
    const lam_archetype archetype = compile(with, world, draft, &with->lineage, level);
    const lam_data_check_def *def = with->def;
    if (archetype.id != 0 && def->description &&
        lam_archetype_describe(world, archetype, def->style, def->description) != LAM_OK) {
        lami_draft_starve(draft);
    }
}

static void read_anything(lam_draft *draft, const lam_value *value, void *target) {
    (void)draft;
    (void)value;
    (void)target;
}

/* One that is not known can still be merged, and have its constants put in. */
static const lam_document_kind *find_kind(const checker *with, lam_draft *draft,
                                          const lam_value *named, lam_document_kind *unknown) {
    static const lam_form any_form = {"a document", 1, .read = read_anything};
    *unknown = (lam_document_kind){named->text ? named->text : "", &any_form};
    lam_hint hint = {unknown->name};
    for (uint32_t i = 0; i < with->game.file.documents.count; i++) {
        if (strcmp(with->game.kinds[i].name, unknown->name) == 0) {
            return &with->game.kinds[i];
        }
        lam_hint_offer(&hint, with->game.kinds[i].name);
    }
    if (named->text) {
        lam_draft_unknown(draft, named->place, &hint, "the game has no kind of document '%s'",
                          unknown->name);
    } else {
        lam_draft_fault_at(draft, named->key_place, LAM_INVALID,
                           "'document' must be the name of a kind, but is %s",
                           lam_value_kind_text(named->kind));
    }
    return unknown;
}

/* It may lack any key, and name what only its children define. So only unknown keys count. */
static void check_abstract(const checker *with, lam_world *world, lam_draft *draft,
                           const lami_request *request) {
    draft->lenient = true;
    const lam_value *tree = lami_resolve(draft, &with->lineage, request);
    lam_draft trial = new_draft(with, world);
    if (tree && request->kind) {
        lam_form_make(&trial, tree, request->kind->form);
    } else if (tree) {
        lam_archetype_read(world, &trial, tree, &(lam_archetype_def){0});
    }
    for (uint32_t i = 0; i < trial.fault_count; i++) {
        const lam_fault *fault = &trial.faults[i];
        if (fault->status == LAM_NOT_FOUND) {
            lam_draft_fault_at(draft, fault->place, fault->status, "%s", fault->message);
        }
    }
    if (trial.out_of_memory) {
        lami_draft_starve(draft);
    }
    lam_draft_release(&trial);
}

static void check_level(checker *with, const char *level) {
    lam_world *world = create_world(with);
    if (!world) {
        return;
    }
    lam_draft draft = new_draft(with, world);
    const lam_value *root = with->lineage.roots[with->lineage.count - 1];
    const lam_value *named = lami_lineage_find(&with->lineage, "document");
    lam_document_kind unknown;
    lami_request request = request_for(with, world, level);
    request.kind = named ? find_kind(with, &draft, named, &unknown) : NULL;
    bool is_abstract = false;
    lam_value_to_truth(lam_value_find(root, "abstract"), &is_abstract);
    if (is_abstract && !with->def->description) {
        check_abstract(with, world, &draft, &request);
    } else if (named) {
        lami_read_document(&draft, &with->lineage, &request);
    } else {
        check_archetype(with, world, &draft, level);
    }
    pass_on(with, &draft, root->place.file);
    lam_world_destroy(world);
    lam_draft_release(&draft);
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

static level_list list_levels(checker *with) {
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
static void check_chosen_level(checker *with, const level_list *levels, const char *level) {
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
    check_level(with, *level ? level : NULL);
}

static bool load_lineage(checker *with) {
    lam_world *world = create_world(with);
    lam_file file;
    with->lasting.registry = lam_world_registry(world);
    const bool loaded = world && lami_load_path(&with->lasting, with->def->path, &file) &&
                        lami_lineage_load(&with->lasting, &file, &with->lineage);
    with->lasting.registry = (lam_registry){0};
    lam_world_destroy(world);
    return loaded;
}

static void check_file(checker *with) {
    const lam_data_check_def *def = with->def;
    const lam_value *named = lami_lineage_find(&with->lineage, "document");
    if (named && def->description) {
        lam_draft_fault_at(&with->lasting, named->key_place, LAM_INVALID,
                           "this is a document, and only an archetype can be drawn");
        return;
    }
    if (has_text(named, LAMI_NAMES_DOCUMENT)) {
        check_names_file(with);
        return;
    }
    const level_list levels = list_levels(with);
    if (def->difficulty || def->description) {
        check_chosen_level(with, &levels, def->difficulty ? def->difficulty : "");
        return;
    }
    check_level(with, NULL);
    for (uint32_t i = 0; i < levels.count && !with->report->out_of_memory; i++) {
        check_level(with, levels.names[i]);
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
    checker with = {draft, def};
    with.lasting = new_draft(&with, NULL);
    with.lasting.lenient = false;
    with.game.draft = &with.lasting;
    const bool has_names = load_names(&with);
    if (has_names && load_lineage(&with)) {
        check_file(&with);
    }
    pass_on(&with, &with.lasting, has_names || !with.names ? def->path : with.names);
    const char *names = with.names ? lam_draft_copy(draft, with.names, strlen(with.names)) : NULL;
    lam_draft_release(&with.lasting);
    return (lam_data_verdict){draft->failures == failures, names};
}
