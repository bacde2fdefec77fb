#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Days of play. The limit is what ends the reading of an endless device. */
#define LARGEST_FILE ((size_t)1 << 29)

static lam_status refuse(const char *verb, const char *path, lam_error *error) {
    return lam_error_set(error, LAM_UNSUPPORTED, "cannot %s '%.200s': %s", verb, path,
                         strerror(errno));
}

lam_status shell_file_read(const char *path, lam_writer *bytes, lam_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return refuse("read", path, error);
    }
    uint8_t piece[BUFSIZ];
    size_t size = sizeof piece;
    while (size == sizeof piece && !bytes->failed && bytes->size <= LARGEST_FILE) {
        size = fread(piece, 1, sizeof piece, file);
        lam_write_bytes(bytes, piece, size);
    }
    if (bytes->failed || bytes->size > LARGEST_FILE) {
        errno = bytes->failed ? ENOMEM : EFBIG;
    }
    const lam_status status = feof(file) && !bytes->failed ? LAM_OK : refuse("read", path, error);
    fclose(file);
    return status;
}

/* Describes the folder that holds a path, and returns its name there, or NULL. */
static const char *find_folder(const char *path, struct stat *folder) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    char itself[SHELL_PATH_LENGTH];
    const int length = snprintf(itself, sizeof itself, "%.*s.", (int)(name - path), path);
    return length < SHELL_PATH_LENGTH && stat(itself, folder) == 0 ? name : NULL;
}

static bool is_same_node(const struct stat *first, const struct stat *second) {
    return first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}

bool shell_file_exists(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 || errno != ENOENT;
}

bool shell_file_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool shell_file_is_regular(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool shell_file_cut(FILE *file, size_t size) {
    return fflush(file) == 0 && ftruncate(fileno(file), (off_t)size) == 0 &&
           fseek(file, 0, SEEK_END) == 0;
}

bool shell_file_is_same(const char *first, const char *second) {
    if (!first || !second || !*first || !*second) {
        return false;
    }
    struct stat one;
    struct stat other;
    if (stat(first, &one) == 0 && stat(second, &other) == 0) {
        return S_ISREG(one.st_mode) && is_same_node(&one, &other);
    }
    const char *name = find_folder(first, &one);
    const char *other_name = find_folder(second, &other);
    return name && other_name && strcmp(name, other_name) == 0 && is_same_node(&one, &other);
}

lam_status shell_file_check_writable(const char *path, lam_error *error) {
    const int made = open(path, O_WRONLY | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
    if (made >= 0) {
        close(made);
        remove(path);
        return LAM_OK;
    }
    if (errno != EEXIST) {
        return refuse("write", path, error);
    }
    /* Opening a pipe would end its reader, and a link may lead to a file that is yet to be made. */
    struct stat existing;
    if (stat(path, &existing) != 0) {
        return LAM_OK;
    }
    errno = EISDIR;
    return !S_ISDIR(existing.st_mode) && access(path, W_OK) == 0 ? LAM_OK
                                                                 : refuse("write", path, error);
}

lam_status shell_output_open(shell_output *output, const char *path, lam_error *error) {
    *output = (shell_output){0};
    if (snprintf(output->path, sizeof output->path, "%s", path) >= SHELL_PATH_LENGTH) {
        errno = ENAMETOOLONG;
        return refuse("write", path, error);
    }
    struct stat existing;
    if (lstat(path, &existing) != 0 || S_ISREG(existing.st_mode)) {
        snprintf(output->draft, sizeof output->draft, "%s.%ld.part", path, (long)getpid());
    }
    output->file = fopen(*output->draft ? output->draft : path, "wb");
    return output->file ? LAM_OK : refuse("write", path, error);
}

lam_status shell_output_write(shell_output *output, lam_writer *bytes, lam_error *error) {
    const size_t size = bytes->size;
    bytes->size = 0;
    errno = ENOMEM;
    if (bytes->failed || (size > 0 && fwrite(bytes->bytes, 1, size, output->file) != size) ||
        fflush(output->file) != 0) {
        refuse("write", output->path, error);
        shell_output_discard(output);
        return LAM_UNSUPPORTED;
    }
    return LAM_OK;
}

lam_status shell_output_commit(shell_output *output, lam_error *error) {
    if (!output->file) {
        return LAM_OK;
    }
    const bool is_draft = *output->draft;
    bool done = fflush(output->file) == 0 && !ferror(output->file) &&
                (!is_draft || fsync(fileno(output->file)) == 0);
    done = fclose(output->file) == 0 && done;
    output->file = NULL;
    if (done && (!is_draft || rename(output->draft, output->path) == 0)) {
        return LAM_OK;
    }
    const lam_status status = refuse("write", output->path, error);
    if (is_draft) {
        remove(output->draft);
    }
    return status;
}

void shell_output_discard(shell_output *output) {
    if (output->file) {
        fclose(output->file);
        output->file = NULL;
        if (*output->draft) {
            remove(output->draft);
        }
    }
}

int shell_stream_hush(FILE *stream) {
    fflush(stream);
    const int kept = dup(fileno(stream));
    const int nowhere = kept < 0 ? -1 : open("/dev/null", O_WRONLY);
    if (nowhere >= 0) {
        dup2(nowhere, fileno(stream));
        close(nowhere);
    }
    return kept;
}

void shell_stream_restore(FILE *stream, int hushed) {
    fflush(stream);
    if (hushed >= 0) {
        dup2(hushed, fileno(stream));
        close(hushed);
    }
}
