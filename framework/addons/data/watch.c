#include "watch.h"

#include <string.h>

static const char *path_of(const lami_watched *file) {
    return (const char *)file->path.bytes;
}

static lami_watched *find(const lami_files *files, const char *path) {
    for (uint32_t i = 0; i < files->count; i++) {
        if (strcmp(path_of(&files->items[i]), path) == 0) {
            return &files->items[i];
        }
    }
    return NULL;
}

static void release_file(lami_watched *file) {
    lam_writer_release(&file->path);
    lam_writer_release(&file->used.bytes);
    lam_writer_release(&file->polled.bytes);
}

static void release_files(lami_watch *watch, lami_files *files) {
    for (uint32_t i = 0; i < files->count; i++) {
        release_file(&files->items[i]);
    }
    lam_release(&watch->allocator, files->items, files->capacity, sizeof *files->items);
    *files = (lami_files){0};
}

static bool make_room(lami_watch *watch, lami_files *files, size_t more) {
    return lam_reserve(&watch->allocator, &files->items, &files->capacity, files->count + more,
                       sizeof *files->items);
}

static lami_watched *add(lami_watch *watch, lami_files *files, const char *path) {
    const lam_writer empty = {watch->allocator};
    lami_watched file = {empty, {empty}, {empty}};
    lam_write_text(&file.path, "%s", path);
    if (file.path.failed || !make_room(watch, files, 1)) {
        release_file(&file);
        return NULL;
    }
    files->items[files->count] = file;
    return &files->items[files->count++];
}

static void begin(lami_reading *reading) {
    reading->bytes.size = 0;
    reading->bytes.failed = false;
    reading->outcome = (lam_error){LAM_OK, "the loader gave no reason"};
}

static void end(lami_reading *reading, const char *path) {
    reading->bytes.size = reading->outcome.status == LAM_OK ? reading->bytes.size : 0;
    lam_write_uint8(&reading->bytes, 0);
    if (reading->bytes.failed) {
        reading->bytes.size = 0;
        lam_error_set(&reading->outcome, LAM_NO_MEMORY, "out of memory for '%s'", path);
    } else {
        reading->bytes.size--;
    }
}

static void copy_reading(lami_reading *to, const lami_reading *from, const char *path) {
    begin(to);
    to->outcome = from->outcome;
    lam_write_bytes(&to->bytes, from->bytes.bytes, from->bytes.size);
    end(to, path);
}

static void read_file(lami_watch *watch, const char *path, lami_reading *reading) {
    const lami_watched *held = find(&watch->held, path);
    if (held) {
        copy_reading(reading, &held->used, path);
        return;
    }
    begin(reading);
    const lam_status status =
        watch->source.load(watch->source.user, path, &reading->bytes, &reading->outcome);
    reading->outcome.status = status;
    end(reading, path);
}

static bool are_alike(const lami_reading *first, const lami_reading *second) {
    return first->outcome.status == second->outcome.status &&
           first->bytes.size == second->bytes.size &&
           (first->bytes.size == 0 ||
            memcmp(first->bytes.bytes, second->bytes.bytes, first->bytes.size) == 0);
}

static lam_status load(void *user, const char *path, lam_writer *bytes, lam_error *error) {
    lami_watch *watch = user;
    lami_watched *file = find(&watch->attempt, path);
    if (!file) {
        const bool can_join = make_room(watch, &watch->watched, watch->attempt.count + 1);
        file = can_join ? add(watch, &watch->attempt, path) : NULL;
        if (!file) {
            return lam_error_set(error, LAM_NO_MEMORY, "out of memory for '%s'", path);
        }
        const lami_watched *known = watch->uses_polled ? find(&watch->watched, path) : NULL;
        if (known) {
            copy_reading(&file->used, &known->polled, path);
        } else {
            read_file(watch, path, &file->used);
        }
    }
    lam_write_bytes(bytes, file->used.bytes.bytes, file->used.bytes.size);
    if (error && file->used.outcome.status != LAM_OK) {
        *error = file->used.outcome;
    }
    return file->used.outcome.status;
}

lam_loader lami_watch_loader(lami_watch *watch) {
    return (lam_loader){load, watch};
}

void lami_watch_forget(lami_watch *watch) {
    release_files(watch, &watch->attempt);
    watch->uses_polled = false;
}

void lami_watch_replace(lami_watch *watch) {
    const lami_files before = watch->watched;
    watch->watched = watch->attempt;
    watch->attempt = before;
    watch->is_stale = false;
    watch->sighting = 0;
    lami_watch_forget(watch);
}

void lami_watch_join(lami_watch *watch) {
    for (uint32_t i = 0; i < watch->attempt.count; i++) {
        lami_watched *file = &watch->attempt.items[i];
        lami_watched *known = find(&watch->watched, path_of(file));
        if (known) {
            watch->is_stale |= !are_alike(&known->used, &file->used);
            release_file(known);
        }
        *(known ? known : &watch->watched.items[watch->watched.count++]) = *file;
    }
    watch->attempt.count = 0;
    lami_watch_forget(watch);
}

bool lami_watch_poll(lami_watch *watch) {
    bool differs = false;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < watch->watched.count; i++) {
        lami_watched *file = &watch->watched.items[i];
        read_file(watch, path_of(file), &file->polled);
        if (!are_alike(&file->polled, &file->used)) {
            differs = true;
            hash = lam_hash_uint64(hash, (uint64_t)i << 32 | file->polled.outcome.status);
            hash = lam_hash_bytes(hash, file->polled.bytes.bytes, file->polled.bytes.size);
        }
    }
    const uint64_t sighting = differs ? hash | 1 : 0;
    watch->uses_polled = differs ? sighting == watch->sighting : watch->is_stale;
    watch->sighting = sighting;
    return watch->uses_polled;
}

lam_status lami_watch_hold(lami_watch *watch, const lam_file *file, lam_error *error) {
    lami_watched *held = find(&watch->held, file->path);
    if (!file->text) {
        if (held) {
            release_file(held);
            *held = watch->held.items[--watch->held.count];
        }
        return LAM_OK;
    }
    lami_reading copy = {{watch->allocator}};
    lam_write_bytes(&copy.bytes, file->text, file->size > 0 ? file->size : strlen(file->text));
    held = held || copy.bytes.failed ? held : add(watch, &watch->held, file->path);
    if (!held || copy.bytes.failed) {
        lam_writer_release(&copy.bytes);
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for '%s'", file->path);
    }
    lam_writer_release(&held->used.bytes);
    held->used = copy;
    return LAM_OK;
}

void lami_watch_release(lami_watch *watch) {
    release_files(watch, &watch->held);
    release_files(watch, &watch->watched);
    release_files(watch, &watch->attempt);
}
