/* The journal holds outcomes and no state: a run that resumes does its search again from the start,
 * and finds each finished trial here. Each line ends in a hash of the rest.
 *
 *     lamina-journal 1 STUDY PROGRAM RUN HASH
 *     ID END JSON-OR-REASON HASH
 */
#include "store.h"

#include "../cli.h"
#include "study.h"

#include <lamina/base/number.h>

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    VERSION = 1,
    HEADER_LENGTH = 128,
    SEAL_LENGTH = 18,                     /* a space, sixteen digits and the line's end */
    MOST_ENTRIES = 2 * STUDY_MOST_TRIALS, /* a run adds a few trials to its budget */
};

static const char MAGIC[] = "lamina-journal ";
static const char *const ENDS[] = {"done", "refused", "crashed", "hung", "mute"};

typedef struct entry {
    trial_outcome outcome; /* with a text only if it was read from the file */
    off_t offset;          /* 0 if there is no such trial */
} entry;

struct study_journal {
    study_path path;
    FILE *stream; /* read once. Closing it gives up the lock */
    off_t size;
    uint64_t run;
    entry *entries; /* by index */
    uint32_t capacity, count;
    lam_arena texts;
    bool has_forgotten;
};

static bool refuse(const study_journal *journal) {
    cli_say("cannot use the journal %s: %s", journal->path.name, strerror(errno));
    return false;
}

static bool lock(study_journal *journal) {
    const study_path path = journal->path;
    const int file = openat(path.folder, path.name, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    journal->stream = file < 0 ? NULL : fdopen(file, "r");
    if (!journal->stream) {
        return refuse(journal);
    }
    struct stat opened;
    struct stat named;
    const bool is_locked = fcntl(file, F_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0;
    if (!is_locked && errno != EACCES && errno != EAGAIN) {
        return refuse(journal);
    }
    /* Another run may have set it aside between the opening and the lock. */
    if (!is_locked || fstat(file, &opened) != 0 ||
        fstatat(path.folder, path.name, &named, 0) != 0 || opened.st_ino != named.st_ino) {
        cli_say("another run is using %s; wait for it, or name another with --journal", path.name);
        return false;
    }
    return true;
}

static void make_seal(const char *line, size_t length, char seal[SEAL_LENGTH + 1]) {
    snprintf(seal, SEAL_LENGTH + 1, " %016" PRIx64 "\n", lam_hash_bytes(0, line, length));
}

/* Cuts it off, if it is sound. */
static bool break_seal(char *line, size_t length) {
    char seal[SEAL_LENGTH + 1];
    if (length < SEAL_LENGTH) {
        return false;
    }
    make_seal(line, length - SEAL_LENGTH, seal);
    if (strcmp(line + length - SEAL_LENGTH, seal) != 0) {
        return false;
    }
    line[length - SEAL_LENGTH] = '\0';
    return true;
}

/* Releases the line. */
static bool append(study_journal *journal, lam_writer *line) {
    char seal[SEAL_LENGTH + 1];
    for (size_t i = 0; i < line->size; i++) {
        line->bytes[i] = line->bytes[i] == '\n' ? '\r' : line->bytes[i];
    }
    make_seal((const char *)line->bytes, line->size, seal);
    lam_write_text(line, "%s", seal);
    errno = ENOMEM;
    size_t at = 0;
    for (ssize_t size = 1; !line->failed && at < line->size && size > 0;) {
        size = pwrite(fileno(journal->stream), line->bytes + at, line->size - at,
                      journal->size + (off_t)at);
        at += size > 0 ? (size_t)size : 0;
    }
    const bool is_written = (!line->failed && at == line->size) || refuse(journal);
    journal->size += is_written ? (off_t)at : 0;
    lam_writer_release(line);
    return is_written;
}

static entry *make_entry(study_journal *journal, uint64_t id) {
    const uint32_t index = study_index_of(id);
    if (index >= MOST_ENTRIES ||
        !lam_reserve(NULL, &journal->entries, &journal->capacity, index + 1, sizeof(entry))) {
        return NULL;
    }
    journal->count += journal->entries[index].offset == 0;
    journal->entries[index] = (entry){{id}, journal->size};
    return &journal->entries[index];
}

static bool read_entry(study_journal *journal, char *line) {
    char *rest = NULL;
    const uint64_t id = strtoull(line, &rest, 10);
    for (uint32_t end = 0; *rest == ' ' && end < LAM_COUNT(ENDS); end++) {
        const size_t length = strlen(ENDS[end]);
        if (strncmp(rest + 1, ENDS[end], length) != 0 || rest[1 + length] != ' ') {
            continue;
        }
        for (char *at = rest; (at = strchr(at, '\r'));) {
            *at = '\n';
        }
        const char *text = lam_arena_copy_text(&journal->texts, rest + length + 2);
        entry *made = text ? make_entry(journal, id) : NULL;
        if (made) {
            made->outcome = (trial_outcome){.id = id, .end = (trial_end)end};
            *(end == TRIAL_DONE ? &made->outcome.json : &made->outcome.why) = text;
        }
        return made != NULL;
    }
    return false;
}

/* A last line with no end was being written when the run was killed. */
static bool read_entries(study_journal *journal) {
    char *line = NULL;
    size_t room = 0;
    unsigned damaged = 0;
    for (ssize_t length;
         (length = getline(&line, &room, journal->stream)) > 0 && line[length - 1] == '\n';
         journal->size += length) {
        damaged += !break_seal(line, (size_t)length) || !read_entry(journal, line);
    }
    free(line);
    if (damaged > 0) {
        cli_say("%s has %u damaged line%s; any trial that is missing is played again",
                journal->path.name, damaged, damaged == 1 ? "" : "s");
    }
    return (feof(journal->stream) && ftruncate(fileno(journal->stream), journal->size) == 0) ||
           refuse(journal);
}

static bool begin(study_journal *journal, const study_journal_def *def) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    journal->run = lam_hash_uint64(lam_hash_uint64(def->study, (uint64_t)getpid()),
                                   (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec);
    if (ftruncate(fileno(journal->stream), 0) != 0) {
        return refuse(journal);
    }
    lam_writer line = {0};
    lam_write_text(&line, "%s%d %016" PRIx64 " %016" PRIx64 " %016" PRIx64, MAGIC, VERSION,
                   def->study, def->program, journal->run);
    return append(journal, &line);
}

static bool begin_again(study_journal *journal, const study_journal_def *def) {
    if (!study_keep_old(journal->path)) {
        return false;
    }
    unlinkat(journal->path.folder, journal->path.name, 0);
    fclose(journal->stream);
    return lock(journal) && begin(journal, def);
}

/* Why the journal cannot be resumed, or NULL. */
static const char *read_header(study_journal *journal, const study_journal_def *def, char *line) {
    char *at = NULL;
    if (strtoul(line + strlen(MAGIC), &at, 10) != VERSION) {
        return "is of another version of lamina";
    }
    journal->size = (off_t)strlen(line);
    if (!break_seal(line, strlen(line))) {
        return "has a damaged first line";
    }
    const uint64_t studied = strtoull(at, &at, 16);
    const uint64_t program = strtoull(at, &at, 16);
    journal->run = strtoull(at, &at, 16);
    if (studied != def->study) {
        return "is of a study with other values, goals, budget or seed";
    }
    if (program && def->program && program != def->program && !def->is_trusting) {
        return "was made with another program, arguments or timeout. If the games still play the "
               "same, --resume goes on with it";
    }
    return NULL;
}

static bool load(study_journal *journal, const study_journal_def *def) {
    char line[HEADER_LENGTH] = "";
    const bool is_empty = !fgets(line, sizeof line, journal->stream);
    const size_t length = strlen(line);
    if (is_empty && ferror(journal->stream)) {
        return refuse(journal);
    }
    if (is_empty || (length > 0 && feof(journal->stream) &&
                     strncmp(line, MAGIC, length < strlen(MAGIC) ? length : strlen(MAGIC)) == 0)) {
        return begin(journal, def);
    }
    if (strncmp(line, MAGIC, strlen(MAGIC)) != 0) {
        cli_say("%s is no journal, and is left alone; name another with --journal", def->path.name);
        return false;
    }
    if (def->is_fresh) {
        return begin_again(journal, def);
    }
    const char *reason = read_header(journal, def, line);
    if (reason) {
        cli_say("%s %s. --fresh sets it aside and starts again, and --journal names another",
                def->path.name, reason);
    }
    return !reason && read_entries(journal);
}

static void release(study_journal *journal) {
    if (journal->stream) {
        fclose(journal->stream);
    }
    lam_release(NULL, journal->entries, journal->capacity, sizeof(entry));
    lam_arena_release(&journal->texts);
    free(journal);
}

study_journal *study_journal_open(const study_journal_def *def) {
    study_journal *journal = calloc(1, sizeof *journal);
    if (!journal) {
        cli_say("out of memory");
        return NULL;
    }
    journal->path = def->path;
    if (!lock(journal) || !load(journal, def)) {
        release(journal);
        return NULL;
    }
    return journal;
}

void study_journal_close(study_journal *journal) {
    if (!journal) {
        return;
    }
    if (journal->count == 0) {
        unlinkat(journal->path.folder, journal->path.name, 0);
    }
    release(journal);
}

uint64_t study_journal_run(const study_journal *journal) {
    return journal->run;
}

uint32_t study_journal_count(const study_journal *journal) {
    return journal->count;
}

const trial_outcome *study_journal_find(const study_journal *journal, uint32_t index) {
    const trial_outcome *found =
        index < journal->capacity ? &journal->entries[index].outcome : NULL;
    return found && (found->json || found->why) ? found : NULL;
}

bool study_journal_add(study_journal *journal, const trial_outcome *outcome) {
    if (!make_entry(journal, outcome->id)) {
        errno = ENOMEM;
        return refuse(journal);
    }
    lam_writer line = {0};
    lam_write_text(&line, "%" PRIu64 " %s %s", outcome->id, ENDS[outcome->end],
                   outcome->end == TRIAL_DONE ? outcome->json : outcome->why);
    return append(journal, &line);
}

bool study_journal_awaits(const study_journal *journal) {
    return journal->count > 0 && !journal->has_forgotten;
}

void study_journal_forget(study_journal *journal, uint32_t index) {
    journal->has_forgotten = true;
    for (; index < journal->capacity; index++) {
        const off_t offset = journal->entries[index].offset;
        journal->count -= offset > 0;
        journal->size = offset > 0 && offset < journal->size ? offset : journal->size;
    }
    if (ftruncate(fileno(journal->stream), journal->size) != 0) {
        refuse(journal);
    }
}

void study_journal_check(lam_draft *draft, const char *path) {
    lam_place place = {path, 1, 1};
    FILE *stream = fopen(path, "r");
    char header[HEADER_LENGTH] = "";
    if (!stream || (!fgets(header, sizeof header, stream) && ferror(stream))) {
        lam_draft_fault_at(draft, place, LAM_NOT_FOUND, "cannot read this file: %s",
                           strerror(errno));
    } else if (strncmp(header, MAGIC, strlen(MAGIC)) != 0 ||
               strtoul(header + strlen(MAGIC), NULL, 10) != VERSION) {
        lam_draft_fault_at(draft, place, LAM_BAD_DATA, "a journal begins with '%s%d'", MAGIC,
                           VERSION);
    } else if (!break_seal(header, strlen(header))) {
        lam_draft_fault_at(draft, place, LAM_BAD_DATA,
                           "this line is damaged, so no run can resume");
    } else {
        char *line = NULL;
        size_t room = 0;
        for (ssize_t length; (length = getline(&line, &room, stream)) > 0;) {
            place.line++;
            if (!break_seal(line, (size_t)length)) {
                lam_draft_fault_at(
                    draft, place, LAM_SUSPECT,
                    "this line is damaged; a run that resumes plays its trial again");
            }
        }
        free(line);
    }
    if (stream) {
        fclose(stream);
    }
}
