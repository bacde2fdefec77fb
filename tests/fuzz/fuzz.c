#define _XOPEN_SOURCE 700 /* NOLINT: the C library asks for this name */
#include "fuzz.h"

#include "support/damage.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef HAS_LIBFUZZER
/* NOLINTNEXTLINE: libFuzzer's name */
int LLVMFuzzerRunDriver(int *count, char ***arguments, int (*run)(const uint8_t *, size_t));
#endif

enum {
    MOST_HELD = 256 << 20,
    ARCHIVE_LENGTH_AT = 16,
    ARCHIVE_HEADER_BYTES = 32,
};

static const fuzz_target *chosen;
static const char *seed_folder;
static uint32_t seed_count;
static char scratch[PATH_MAX];
static lam_error refusal; /* the latest */

static struct {
    size_t held;
    uint64_t requests, fail_at;
} heap;

_Noreturn void fuzz_fail(const char *text, const char *file, int line) {
    /* Targets may run with the standard error closed, and a sanitizer's trace gives the place. */
    fprintf(stderr, "%s:%d: expected %s\n", file, line, text);
    if (heap.fail_at > 0) {
        fprintf(stderr, "when allocation %llu failed\n", (unsigned long long)heap.fail_at);
    }
    abort();
}

bool fuzz_explained(bool done, const lam_error *error) {
    EXPECT(done || (error->status != LAM_OK && *error->message));
    refusal = done ? refusal : *error;
    return done;
}

static void *resize(void *user, void *block, size_t old_size, size_t new_size) {
    (void)user;
    if (new_size == 0) {
        heap.held -= old_size;
        free(block);
        return NULL;
    }
    if (new_size > old_size &&
        (++heap.requests == heap.fail_at || new_size - old_size > MOST_HELD - heap.held)) {
        return NULL;
    }
    void *moved = realloc(block, new_size);
    heap.held += moved ? new_size - old_size : 0;
    return moved;
}

const lam_allocator *fuzz_allocator(void) {
    static const lam_allocator allocator = {resize};
    return &allocator;
}

/* ---- Files ---- */

void fuzz_read(const char *path, lam_writer *bytes) {
    FILE *file = fopen(path, "rb");
    EXPECT(file);
    uint8_t piece[BUFSIZ];
    for (size_t size = sizeof piece; size == sizeof piece;) {
        size = fread(piece, 1, sizeof piece, file);
        lam_write_bytes(bytes, piece, size);
    }
    fclose(file);
}

static void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    EXPECT(file && (size == 0 || fwrite(bytes, size, 1, file) == 1) && fclose(file) == 0);
}

static void remove_scratch(void) {
    remove(scratch);
}

const char *fuzz_scratch(const lam_writer *bytes) {
    if (!*scratch) {
        const char *folder = getenv("TMPDIR");
        snprintf(scratch, sizeof scratch, "%s/lamina-fuzz-XXXXXX", folder ? folder : "/tmp");
        const int made = mkstemp(scratch);
        EXPECT(made >= 0 && close(made) == 0 && atexit(remove_scratch) == 0);
    }
    if (bytes) {
        write_file(scratch, bytes->bytes, bytes->size);
    }
    return scratch;
}

lam_file fuzz_file(lam_writer *input, const char *path) {
    char *text = (char *)input->bytes;
    if (path) {
        return (lam_file){path, text, input->size};
    }
    char *end = memchr(text, '\n', input->size);
    if (!end) {
        return (lam_file){text, ""};
    }
    *end++ = '\0';
    return (lam_file){text, end, input->size - (size_t)(end - text)};
}

static lam_status load(void *user, const char *path, lam_writer *bytes, lam_error *error) {
    const lam_file *file = user;
    if (strcmp(path, file->path) == 0) {
        lam_write_bytes(bytes, file->text, file->size);
        return LAM_OK;
    }
    static char root[PATH_MAX];
    char asked[2 * PATH_MAX];
    char found[PATH_MAX];
    struct stat about;
    EXPECT(*root || realpath(SOURCE_ROOT, root));
    snprintf(asked, sizeof asked, "%s/%s", root, path);
    if (!realpath(asked, found) || strncmp(found, root, strlen(root)) != 0 ||
        found[strlen(root)] != '/' || stat(found, &about) != 0 || !S_ISREG(about.st_mode)) {
        return lam_error_set(error, LAM_NOT_FOUND, "the project has no such file");
    }
    fuzz_read(found, bytes);
    return LAM_OK;
}

void fuzz_draft_begin(lam_draft *draft, lam_file *file) {
    *draft = (lam_draft){.arena = {*fuzz_allocator()}, .loader = {load, file}};
}

void fuzz_draft_end(lam_draft *draft, bool done) {
    lam_error error = {0};
    lam_writer text = {0};
    lam_draft_error(draft, &error);
    fuzz_explained(done, &error);
    lam_draft_write_faults(draft, &text);
    lam_writer_release(&text);
    lam_draft_release(draft);
}

void fuzz_seal(uint8_t *bytes, size_t size) {
    if (size >= ARCHIVE_HEADER_BYTES) {
        for (size_t i = 0; i < sizeof(uint64_t); i++) {
            bytes[ARCHIVE_LENGTH_AT + i] = (uint8_t)((uint64_t)size >> 8 * i);
        }
        reseal(&(lam_writer){.bytes = bytes, .size = size, .capacity = size});
    }
}

/* ---- Seeds ---- */

void fuzz_seed(const void *bytes, size_t size) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/seed-%03u", seed_folder, seed_count++);
    write_file(path, bytes, size);
}

void fuzz_seed_texts(const char *const *texts, size_t count) {
    for (size_t i = 0; i < count; i++) {
        fuzz_seed(texts[i], strlen(texts[i]));
    }
}

void fuzz_seed_save(lam_writer *save) {
    EXPECT(save->size > 0 && !save->failed);
    fuzz_seed(save->bytes, save->size);
    lam_writer_release(save);
}

static void seed_stored(const char *path) {
    lam_writer bytes = {0};
    fuzz_read(path, &bytes);
    fuzz_seed(bytes.bytes, bytes.size);
    lam_writer_release(&bytes);
}

static void seed_file(const char *path) {
    lam_writer bytes = {0};
    if (chosen->path) {
        lam_write_text(&bytes, "%s\n", path + sizeof SOURCE_ROOT);
    }
    fuzz_read(path, &bytes);
    fuzz_seed_save(&bytes);
}

static void seed_examples(const char *page) {
    lam_writer text = {0};
    char fence[32];
    snprintf(fence, sizeof fence, "```%s\n", chosen->fence);
    fuzz_read(page, &text);
    lam_write_text(&text, "```");
    for (const char *at = (const char *)text.bytes; (at = strstr(at, fence));) {
        at += strlen(fence);
        lam_writer example = {0};
        if (chosen->path) {
            lam_write_text(&example, "%s\n", chosen->path);
        }
        lam_write_bytes(&example, at, (size_t)(strstr(at, "```") - at));
        fuzz_seed_save(&example);
    }
    lam_writer_release(&text);
}

/* Returns whether there were any. */
static bool each_file(const char *pattern, void (*visit)(const char *path)) {
    char whole[2 * PATH_MAX];
    glob_t found = {0};
    snprintf(whole, sizeof whole, "%s/%s", SOURCE_ROOT, pattern);
    const bool any = glob(whole, 0, NULL, &found) == 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        visit(found.gl_pathv[i]);
    }
    globfree(&found);
    return any;
}

static void write_seeds(const char *prefix) {
    lam_word pattern;
    for (const char *rest = chosen->files ? chosen->files : ""; lam_word_next(&rest, &pattern);) {
        EXPECT(each_file(pattern.text, seed_file));
    }
    EXPECT(!chosen->fence || each_file("docs/*.md", seed_examples));
    if (chosen->encode) {
        chosen->encode();
    }
    snprintf(pattern.text, sizeof pattern.text, "tests/fuzz/inputs/%s%s/*", prefix, chosen->name);
    each_file(pattern.text, seed_stored);
    EXPECT(seed_count > 0);
}

/* ---- Running ---- */

static int run_input(const uint8_t *bytes, size_t size) {
    /* No larger than it must be, so that a sanitizer sees a read past the end. */
    lam_writer input = {.bytes = calloc(size + 1, 1), .size = size, .capacity = size + 1};
    EXPECT(input.bytes);
    if (size > 0) {
        memcpy(input.bytes, bytes, size);
    }
    heap.requests = 0;
    chosen->run(&input);
    EXPECT(heap.held == 0);
    free(input.bytes);
    return 0;
}

/* Then again with an allocation failing: each in turn, or `most` of them at even steps. */
static void run_file(const char *path, uint64_t most) {
    lam_writer bytes = {0};
    fprintf(stderr, "running %s\n", path);
    fuzz_read(path, &bytes);
    refusal.status = LAM_OK;
    run_input(bytes.bytes, bytes.size);
    fprintf(stderr, "%s%s\n", refusal.status == LAM_OK ? "accepted" : "refused: ",
            refusal.status == LAM_OK ? "" : refusal.message);
    const uint64_t requests = heap.requests;
    for (uint64_t i = 0; i < most && i < requests; i++) {
        heap.fail_at = 1 + (requests <= most ? i : (2 * i + 1) * requests / (2 * most));
        run_input(bytes.bytes, bytes.size);
    }
    heap.fail_at = 0;
    lam_writer_release(&bytes);
}

int fuzz_main(const char *prefix, const fuzz_target *const *lists, int count, char **arguments) {
    for (; *lists; lists++) {
        for (const fuzz_target *target = *lists; target->name; target++) {
            if (count < 2) {
                printf("%s%s\n", prefix, target->name);
            } else if (strncmp(arguments[1], prefix, strlen(prefix)) == 0 &&
                       strcmp(arguments[1] + strlen(prefix), target->name) == 0) {
                chosen = target;
            }
        }
    }
    const char *verb = chosen && count > 2 ? arguments[2] : "";
    if (strcmp(verb, "seed") == 0 && count == 4) {
        seed_folder = arguments[3];
        write_seeds(prefix);
    } else if (strcmp(verb, "run") == 0) {
        for (int i = 3; i < count; i++) {
            run_file(arguments[i], 0);
        }
    } else if (strcmp(verb, "starve") == 0 && count > 3) {
        for (int i = 4; i < count; i++) {
            run_file(arguments[i], strtoull(arguments[3], NULL, 10));
        }
#ifdef HAS_LIBFUZZER
    } else if (strcmp(verb, "fuzz") == 0) {
        arguments[2] = arguments[0];
        arguments += 2;
        count -= 2;
        return LLVMFuzzerRunDriver(&count, &arguments, run_input);
#endif
    } else if (count > 1) {
        fprintf(stderr,
                "usage: %s [TARGET seed FOLDER | TARGET run FILE... | TARGET starve MOST FILE... | "
                "TARGET fuzz OPTION...]\nThe last needs a build with clang's sanitizers.\n",
                arguments[0]);
        return 2;
    }
    return 0;
}
