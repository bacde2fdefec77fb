/* What every kind of search shares: checking the query, the step limit, edits, and the result. */
#include <lamina/techniques/navigate/path.h>

enum {
    LEAST_POINTS = 256 /* few paths are longer, so that few searches allocate */
};

struct lam_pathfinder {
    lam_pathfinder_def def;
    lam_path_query query;
    lam_path path;
    lam_waypoint *points;
    uint32_t capacity;
    uint32_t revision;   /* of the map when the search last started */
    uint32_t steps_were; /* the path's steps at that time */
    bool out_of_memory;
};

lam_pathfinder *lam_pathfinder_create(const lam_pathfinder_def *def, lam_error *error) {
    lam_pathfinder *finder = NULL;
    if (!def || !def->name || !def->begin || !def->run || !def->leg) {
        lam_error_set(error, LAM_INVALID, "a pathfinder needs a `name`, `begin`, `run` and `leg`");
    } else if (lam_plane_check(&def->plane, error) == LAM_OK) {
        finder = lam_allocate(&def->allocator, 1, sizeof *finder);
        if (!finder) {
            lam_error_set(error, LAM_NO_MEMORY, "out of memory for a %s pathfinder", def->name);
        }
    }
    if (finder) {
        finder->def = *def;
    } else if (def && def->destroy) {
        def->destroy(def->user);
    }
    return finder;
}

void lam_pathfinder_destroy(lam_pathfinder *finder) {
    if (finder) {
        const lam_pathfinder_def def = finder->def;
        lam_release(&def.allocator, finder->points, finder->capacity, sizeof(lam_waypoint));
        lam_release(&def.allocator, finder, 1, sizeof *finder);
        if (def.destroy) {
            def.destroy(def.user);
        }
    }
}

lam_waypoint *lam_pathfinder_points(lam_pathfinder *finder, uint32_t count) {
    if (!lam_reserve(&finder->def.allocator, &finder->points, &finder->capacity,
                     count > LEAST_POINTS ? count : LEAST_POINTS, sizeof(lam_waypoint))) {
        finder->out_of_memory = true;
        return NULL;
    }
    finder->path.count = count;
    return finder->points;
}

static lam_status start(lam_pathfinder *finder, lam_error *error) {
    finder->revision = lam_pathfinder_revision(finder);
    finder->steps_were = finder->path.steps;
    finder->out_of_memory = false;
    const lam_status status = finder->def.begin(finder->def.user, &finder->query, error);
    finder->path = (lam_path){status == LAM_OK ? LAM_PATH_PENDING : LAM_PATH_FAILED,
                              .steps = finder->steps_were};
    return status;
}

lam_status lam_pathfinder_begin(lam_pathfinder *finder, const lam_path_query *query,
                                lam_error *error) {
    if (!finder) {
        return lam_error_set(error, LAM_INVALID, "path: the pathfinder is NULL");
    }
    finder->path = (lam_path){LAM_PATH_FAILED};
    const lam_status status = lam_path_query_check(query, error);
    if (status != LAM_OK) {
        return status;
    }
    finder->query = *query;
    return start(finder, error);
}

static void conclude(lam_pathfinder *finder, const lam_search_slice *slice) {
    lam_path *path = &finder->path;
    if (finder->out_of_memory) {
        lam_error_set(slice->error, LAM_NO_MEMORY, "out of memory for the points of a path");
        path->status = LAM_PATH_FAILED;
    }
    if (path->status != LAM_PATH_FOUND && path->status != LAM_PATH_PARTIAL) {
        path->count = 0;
        return;
    }
    double length = 0;
    for (uint32_t i = 1; i < path->count; i++) {
        length += (double)lam_plane_distance(&finder->def.plane, finder->points[i - 1].position,
                                             finder->points[i].position);
    }
    path->points = finder->points;
    path->length = (float)length;
    path->cost = slice->cost;
    path->finishing = slice->finishing;
    path->cut_short = slice->give_up && path->status == LAM_PATH_PARTIAL;
}

/* Returns the steps that it took. */
static uint32_t run_slice(lam_pathfinder *finder, uint32_t budget, lam_error *error) {
    const uint32_t limit = finder->query.step_limit;
    const uint32_t taken = finder->path.steps - finder->steps_were;
    const bool give_up = limit > 0 && taken >= limit;
    if (limit > 0 && !give_up && budget > limit - taken) {
        budget = limit - taken;
    }
    lam_search_slice slice = {&finder->query, budget, give_up, error};
    finder->path.status = finder->def.run(finder->def.user, finder, &slice);
    /* A search that stays pending has spent its slice, whatever it says. */
    const uint32_t spent = finder->path.status == LAM_PATH_PENDING || slice.budget > budget
                               ? budget
                               : budget - slice.budget;
    if (give_up && finder->path.status == LAM_PATH_PENDING) {
        lam_error_set(error, LAM_INVALID, "the %s pathfinder did not end when told to give up",
                      finder->def.name);
        finder->path.status = LAM_PATH_FAILED;
    }
    finder->path.steps += spent;
    conclude(finder, &slice);
    return spent;
}

lam_path lam_pathfinder_run(lam_pathfinder *finder, uint32_t *budget, lam_error *error) {
    if (!finder) {
        lam_error_set(error, LAM_INVALID, "path: the pathfinder is NULL");
        return (lam_path){LAM_PATH_FAILED};
    }
    if (finder->path.status == LAM_PATH_PENDING &&
        finder->revision != lam_pathfinder_revision(finder)) {
        start(finder, error);
    }
    while (finder->path.status == LAM_PATH_PENDING && (!budget || *budget > 0)) {
        const uint32_t spent = run_slice(finder, budget ? *budget : UINT32_MAX, error);
        if (budget) {
            *budget -= spent;
        }
    }
    return finder->path;
}

lam_path lam_pathfinder_find(lam_pathfinder *finder, const lam_path_query *query,
                             lam_error *error) {
    return lam_pathfinder_begin(finder, query, error) == LAM_OK
               ? lam_pathfinder_run(finder, NULL, error)
               : (lam_path){LAM_PATH_FAILED};
}

void lam_pathfinder_cancel(lam_pathfinder *finder) {
    finder->path = (lam_path){LAM_PATH_NONE};
}

static void resume(lam_pathfinder *finder, lam_archive *archive, uint32_t taken) {
    lam_error error;
    if (lam_path_query_check(&finder->query, &error) != LAM_OK || start(finder, &error) != LAM_OK) {
        lam_archive_fail(archive, error.status == LAM_NO_MEMORY ? LAM_NO_MEMORY : LAM_BAD_DATA,
                         "an unfinished search: %s", error.message);
    } else if (!finder->def.transfer && taken > 0) {
        lam_pathfinder_run(finder, &taken, NULL);
    }
}

void lam_pathfinder_transfer(lam_pathfinder *finder, lam_archive *archive) {
    if (finder->def.transfer_learned) {
        finder->def.transfer_learned(finder->def.user, archive);
    }
    const bool pending = lam_archive_number(archive, finder->path.status == LAM_PATH_PENDING) != 0;
    if (!pending) {
        if (lam_archive_is_loading(archive)) {
            lam_pathfinder_cancel(finder);
        }
        return;
    }
    lam_archive_values(archive, lam_path_query_table(), &finder->query, 1);
    const uint32_t steps = (uint32_t)lam_archive_number(archive, finder->path.steps);
    const uint32_t steps_were = (uint32_t)lam_archive_number(archive, finder->steps_were);
    /* After an edit the search will start again, so how far it had come no longer matters. */
    const bool current =
        lam_archive_number(archive, finder->revision == lam_pathfinder_revision(finder)) != 0;
    if (lam_archive_is_loading(archive) && lam_archive_is_ok(archive)) {
        finder->path.steps = steps_were;
        resume(finder, archive, current ? steps - steps_were : 0);
        finder->path.steps = steps;
        finder->revision -= !current;
    }
    if (current && finder->def.transfer && lam_archive_is_ok(archive)) {
        finder->def.transfer(finder->def.user, archive);
    }
    if (lam_archive_is_loading(archive) && !lam_archive_is_ok(archive)) {
        lam_pathfinder_cancel(finder);
    }
}

lam_leg lam_pathfinder_leg(const lam_pathfinder *finder, const lam_traveller *who, lam_vec2 from,
                           lam_waypoint to) {
    const bool sound = lam_vec2_is_finite(from) && lam_vec2_is_finite(to.position);
    return sound && (to.link.id == 0 || (who && lam_traveller_can(who, to.link)))
               ? finder->def.leg(finder->def.user, who ? who : &(const lam_traveller){0}, from, to)
               : LAM_LEG_BLOCKED;
}

uint32_t lam_pathfinder_revision(const lam_pathfinder *finder) {
    return finder->def.revision ? finder->def.revision(finder->def.user) : 0;
}

bool lam_pathfinder_touched(const lam_pathfinder *finder, uint32_t since, lam_vec2 least,
                            lam_vec2 most) {
    return since != lam_pathfinder_revision(finder) &&
           (!finder->def.touched || finder->def.touched(finder->def.user, since, least, most));
}

const lam_plane *lam_pathfinder_plane(const lam_pathfinder *finder) {
    return &finder->def.plane;
}

const lam_walls *lam_pathfinder_walls(const lam_pathfinder *finder) {
    return &finder->def.walls;
}
