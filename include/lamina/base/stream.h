/* Bytes in memory, little-endian on every platform. A failure sticks: write or read everything,
 * then look at `failed` once.
 */
#ifndef LAMINA_BASE_STREAM_H
#define LAMINA_BASE_STREAM_H

#include <lamina/base/memory.h>

/* A growing buffer. Start from `{allocator}` or `{0}`; set `size` to 0 to use it again. */
typedef struct lam_writer {
    lam_allocator allocator;
    uint8_t *bytes;
    size_t size;
    size_t capacity;
    bool failed; /* out of memory */
} lam_writer;

LAM_API void lam_write_bytes(lam_writer *writer, const void *bytes, size_t size);
LAM_API void lam_write_uint8(lam_writer *writer, uint8_t value);
LAM_API void lam_write_uint32(lam_writer *writer, uint32_t value);
LAM_API void lam_write_uint64(lam_writer *writer, uint64_t value);
LAM_API void lam_write_float(lam_writer *writer, float value);

/* Appends `size` bytes for the caller to fill before the next write, or returns NULL. */
LAM_API uint8_t *lam_write_space(lam_writer *writer, size_t size);

/* Appends text. A zero byte follows it in the buffer, and is not counted in `size`. */
LAM_API void lam_write_text(lam_writer *writer, const char *format, ...) LAM_PRINTF(2, 3);

LAM_API void lam_writer_release(lam_writer *writer);

/* Start from `{bytes, size}`. Reading past the end gives zeros. */
typedef struct lam_reader {
    const uint8_t *bytes;
    size_t size;
    size_t at;
    bool failed; /* read past the end */
} lam_reader;

/* The next `size` bytes where they lie, or NULL. */
LAM_API const uint8_t *lam_read_bytes(lam_reader *reader, size_t size);
LAM_API uint8_t lam_read_uint8(lam_reader *reader);
LAM_API uint32_t lam_read_uint32(lam_reader *reader);
LAM_API uint64_t lam_read_uint64(lam_reader *reader);
LAM_API float lam_read_float(lam_reader *reader);

/* Fold more into a hash; start from 0. They detect accidents, not forgeries. */
LAM_API uint64_t lam_hash_bytes(uint64_t hash, const void *bytes, size_t size);
LAM_API uint64_t lam_hash_uint64(uint64_t hash, uint64_t value);

#endif
