/* `lamina new`: writes the starter game out as a project of its own. */
#define _XOPEN_SOURCE 700
#include "new.h"
#include "cli.h"

#include <lamina/base/number.h>
#include <lamina/base/stream.h>

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#define mkdir(path, mode) mkdir(path)
#define realpath(path, none) _fullpath(none, path, 0)
#endif

enum {
    PATH_LENGTH = 4096,
    NAME_LENGTH = 48,
};

static bool join(char path[PATH_LENGTH], const char *folder, const char *name) {
    errno = ENAMETOOLONG;
    return snprintf(path, PATH_LENGTH, "%s/%s", folder, name) < PATH_LENGTH;
}

static bool fail(const char *verb, const char *path) {
    cli_say("cannot %s '%s': %s", verb, path, strerror(errno));
    return false;
}

/* Makes the folders above it too. */
static bool make_empty_folder(const char *folder) {
    char path[PATH_LENGTH];
    if (!join(path, folder, "")) {
        return fail("make", folder);
    }
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        struct stat found;
        *slash = '\0';
        if (stat(path, &found) != 0 && mkdir(path, 0777) != 0) {
            return fail("make", path);
        }
        *slash = '/';
    }
    DIR *listing = opendir(folder);
    if (!listing) {
        return fail("use", folder);
    }
    bool is_empty = true;
    for (const struct dirent *entry; is_empty && (entry = readdir(listing));) {
        is_empty = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0;
    }
    closedir(listing);
    if (!is_empty) {
        cli_say("'%s' is not empty; name a new folder, or an empty one", folder);
    }
    return is_empty;
}

/* Meson refuses these as a program's name, or the project has its own use for them. */
static bool is_reserved(const char *name) {
    static const char *const words[] = {"all",   "benchmark",   "clang-format", "clang-tidy",
                                        "clean", "coverage",    "ctags",        "cscope",
                                        "dist",  "distcheck",   "install",      "PHONY",
                                        "phony", "reconfigure", "scan-build",   "TAGS",
                                        "test",  "test-guards", "uninstall"};
    bool found = strncmp(name, "meson-", 6) == 0 || strncmp(name, "coverage-", 9) == 0 ||
                 strncmp(name, "clean-", 6) == 0;
    for (uint32_t i = 0; i < LAM_COUNT(words); i++) {
        found |= strcmp(name, words[i]) == 0;
    }
    return found;
}

/* The folder's own name, cut down to what means nothing to Meson, a shell or Markdown. */
static void name_program(const char *folder, char name[NAME_LENGTH]) {
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    char *whole = realpath(folder, NULL);
    const char *slash = whole ? strrchr(whole, '/') : NULL;
    size_t used = 0;
    for (const char *at = slash ? slash : ""; *at && used + 2 < NAME_LENGTH; at++) {
        if (strchr(PLAIN, *at)) {
            if (used > 0 && !strchr(PLAIN, at[-1])) {
                name[used++] = '-';
            }
            name[used++] = *at;
        }
    }
    name[used] = '\0';
    free(whole);
    if (used == 0 || is_reserved(name)) {
        lam_format(name, NAME_LENGTH, "game");
    }
}

/* Its real path, for the caller to free, if it holds Lamina's pkg-config files. */
static char *with_lamina(const char *folder) {
    char path[PATH_LENGTH];
    return join(path, folder, "lamina.pc") && access(path, R_OK) == 0 ? realpath(folder, NULL)
                                                                      : NULL;
}

/* The library that was installed with this tool, even if the two have since been moved. */
static char *find_library(void) {
    char *tool = realpath("/proc/self/exe", NULL);
    char *slash = tool ? strrchr(tool, '/') : NULL;
    char *found = NULL;
    if (slash) {
        char path[PATH_LENGTH];
        *slash = '\0';
        found = join(path, tool, cli_new_pkgconfig_from_tool) ? with_lamina(path) : NULL;
    }
    free(tool);
    return found ? found : with_lamina(cli_new_pkgconfig);
}

static void write_quoted(lam_writer *text, const char *word) {
    lam_write_text(text, "'");
    for (; *word; word++) {
        lam_write_text(text, *word == '\'' ? "'\\'%c" : "%c", *word);
    }
    lam_write_text(text, "'");
}

static bool write_file(const char *folder, const cli_new_file *file, const char *name,
                       const char *setup) {
    char path[PATH_LENGTH];
    FILE *stream = join(path, folder, file->name) ? fopen(path, "wb") : NULL;
    if (!stream) {
        return fail("write", path);
    }
    for (const char *at = file->text; *at;) {
        if (file->is_template && strncmp(at, "@NAME@", 6) == 0) {
            fputs(name, stream);
            at += 6;
        } else if (file->is_template && strncmp(at, "@SETUP@", 7) == 0) {
            fputs(setup, stream);
            at += 7;
        } else {
            fputc(*at++, stream);
        }
    }
    const bool failed = ferror(stream) != 0;
    return (fclose(stream) == 0 && !failed) || fail("write", path);
}

/* Leaves the folder empty, so that the command can be given again. */
static void take_back(const char *folder) {
    char path[PATH_LENGTH];
    for (const cli_new_file *file = cli_new_files; file->name; file++) {
        if (join(path, folder, file->name)) {
            remove(path);
        }
    }
    if (join(path, folder, "data")) {
        rmdir(path);
    }
}

static bool write_project(const char *folder, const char *name, const char *setup) {
    char data[PATH_LENGTH];
    bool ok = (join(data, folder, "data") && mkdir(data, 0777) == 0) || fail("make", data);
    for (const cli_new_file *file = cli_new_files; ok && file->name; file++) {
        ok = write_file(folder, file, name, setup);
    }
    if (!ok) {
        take_back(folder);
    }
    return ok;
}

static int run(int count, char **arguments) {
    count = cli_read_options(&cli_new, count, arguments, NULL, 0);
    if (count < 0) {
        return CLI_MISUSED;
    }
    if (count != 1 || *arguments[0] == '\0') {
        return cli_misuse(&cli_new, "name one folder");
    }
    const char *folder = arguments[0];
    if (!make_empty_folder(folder)) {
        return CLI_FAILED;
    }
    char name[NAME_LENGTH];
    name_program(folder, name);
    char *library = find_library();
    lam_writer setup = {0};
    lam_writer place = {0};
    if (library) {
        lam_write_text(&setup, "PKG_CONFIG_PATH=");
        write_quoted(&setup, library);
    }
    lam_write_text(&setup, "%smeson setup build", library ? " " : "");
    lam_write_text(&place, "cd %s", *folder == '-' ? "./" : "");
    write_quoted(&place, folder);
    errno = ENOMEM;
    const bool ok = setup.failed || place.failed
                        ? fail("write", folder)
                        : write_project(folder, name, (const char *)setup.bytes);
    if (ok && !library) {
        cli_say("this tool is not installed beside Lamina. Run 'meson install' in Lamina's build "
                "folder first, and add its lib/pkgconfig to PKG_CONFIG_PATH if need be");
    }
    if (ok) {
        printf("Made the game '%s'. Its README.md says more. To play:\n\n%s\n%s\n"
               "meson compile -C build\nbuild/%s\n",
               name, (const char *)place.bytes, (const char *)setup.bytes, name);
    }
    lam_writer_release(&place);
    lam_writer_release(&setup);
    free(library);
    return ok ? CLI_DONE : CLI_FAILED;
}

const cli_command cli_new = {
    "new",
    "DIR",
    "start a game of your own",
    "Writes a small stealth game into DIR, as a Meson project with a README and a test. It builds\n"
    "against the Lamina that was installed with this tool. DIR must be new or empty, and the\n"
    "program is named after it.\n",
    run,
};
