/* What `lamina tune` reads. */
#define _POSIX_C_SOURCE 200809L /* NOLINT: the C library asks for this name */
#include "fuzz.h"

#include "output.h"
#include "store.h"
#include "study.h"

#include <lamina/addons/data.h>

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>

static void run_study(lam_writer *input) {
    lam_file file = fuzz_file(input, "input.yaml");
    lam_draft draft;
    study read = {0};
    fuzz_draft_begin(&draft, &file);
    const lam_value *root = lam_data_parse(&draft, &file);
    const bool done = root && study_read(&draft, root, 0, &read);
    if (done) {
        study_hash(&read);
    }
    fuzz_draft_end(&draft, done);
}

/* The input is a journal less the seal that ends each line. */
static void run_journal(lam_writer *input) {
    lam_writer sealed = {0};
    for (size_t at = 0; at < input->size;) {
        const uint8_t *line = input->bytes + at;
        const size_t length = strcspn((const char *)line, "\n");
        lam_write_bytes(&sealed, line, length);
        lam_write_text(&sealed, " %016" PRIx64 "\n", lam_hash_bytes(0, line, length));
        at += length + 1;
    }
    const char *path = fuzz_scratch(&sealed);
    lam_writer_release(&sealed);
    lam_draft draft = {0};
    study_journal_check(&draft, path);
    lam_draft_release(&draft);
    study_journal *journal = study_journal_open(&(study_journal_def){{AT_FDCWD, path}, 1});
    for (uint32_t i = 0; journal && i < 4; i++) {
        const trial_outcome *found = study_journal_find(journal, i);
        EXPECT(!found || found->json || found->why);
    }
    study_journal_close(journal);
}

static void seed_journal(void) {
    fuzz_seed_texts(
        &(const char *){"lamina-journal 1 1 0 2a\n0 done {\"score\":\r3}\n2 crashed signal 11\n"},
        1);
}

/* What a game prints. */
static void run_output(lam_writer *input) {
    static trial_sieve sieve;
    char *text = (char *)input->bytes;
    char quoted[128] = "it crashed";
    trial_tail tail = {0};
    const size_t half = input->size / 2;
    trial_sieve_start(&sieve);
    trial_sieve_add(&sieve, text, half);
    trial_sieve_add(&sieve, text + half, input->size - half);
    trial_sieve_finish(&sieve);
    EXPECT(*sieve.found == '\0' || *sieve.found == '{');
    trial_tail_add(&tail, text, input->size);
    trial_tail_quote(&tail, quoted, sizeof quoted);
    trial_text_clean(text);
}

static void seed_output(void) {
    fuzz_seed_texts(&(const char *){"caf\xc3\xa9 {}\n[{\"a\":1}]\n{\"score\": {\"b\": [2]}}\n"}, 1);
}

const fuzz_target fuzz_studies[] = {
    {"study", run_study, "demos/rts/studies/*.yaml demos/racer/studies/veteran.yaml"},
    {"journal", run_journal, .encode = seed_journal},
    {"output", run_output, .encode = seed_output},
    {0},
};
