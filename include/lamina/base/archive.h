/* One function hashes, saves and loads a piece of state, so the three cannot drift apart.
 *
 *     static void transfer(herd *herd, lam_archive *archive) {
 *         herd->count = lam_archive_count(archive, herd->count, MAX_COWS);
 *         lam_archive_values(archive, &cow_table, herd->cows, herd->count);
 *     }
 *
 * A saved archive carries its kind, version and checksum, and describes each table once. Fields are
 * matched by name: one that the save lacks, or holds as another type, keeps the value it had, and
 * one that is no longer wanted is skipped. A failure sticks, and later calls then do nothing.
 */
#ifndef LAMINA_BASE_ARCHIVE_H
#define LAMINA_BASE_ARCHIVE_H

#include <lamina/base/field.h>
#include <lamina/base/names.h>
#include <lamina/base/stream.h>

typedef enum lam_archive_mode {
    LAM_ARCHIVE_HASH,
    LAM_ARCHIVE_SAVE,
    LAM_ARCHIVE_LOAD,
} lam_archive_mode;

typedef struct lam_archive_format {
    char kind[5];      /* four letters that say what is inside */
    uint32_t version;  /* written on saving; loading refuses a greater one */
    const char *title; /* for messages: "snapshot" */
} lam_archive_format;

typedef struct lam_archive {
    lam_archive_mode mode;
    uint32_t version; /* of the data being loaded or saved */
    uint64_t hash;    /* so far, when hashing */
    lam_error error;  /* the first failure */
    struct lam_archive_detail *detail;

    /* If set while hashing, lam_archive_values() hands its values here, and hashes none. */
    void (*visit)(struct lam_archive *archive, const lam_table *table, void *values, size_t count);
} lam_archive;

/* Hashing allocates nothing. Saving appends to the writer, and borrows its allocator. Loading
 * checks the kind, version, length and checksum, and makes all its allocations, before it returns;
 * the bytes must outlive the archive. End every archive that was begun, failed or not. */
LAM_API void lam_archive_begin_hash(lam_archive *archive);
LAM_API lam_status lam_archive_begin_save(lam_archive *archive, const lam_archive_format *format,
                                          lam_writer *writer);
LAM_API lam_status lam_archive_begin_load(lam_archive *archive, const lam_archive_format *format,
                                          const void *bytes, size_t size,
                                          const lam_allocator *allocator);

/* Seals a save, or cuts the writer back to where it began if saving failed. A load that left bytes
 * unread fails. Returns the archive's status; the reason stays in `archive->error`. */
LAM_API lam_status lam_archive_end(lam_archive *archive);

/* The same, and copies the reason for a failure to `error`, which may be NULL. */
LAM_API lam_status lam_archive_finish(lam_archive *archive, lam_error *error);

/* An array of structs; the count itself is not stored. A table is known by its address, and must
 * not change during the archive. Loading into NULL skips the values, and needs no table. */
LAM_API void lam_archive_values(lam_archive *archive, const lam_table *table, void *values,
                                size_t count);

/* Each returns the value passed or, when loading, the value read (0 after a failure). */
LAM_API uint64_t lam_archive_number(lam_archive *archive, uint64_t value);

/* A number of things that follow, each of at least a byte. Loading fails if it is above `most` or
 * the data is too short to hold them, so it is safe to allocate by. */
LAM_API uint32_t lam_archive_count(lam_archive *archive, uint32_t count, uint32_t most);

/* A text of at most LAM_NAME_LENGTH bytes. A loaded one lies within the archive's bytes, and is ""
 * after a failure. */
LAM_API const char *lam_archive_text(lam_archive *archive, const char *text);

/* Fails the archive, unless it has failed already. */
LAM_API void lam_archive_fail(lam_archive *archive, lam_status status, const char *format, ...)
    LAM_PRINTF(3, 4);

static inline bool lam_archive_is_loading(const lam_archive *archive) {
    return archive->mode == LAM_ARCHIVE_LOAD;
}

static inline bool lam_archive_is_ok(const lam_archive *archive) {
    return archive->error.status == LAM_OK;
}

#endif
