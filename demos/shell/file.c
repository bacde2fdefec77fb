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
