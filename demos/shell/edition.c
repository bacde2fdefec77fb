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

bool shell_edition_take(lam_writer *edition, const lam_data *data) {
    edition->size = 0;
    lam_file file;
    for (uint32_t i = 0; data && lam_data_file_at(data, i, &file); i++) {
        if (file.text) {
            write_sized(edition, file.path, strlen(file.path));
            write_sized(edition, file.text, file.size);
        }
    }
    return !edition->failed;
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
    for (lam_reader files = {edition->bytes, edition->size}; files.at < files.size;) {
        const lam_reader name = read_sized(&files);
        const lam_reader text = read_sized(&files);
        if (files.failed) {
            break;
        }
        if (name.size == strlen(path) && memcmp(name.bytes, path, name.size) == 0) {
            lam_write_bytes(bytes, text.bytes, text.size);
            return LAM_OK;
        }
    }
    return lam_error_set(error, LAM_NOT_FOUND, "'%s' is not among the recorded files", path);
}

static lam_status load(void *user, const char *path, lam_writer *bytes, lam_error *error) {
    const shell_shelf *shelf = user;
    if (shelf->edition) {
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
