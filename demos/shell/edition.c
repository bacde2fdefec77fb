#include "edition.h"

#include <SDL.h>

#include <string.h>

static void write_sized(lam_writer *edition, const char *bytes, size_t size) {
    lam_write_uint32(edition, (uint32_t)size);
    lam_write_bytes(edition, bytes, size);
}

static lam_reader read_sized(lam_reader *edition) {
    const uint32_t size = lam_read_uint32(edition);
    return (lam_reader){lam_read_bytes(edition, size), size};
}

typedef struct kept_file {
    lam_reader path, text;
} kept_file;

static bool next_file(lam_reader *files, kept_file *file) {
    if (files->at >= files->size) {
        return false;
    }
    file->path = read_sized(files);
    file->text = read_sized(files);
    return !files->failed;
}

static bool find_file(const lam_writer *edition, const void *path, size_t length, kept_file *file) {
    for (lam_reader files = {edition->bytes, edition->size}; next_file(&files, file);) {
        if (file->path.size == length && memcmp(file->path.bytes, path, length) == 0) {
            return true;
        }
    }
    return false;
}

static void add_once(lam_writer *edition, const void *path, size_t length, const void *text,
                     size_t size) {
    if (!find_file(edition, path, length, &(kept_file){0})) {
        write_sized(edition, path, length);
        write_sized(edition, text, size);
    }
}

bool shell_edition_take(lam_writer *edition, const lam_data *data, const shell_shelf *shelf) {
    edition->size = 0;
    lam_file file;
    for (uint32_t i = 0; data && lam_data_file_at(data, i, &file); i++) {
        if (file.text) {
            add_once(edition, file.path, strlen(file.path), file.text, file.size);
        }
    }
    kept_file other;
    for (lam_reader files = {shelf->noted.bytes, shelf->noted.size}; next_file(&files, &other);) {
        add_once(edition, other.path.bytes, other.path.size, other.text.bytes, other.text.size);
    }
    return !edition->failed && !shelf->noted.failed;
}

void shell_edition_transfer(lam_writer *edition, lam_archive *archive) {
    const uint32_t size = lam_archive_count(archive, (uint32_t)edition->size, UINT32_MAX);
    if (lam_archive_is_loading(archive)) {
        edition->size = 0;
        if (size > 0 && !lam_write_space(edition, size)) {
            lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory for its data files");
        }
    }
    if (size > 0) {
        lam_archive_values(archive, lam_type_table(LAM_UINT8), edition->bytes, size);
    }
}

static lam_status load_from_edition(const lam_writer *edition, const char *path, lam_writer *bytes,
                                    lam_error *error) {
    kept_file file;
    if (find_file(edition, path, strlen(path), &file)) {
        lam_write_bytes(bytes, file.text.bytes, file.text.size);
        return LAM_OK;
    }
    return lam_error_set(error, LAM_NOT_FOUND, "'%s' is not among the recorded files", path);
}

static lam_status fetch(const shell_shelf *shelf, const char *path, lam_writer *bytes,
                        lam_error *error) {
    if (shelf->edition &&
        (!shelf->tops_up || find_file(shelf->edition, path, strlen(path), &(kept_file){0}))) {
        return load_from_edition(shelf->edition, path, bytes, error);
    }
    const size_t length = shelf->folder ? strlen(shelf->folder) : 0;
    char located[2 * SHELL_PATH_LENGTH];
    if (length > 0 && strncmp(path, shelf->folder, length) == 0 && path[length] == '/') {
        snprintf(located, sizeof located, "%s%s", shelf->location, path + length);
        path = located;
    }
    const lam_loader disk = lam_data_disk();
    return disk.load(disk.user, path, bytes, error);
}

static lam_status load(void *user, const char *path, lam_writer *bytes, lam_error *error) {
    shell_shelf *shelf = user;
    const size_t before = bytes->size;
    const lam_status status = fetch(shelf, path, bytes, error);
    if (status == LAM_OK && shelf->noting && !bytes->failed) {
        add_once(&shelf->noted, path, strlen(path), bytes->bytes ? bytes->bytes + before : NULL,
                 bytes->size - before);
    }
    return status;
}

void shell_shelf_open(shell_shelf *shelf, const char *game, const char *folder) {
    *shelf = (shell_shelf){folder};
    char *program = SDL_GetBasePath();
    snprintf(shelf->location, sizeof shelf->location, "%s%s/%s", program ? program : "",
             SHELL_INSTALLED_DATA, game);
    if (folder && (!program || !shell_file_is_folder(shelf->location))) {
        snprintf(shelf->location, sizeof shelf->location, "%s/%s", SHELL_SOURCE_ROOT, folder);
    }
    SDL_free(program);
}

lam_loader shell_shelf_loader(shell_shelf *shelf) {
    return (lam_loader){load, shelf};
}
