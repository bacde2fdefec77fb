#include "files.h"

#include <lamina/base/csv.h>

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

static void read_stream(FILE *stream, size_t most_bytes, lam_writer *bytes) {
    char block[1 << 14];
    for (size_t size = 1; size > 0 && bytes->size <= most_bytes && !bytes->failed;) {
        size = fread(block, 1, sizeof block, stream);
        lam_write_bytes(bytes, block, size);
    }
}

bool cli_read_file(lam_draft *draft, const char *path, size_t most_bytes, lam_file *file) {
    const bool is_input = strcmp(path, "-") == 0;
    FILE *stream = is_input ? stdin : fopen(path, "rb");
    lam_writer bytes = {0};
    *file = (lam_file){is_input ? "<stdin>" : path};
    if (stream) {
        read_stream(stream, most_bytes, &bytes);
    }
    if (!stream || ferror(stream) || bytes.failed) {
        lam_draft_fault_at(draft, (lam_place){file->path, 1, 1}, LAM_NOT_FOUND,
                           "cannot read this file: %s", strerror(errno));
    } else {
        file->text = lam_draft_copy(draft, (const char *)bytes.bytes, bytes.size);
        file->size = bytes.size;
    }
    if (stream && !is_input) {
        fclose(stream);
    }
    lam_writer_release(&bytes);
    return file->text != NULL;
}

lam_terrain *cli_read_map(lam_draft *draft, const char *path, lam_vec2 origin) {
    lam_file file;
    return cli_read_file(draft, path, LAM_MOVING_AI_MAX_BYTES, &file)
               ? lam_moving_ai_read_map(draft, &file, &(lam_terrain_def){.origin = origin})
               : NULL;
}

bool cli_read_scenario(lam_draft *draft, const char *path, const lam_terrain *terrain,
                       lam_scenario *scenario) {
    lam_file file;
    return cli_read_file(draft, path, LAM_CSV_MAX_BYTES, &file) &&
           lam_moving_ai_read_scenario(draft, &file, terrain, scenario);
}

bool cli_tell_faults(const lam_draft *draft) {
    lam_writer text = {0};
    lam_draft_write_faults(draft, &text);
    if (text.size > 0) {
        fwrite(text.bytes, 1, text.size, stderr);
    }
    lam_writer_release(&text);
    return draft->failures == 0;
}

const char *cli_file_name(const char *path) {
    const char *name = path;
    for (const char *at = path; *at; at++) {
        name = *at == '/' || *at == '\\' ? at + 1 : name;
    }
    return name;
}

bool cli_has_extension(const char *path, const char *extension) {
    const char *own = strrchr(path, '.');
    while (own && *own && tolower((unsigned char)*own) == *extension) {
        own++;
        extension++;
    }
    return own && !*own && !*extension;
}
