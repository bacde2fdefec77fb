#include "files.h"
#include "train.h"

#include <lamina/base/csv.h>

#include <ctype.h>
#include <string.h>

enum {
    MOST_NETWORK_BYTES = 1 << 24 /* the largest network takes under 9 MiB */
};

lam_neural *cli_read_network(lam_draft *draft, const char *path) {
    lam_file file;
    if (!cli_read_file(draft, path, MOST_NETWORK_BYTES, &file)) {
        return NULL;
    }
    lam_error error;
    lam_neural *network = lam_neural_load(file.text, file.size, NULL, &error);
    if (!network) {
        lam_draft_fault_at(draft, (lam_place){file.path, 1, 1}, error.status, "%s", error.message);
    }
    return network;
}

bool cli_read_examples(lam_draft *draft, const char *const *paths, uint32_t count,
                       const lam_example_columns *columns, lam_example_table *table) {
    lam_file *files = lam_draft_allocate(draft, count, sizeof *files);
    bool is_read = files != NULL;
    for (uint32_t i = 0; files && i < count; i++) {
        is_read &= cli_read_file(draft, paths[i], LAM_CSV_MAX_BYTES, &files[i]);
    }
    return is_read && lam_examples_read(draft, files, count, columns, table);
}

/* Such as "x", "Y" or "x_m". */
static bool is_coordinate(const char *name) {
    const int letter = tolower((unsigned char)name[0]);
    return (letter == 'x' || letter == 'y') && !isalnum((unsigned char)name[1]);
}

/* Such as "Width" or "w_tr_left_m". */
static bool is_side(const char *name) {
    char lower[LAM_NAME_LENGTH + 1] = "";
    for (size_t i = 0; name[i] && i < LAM_NAME_LENGTH; i++) {
        lower[i] = (char)tolower((unsigned char)name[i]);
    }
    return strstr(lower, "width") || strstr(lower, "left") || strstr(lower, "right");
}

bool cli_names_examples(lam_draft *draft, const lam_file *file) {
    lam_csv_top top;
    if (!lam_csv_read_top(draft, file, &top) || !top.names) {
        return false;
    }
    uint32_t coordinates = 0;
    bool has_side = false;
    for (uint32_t i = 0; i < top.width; i++) {
        coordinates += is_coordinate(top.names[i].text);
        has_side |= is_side(top.names[i].text);
    }
    return coordinates == 0 || (coordinates == 1 && !has_side);
}
