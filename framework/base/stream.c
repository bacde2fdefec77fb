#include <lamina/base/stream.h>

#include "bytes.h"

#include <lamina/base/number.h>
#include <stdarg.h>

#include <string.h>

enum {
    FIRST_CAPACITY = 256,
    HASH_LANES = 4,
    HASH_BLOCK = HASH_LANES * 8,
};

uint8_t *lam_write_space(lam_writer *writer, size_t size) {
    if (writer->failed || size > (size_t)PTRDIFF_MAX - writer->size) {
        writer->failed = true;
        return NULL;
    }
    const size_t needed = writer->size + size;
    if (needed > writer->capacity || !writer->bytes) {
        size_t capacity = writer->capacity + writer->capacity / 2 + FIRST_CAPACITY;
        capacity = capacity < needed ? needed : capacity;
        uint8_t *bytes = lam_resize(&writer->allocator, writer->bytes, writer->capacity, capacity);
        if (!bytes) {
            writer->failed = true;
            return NULL;
        }
        writer->bytes = bytes;
        writer->capacity = capacity;
    }
    writer->size = needed;
    return writer->bytes + needed - size;
}

void lam_write_bytes(lam_writer *writer, const void *bytes, size_t size) {
    uint8_t *space = size > 0 ? lam_write_space(writer, size) : NULL;
    if (space) {
        memcpy(space, bytes, size);
    }
}

void lam_write_uint8(lam_writer *writer, uint8_t value) {
    lam_write_bytes(writer, &value, 1);
}

void lam_write_uint32(lam_writer *writer, uint32_t value) {
    uint8_t bytes[sizeof value];
    store_uint32(bytes, value);
    lam_write_bytes(writer, bytes, sizeof bytes);
}

void lam_write_uint64(lam_writer *writer, uint64_t value) {
    uint8_t bytes[sizeof value];
    store_uint64(bytes, value);
    lam_write_bytes(writer, bytes, sizeof bytes);
}

void lam_write_float(lam_writer *writer, float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    lam_write_uint32(writer, bits);
}

void lam_write_text(lam_writer *writer, const char *format, ...) {
    va_list values;
    va_start(values, format);
    const int length = lam_format_list(NULL, 0, format, values);
    va_end(values);
    char *space = length >= 0 ? (char *)lam_write_space(writer, (size_t)length + 1) : NULL;
    if (!space) {
        writer->failed = true;
        return;
    }
    va_start(values, format);
    lam_format_list(space, (size_t)length + 1, format, values);
    va_end(values);
    writer->size--;
}

void lam_writer_release(lam_writer *writer) {
    lam_release(&writer->allocator, writer->bytes, writer->capacity, 1);
    *writer = (lam_writer){writer->allocator};
}

const uint8_t *lam_read_bytes(lam_reader *reader, size_t size) {
    if (reader->failed || reader->at > reader->size || size > reader->size - reader->at) {
        reader->failed = true;
        return NULL;
    }
    reader->at += size;
    return reader->bytes ? reader->bytes + reader->at - size : NULL;
}

uint8_t lam_read_uint8(lam_reader *reader) {
    const uint8_t *bytes = lam_read_bytes(reader, 1);
    return bytes ? *bytes : 0;
}

uint32_t lam_read_uint32(lam_reader *reader) {
    const uint8_t *bytes = lam_read_bytes(reader, sizeof(uint32_t));
    return bytes ? load_uint32(bytes) : 0;
}

uint64_t lam_read_uint64(lam_reader *reader) {
    const uint8_t *bytes = lam_read_bytes(reader, sizeof(uint64_t));
    return bytes ? load_uint64(bytes) : 0;
}

float lam_read_float(lam_reader *reader) {
    const uint32_t bits = lam_read_uint32(reader);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

uint64_t lam_hash_uint64(uint64_t hash, uint64_t value) {
    return scramble((hash + 1) * GOLDEN_STEP + value);
}

uint64_t lam_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const uint8_t *next = bytes;
    hash = lam_hash_uint64(hash, size);
    if (size >= HASH_BLOCK) {
        /* Separate lanes let the processor overlap the multiplications. */
        uint64_t lanes[HASH_LANES] = {0};
        for (; size >= HASH_BLOCK; size -= HASH_BLOCK, next += HASH_BLOCK) {
            for (size_t i = 0; i < HASH_LANES; i++) {
                lanes[i] = lam_hash_uint64(lanes[i], load_uint64(next + 8 * i));
            }
        }
        for (size_t i = 0; i < HASH_LANES; i++) {
            hash = lam_hash_uint64(hash, lanes[i]);
        }
    }
    for (; size >= 8; size -= 8, next += 8) {
        hash = lam_hash_uint64(hash, load_uint64(next));
    }
    uint64_t rest = 0;
    for (size_t i = 0; i < size; i++) {
        rest |= (uint64_t)next[i] << 8 * i;
    }
    return lam_hash_uint64(hash, rest);
}
