#include "store.h"

#include "../cli.h"

#include <lamina/base/number.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    NAME_LENGTH = 4200, /* more than the system allows */
    BLOCK = 1 << 14,
};

static bool refuse(const char *name) {
    cli_say("cannot write %s: %s", name, strerror(errno));
    return false;
}

static int create_part(study_path path, char name[NAME_LENGTH]) {
    lam_format(name, NAME_LENGTH, "%s.%ld.part", path.name, (long)getpid());
    return openat(path.folder, name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
}

bool study_can_write(study_path path) {
    struct stat status;
    if (fstatat(path.folder, path.name, &status, 0) == 0 && !S_ISREG(status.st_mode)) {
        cli_say("cannot write %s: it is not a plain file", path.name);
        return false;
    }
    char part[NAME_LENGTH];
    const int file = create_part(path, part);
    if (file < 0) {
        return refuse(path.name);
    }
    close(file);
    unlinkat(path.folder, part, 0);
    return true;
}

bool study_keep_old(study_path path) {
    char name[NAME_LENGTH];
    struct stat status;
    lam_format(name, sizeof name, "%s.old", path.name);
    for (unsigned i = 2; fstatat(path.folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0; i++) {
        lam_format(name, sizeof name, "%s.old%u", path.name, i);
    }
    /* Some file systems have no links. */
    if (linkat(path.folder, path.name, path.folder, name, 0) != 0 &&
        renameat(path.folder, path.name, path.folder, name) != 0) {
        return refuse(name);
    }
    cli_say("the earlier %s is kept as %s", path.name, name);
    return true;
}

static bool holds(int file, const lam_writer *text) {
    char block[BLOCK];
    size_t at = 0;
    for (ssize_t size; (size = read(file, block, sizeof block)) > 0; at += (size_t)size) {
        if ((size_t)size > text->size - at || memcmp(block, text->bytes + at, (size_t)size) != 0) {
            return false;
        }
    }
    return at == text->size;
}

static bool write_part(study_path path, const lam_writer *text, char part[NAME_LENGTH]) {
    const int file = create_part(path, part);
    size_t at = 0;
    for (ssize_t size = 1; file >= 0 && at < text->size && size > 0;) {
        size = write(file, text->bytes + at, text->size - at);
        at += size > 0 ? (size_t)size : 0;
    }
    const bool is_written = (at == text->size && fsync(file) == 0) || refuse(path.name);
    if (file >= 0) {
        close(file);
    }
    return is_written;
}

bool study_write(study_path path, const lam_writer *text) {
    if (text->failed) {
        errno = ENOMEM;
        return refuse(path.name);
    }
    const int old = openat(path.folder, path.name, O_RDONLY | O_CLOEXEC);
    const bool exists = old >= 0 || errno != ENOENT;
    if (old >= 0) {
        const bool is_same = holds(old, text);
        close(old);
        if (is_same) {
            return true;
        }
    }
    char part[NAME_LENGTH];
    if (write_part(path, text, part) && (!exists || study_keep_old(path)) &&
        (renameat(path.folder, part, path.folder, path.name) == 0 || refuse(path.name))) {
        return true;
    }
    unlinkat(path.folder, part, 0);
    return false;
}

uint64_t study_hash_file(uint64_t hash, const char *path) {
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (file) {
        char block[BLOCK];
        for (size_t size = sizeof block; size == sizeof block;) {
            size = fread(block, 1, sizeof block, file);
            hash = lam_hash_bytes(hash, block, size);
        }
        fclose(file);
    }
    return hash;
}
