#include "documents.h"
#include "shell.h"

#include <lamina/base/number.h>

#include <string.h>

documents_def shell_start_documents(shell_start *start, lam_world *world) {
    return (documents_def){{world, start->loader, .overrides = start->numbers},
                           start->folder,
                           shell_start_override,
                           start,
                           start->faults};
}

bool shell_start_check_draft(const shell_start *start, lam_draft *draft, lam_error *error) {
    const bool loaded = lam_draft_error(draft, error) == LAM_OK;
    if (!loaded && start->faults) {
        lam_draft_write_faults(draft, start->faults);
    }
    return loaded;
}

bool shell_start_check_data(const shell_start *start, const lam_data *data, bool loaded) {
    if (!loaded && start->faults) {
        lam_write_text(start->faults, "%s", lam_data_faults(data));
    }
    return loaded;
}

const char *shell_start_path(const shell_start *start, lam_draft *draft, const char *shelf,
                             const char *name, const char *extension) {
    const size_t size =
        strlen(start->folder) + strlen(shelf) + strlen(name) + strlen(extension) + sizeof "//.";
    char *path = lam_draft_allocate(draft, size, 1);
    if (path) {
        lam_format(path, size, "%s/%s/%s.%s", start->folder, shelf, name, extension);
    }
    return path;
}
