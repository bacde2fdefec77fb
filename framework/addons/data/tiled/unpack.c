/* Tile data in base64, with or without compression. Nothing is unpacked past the size that the
 * layer states, so a small file cannot ask for more memory than the limit on cells allows. */
#include "reader.h"

#include <string.h>

#ifdef LAMI_HAS_ZLIB
#define ZLIB_CONST
#include <zlib.h>
#endif
#ifdef LAMI_HAS_ZSTD
#include <zstd.h>
#include <zstd_errors.h>
#endif

const char *const lami_compression_words[] = {"", "zlib", "gzip", "zstd"};

/* `size` is how much was unpacked, which is more than was wanted if there is more. */
typedef struct outcome {
    lam_status status;
    size_t size;
    const char *problem;
} outcome;

static int digit_of(char letter) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *found = letter ? strchr(digits, letter) : NULL;
    return found ? (int)(found - digits) : -1;
}

static bool decode(lami_tiled_reader *reader, lami_cursor text, const char *layer) {
    reader->packed.size = 0;
    uint8_t *bytes = lam_write_space(&reader->packed, strlen(text.at) + 1);
    if (!bytes) {
        return lami_draft_starve(reader->draft);
    }
    size_t size = 0;
    uint32_t bits = 0;
    uint32_t bit_count = 0;
    for (bool ended = false; *text.at; lami_cursor_step(&text)) {
        const int digit = digit_of(*text.at);
        ended |= *text.at == '=';
        if (digit < 0 && lami_is_one_of(*text.at, "= \t\n\r")) {
            continue;
        }
        if (digit < 0 || ended) {
            lami_cursor next = text;
            lami_cursor_step(&next);
            lam_draft_fault_at(reader->draft, text.place, LAM_BAD_DATA,
                               "the tile data of layer '%s' is damaged: '%.*s' %s", layer,
                               (int)(next.at - text.at), text.at,
                               digit < 0 ? "is not base64" : "follows the '=' that ends base64");
            return false;
        }
        bits = bits << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[size++] = (uint8_t)(bits >> bit_count);
        }
    }
    reader->packed.size = size;
    return true;
}

#ifdef LAMI_HAS_ZLIB
static void *take_for_zlib(void *arena, uInt count, uInt size) {
    return lam_arena_allocate(arena, count, size);
}

static void leave_to_arena(void *arena, void *block) {
    (void)arena;
    (void)block;
}

static outcome unpack_zlib(const lam_writer *packed, const lam_writer *plain) {
    const int either_header = 32; /* zlib's or gzip's, as the editor allows */
    lam_arena arena = {packed->allocator};
    z_stream stream = {
        .next_in = packed->bytes,
        .avail_in = (uInt)packed->size,
        .next_out = plain->bytes,
        .avail_out = (uInt)plain->size,
        .zalloc = take_for_zlib,
        .zfree = leave_to_arena,
        .opaque = &arena,
    };
    int code = inflateInit2(&stream, MAX_WBITS + either_header);
    code = code == Z_OK ? inflate(&stream, Z_FINISH) : code;
    outcome result = {LAM_OK, plain->size - stream.avail_out};
    if (code == Z_MEM_ERROR) {
        result.status = LAM_NO_MEMORY;
    } else if (stream.avail_out > 0 && (code != Z_STREAM_END || stream.avail_in > 0)) {
        result.status = LAM_BAD_DATA;
        result.problem = code == Z_STREAM_END ? "more follows its end"
                         : stream.msg         ? stream.msg
                                              : "it is cut short";
    }
    inflateEnd(&stream);
    lam_arena_release(&arena);
    return result;
}
#endif

#ifdef LAMI_HAS_ZSTD
static outcome unpack_zstd(const lam_writer *packed, const lam_writer *plain) {
    const size_t size = ZSTD_decompress(plain->bytes, plain->size, packed->bytes, packed->size);
    switch (ZSTD_getErrorCode(size)) {
    case ZSTD_error_no_error:
        return (outcome){LAM_OK, size};
    case ZSTD_error_dstSize_tooSmall:
        return (outcome){LAM_OK, plain->size};
    case ZSTD_error_memory_allocation:
        return (outcome){LAM_NO_MEMORY};
    default:
        return (outcome){LAM_BAD_DATA, 0, ZSTD_getErrorName(size)};
    }
}
#endif

static outcome decompress(lami_tiled_reader *reader, lami_compression compression, size_t wanted) {
    reader->plain.size = 0;
    if (!lam_write_space(&reader->plain, wanted + 1)) {
        return (outcome){LAM_NO_MEMORY};
    }
    switch (compression) {
#ifdef LAMI_HAS_ZLIB
    case LAMI_ZLIB:
    case LAMI_GZIP:
        return unpack_zlib(&reader->packed, &reader->plain);
#endif
#ifdef LAMI_HAS_ZSTD
    case LAMI_ZSTD:
        return unpack_zstd(&reader->packed, &reader->plain);
#endif
    default:
        return (outcome){LAM_UNSUPPORTED};
    }
}

const uint8_t *lami_tiled_unpack(lami_tiled_reader *reader, lami_cursor text,
                                 lami_compression compression, size_t cells, const char *layer) {
    if (!decode(reader, text, layer)) {
        return NULL;
    }
    const size_t wanted = cells * sizeof(uint32_t);
    const bool is_plain = compression == LAMI_UNCOMPRESSED;
    const outcome result =
        is_plain ? (outcome){LAM_OK, reader->packed.size} : decompress(reader, compression, wanted);
    const char *word = lami_compression_words[compression];
    if (result.status == LAM_NO_MEMORY) {
        lami_draft_starve(reader->draft);
    } else if (result.status == LAM_UNSUPPORTED) {
        lam_draft_fault_at(reader->draft, text.place, LAM_UNSUPPORTED,
                           "compression '%s' was left out of this build", word);
    } else if (result.status != LAM_OK) {
        lam_draft_fault_at(reader->draft, text.place, LAM_BAD_DATA,
                           "the tile data of layer '%s' is damaged (%s: %s)", layer, word,
                           result.problem);
    } else if (result.size > wanted) {
        lam_draft_fault_at(reader->draft, text.place, LAM_BAD_DATA,
                           "the tile data of layer '%s' holds more than its %zu cells", layer,
                           cells);
    } else if (result.size < wanted) {
        lam_draft_fault_at(reader->draft, text.place, LAM_BAD_DATA,
                           "the tile data of layer '%s' ends after %zu of its %zu cells", layer,
                           result.size / sizeof(uint32_t), cells);
    } else {
        return is_plain ? reader->packed.bytes : reader->plain.bytes;
    }
    return NULL;
}
