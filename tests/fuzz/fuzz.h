/* Fuzz targets: docs/fuzzing.md. Each program holds several, and its first argument picks one.
 *
 * A target must take any bytes without a crash, a leak or a long delay, and must give a reason for
 * what it refuses. It also uses whatever it accepts, as a game would.
 */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <lamina/base/draft.h>

typedef struct fuzz_target {
    const char *name;
    /* The input is the target's to change, and a zero byte follows it. */
    void (*run)(lam_writer *input);

    /* Where its seeds come from, besides tests/fuzz/inputs/NAME. */
    const char *files;    /* patterns from the project's root, with spaces between them */
    const char *fence;    /* the manual's examples in that language */
    const char *path;     /* If given, an input's first line is its path. This is an example's */
    void (*encode)(void); /* calls fuzz_seed() */
} fuzz_target;

/* A list of targets ends with one that has no name, and `lists` with NULL. Stored inputs lie under
 * `prefix` followed by a target's name. Returns the exit status. */
int fuzz_main(const char *prefix, const fuzz_target *const *lists, int count, char **arguments);

/* Unlike a test's check, a failure aborts, which is how libFuzzer hears of it. */
#define EXPECT(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *text, const char *file, int line);

/* Something was done, or else the error says why not. Returns `done`. */
bool fuzz_explained(bool done, const lam_error *error);

void fuzz_seed(const void *bytes, size_t size);
void fuzz_seed_texts(const char *const *texts, size_t count);

/* Seeds with what a writer holds, and releases it. */
void fuzz_seed_save(lam_writer *save);

/* It refuses to hold more than 256 MiB, and must have had all back when the input ends. */
const lam_allocator *fuzz_allocator(void);

/* The whole input under that path, or with NULL under the path in its first line. */
lam_file fuzz_file(lam_writer *input, const char *path);

/* Its loader gives `file` for that file's path, and else nothing but the project's own files. */
void fuzz_draft_begin(lam_draft *draft, lam_file *file);

/* Writes its faults out, expects one unless `done`, and releases it. */
void fuzz_draft_end(lam_draft *draft, bool done);

/* Makes an archive's length and checksum right, so that the decoder behind them is reached. */
void fuzz_seal(uint8_t *bytes, size_t size);

/* A file that is removed as the program ends. Unless `bytes` is NULL, it now holds those. */
const char *fuzz_scratch(const lam_writer *bytes);

/* Appends a whole file. */
void fuzz_read(const char *path, lam_writer *bytes);

extern const fuzz_target fuzz_texts[], fuzz_saves[], fuzz_worlds[], fuzz_wires[], fuzz_studies[];

#endif
