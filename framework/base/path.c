#include <lamina/base/path.h>

#include <string.h>

static bool is_separator(char letter) {
    return letter == '/' || letter == '\\';
}

/* Drops "./" and "folder/../", so that one file has one path however it was reached. */
static void tidy_path(char *path) {
    char *end = path;
    char *fixed = path; /* what lies before this is a root or "..", and stays */
    for (const char *part = path; *part;) {
        const size_t length = strcspn(part, "/\\");
        const size_t whole = length + (part[length] != '\0');
        const bool is_up = length == 2 && part[0] == '.' && part[1] == '.';
        if (is_up && end > fixed) {
            do {
                end--;
            } while (end > fixed && end[-1] != '/');
        } else if (length == 0 ? end == fixed && end <= path + 1 : length != 1 || *part != '.') {
            const bool stays = is_up || length == 0 || part[length - 1] == ':';
            memmove(end, part, whole);
            end += whole;
            end[-1] = (char)(whole > length ? '/' : end[-1]);
            fixed = stays ? end : fixed;
        }
        part += whole;
    }
    if (end == path && *path) {
        *end++ = '.';
    }
    *end = '\0';
}

const char *lam_path_beside(lam_draft *draft, const char *beside, const char *name) {
    const bool is_absolute =
        is_separator(name[0]) || (name[0] && name[1] == ':' && is_separator(name[2]));
    size_t folder = beside && !is_absolute ? strlen(beside) : 0;
    while (folder > 0 && !is_separator(beside[folder - 1])) {
        folder--;
    }
    const size_t size = strlen(name) + 1;
    char *path = lam_draft_allocate(draft, folder + size, 1);
    if (path) {
        memcpy(path, folder > 0 ? beside : "", folder);
        memcpy(path + folder, name, size);
        tidy_path(path);
    }
    return path;
}
