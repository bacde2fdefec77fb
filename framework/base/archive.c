/* An archive's frame and its single values. archive_detail.h has the format. */
#include "archive_detail.h"

enum {
    KIND_BYTES = 4,
    VERSION_AT = 4,
    CHECKSUM_AT = 8,
    LENGTH_AT = 16,
    TABLE_COUNT_AT = 24,
    FIELD_COUNT_AT = 28,
    HEADER_BYTES = 32,
};

void lam_archive_fail(lam_archive *archive, lam_status status, const char *format, ...) {
    if (lam_archive_is_ok(archive)) {
        va_list values;
        va_start(values, format);
        lam_error_set_list(&archive->error, status != LAM_OK ? status : LAM_INVALID, format,
                           values);
        va_end(values);
    }
}

/* Turns a failure of the stream into one of the archive, and says whether all is still well. */
static bool check_stream(lam_archive *archive) {
    const archive_detail *detail = archive->detail;
    if (detail && detail->writer && detail->writer->failed) {
        lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory saving the %s", detail->title);
    } else if (detail && detail->reader.failed) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the %s holds less than was expected",
                         detail->title);
    }
    return lam_archive_is_ok(archive);
}

static const char *title_of(const lam_archive_format *format) {
    return format->title ? format->title : "archive";
}

static uint64_t checksum(const uint8_t *bytes, size_t size) {
    return lam_hash_bytes(load_uint64(bytes), bytes + LENGTH_AT, size - LENGTH_AT);
}

/* With room for the descriptions that a load will meet. */
static archive_detail *add_detail(lam_archive *archive, const lam_archive_format *format,
                                  const lam_allocator *allocator, uint32_t tables,
                                  uint32_t fields) {
    archive_detail made = {.table_capacity = tables, .field_capacity = fields};
    made.arena.allocator = allocator ? *allocator : (lam_allocator){0};
    archive_detail *detail = lam_arena_allocate(&made.arena, 1, sizeof *detail);
    made.title = lam_arena_copy_text(&made.arena, title_of(format));
    made.tables = lam_arena_allocate(&made.arena, tables, sizeof *made.tables);
    made.fields = lam_arena_allocate(&made.arena, fields, sizeof *made.fields);
    if (!detail || !made.title || !made.tables || !made.fields) {
        lam_arena_release(&made.arena);
        lam_archive_fail(archive, LAM_NO_MEMORY, "out of memory opening the %s", title_of(format));
        return NULL;
    }
    *detail = made;
    archive->detail = detail;
    return detail;
}

void lam_archive_begin_hash(lam_archive *archive) {
    *archive = (lam_archive){.mode = LAM_ARCHIVE_HASH};
}

lam_status lam_archive_begin_save(lam_archive *archive, const lam_archive_format *format,
                                  lam_writer *writer) {
    *archive = (lam_archive){.mode = LAM_ARCHIVE_SAVE};
    if (!format || !writer) {
        return lam_error_set(&archive->error, LAM_INVALID, "saving needs a format and a writer");
    }
    if (writer->failed) {
        return lam_error_set(&archive->error, LAM_NO_MEMORY,
                             "the writer ran out of memory before the %s began", title_of(format));
    }
    archive->version = format->version;
    archive_detail *detail = add_detail(archive, format, &writer->allocator, 0, 0);
    if (detail) {
        detail->writer = writer;
        detail->start = writer->size;
        uint8_t header[HEADER_BYTES] = {0};
        memcpy(header, format->kind, KIND_BYTES);
        store_uint32(header + VERSION_AT, format->version);
        lam_write_bytes(writer, header, sizeof header);
        check_stream(archive);
    }
    return archive->error.status;
}

static lam_status check_header(const lam_archive_format *format, const uint8_t *bytes, size_t size,
                               lam_error *error) {
    const char *title = title_of(format);
    if (!bytes || size < KIND_BYTES || memcmp(bytes, format->kind, KIND_BYTES) != 0) {
        return lam_error_set(error, LAM_BAD_DATA, "this is not a %s: it does not begin with '%.4s'",
                             title, format->kind);
    }
    if (size < HEADER_BYTES) {
        return lam_error_set(error, LAM_BAD_DATA, "the %s is cut short in its header", title);
    }
    const uint32_t version = load_uint32(bytes + VERSION_AT);
    if (version > format->version) {
        return lam_error_set(error, LAM_BAD_DATA,
                             "the %s is of version %u, newer than the %u that this build reads",
                             title, version, format->version);
    }
    const uint64_t length = load_uint64(bytes + LENGTH_AT);
    if (length != size) {
        return lam_error_set(error, LAM_BAD_DATA, "the %s is %s: it has %zu bytes, not %llu", title,
                             size < length ? "cut short" : "too long", size,
                             (unsigned long long)length);
    }
    const uint64_t described = (uint64_t)load_uint32(bytes + TABLE_COUNT_AT) * TABLE_BYTES +
                               (uint64_t)load_uint32(bytes + FIELD_COUNT_AT) * FIELD_BYTES;
    if (load_uint64(bytes + CHECKSUM_AT) != checksum(bytes, size) || described > size) {
        return lam_error_set(error, LAM_BAD_DATA, "the %s is damaged: its header does not match it",
                             title);
    }
    return LAM_OK;
}

lam_status lam_archive_begin_load(lam_archive *archive, const lam_archive_format *format,
                                  const void *bytes, size_t size, const lam_allocator *allocator) {
    *archive = (lam_archive){.mode = LAM_ARCHIVE_LOAD};
    if (!format) {
        return lam_error_set(&archive->error, LAM_INVALID, "loading needs a format");
    }
    const uint8_t *header = bytes;
    if (check_header(format, header, size, &archive->error) == LAM_OK && header) {
        archive->version = load_uint32(header + VERSION_AT);
        archive_detail *detail =
            add_detail(archive, format, allocator, load_uint32(header + TABLE_COUNT_AT),
                       load_uint32(header + FIELD_COUNT_AT));
        if (detail) {
            detail->reader = (lam_reader){header, size, HEADER_BYTES};
        }
    }
    return archive->error.status;
}

static void seal(const archive_detail *detail) {
    uint8_t *bytes = detail->writer->bytes + detail->start;
    const size_t size = detail->writer->size - detail->start;
    store_uint64(bytes + LENGTH_AT, size);
    store_uint32(bytes + TABLE_COUNT_AT, detail->table_count);
    store_uint32(bytes + FIELD_COUNT_AT, detail->field_count);
    store_uint64(bytes + CHECKSUM_AT, checksum(bytes, size));
}

lam_status lam_archive_end(lam_archive *archive) {
    const archive_detail *detail = archive->detail;
    if (!detail) {
        return archive->error.status;
    }
    if (!detail->writer) {
        if (detail->reader.at != detail->reader.size) {
            lam_archive_fail(archive, LAM_BAD_DATA, "%zu bytes of the %s were left unread",
                             detail->reader.size - detail->reader.at, detail->title);
        }
    } else if (check_stream(archive)) {
        seal(detail);
    } else {
        detail->writer->size = detail->start;
        detail->writer->failed = false;
    }
    lam_arena arena = detail->arena;
    lam_arena_release(&arena);
    archive->detail = NULL;
    return archive->error.status;
}

static bool is_open(lam_archive *archive) {
    if (archive->mode != LAM_ARCHIVE_HASH && !archive->detail) {
        lam_archive_fail(archive, LAM_INVALID, "the archive was used after it had ended");
    }
    return lam_archive_is_ok(archive);
}

void lam_archive_values(lam_archive *archive, const lam_table *table, void *values, size_t count) {
    if (!is_open(archive) || count == 0) {
        return;
    }
    if (values ? !table : !lam_archive_is_loading(archive)) {
        lam_archive_fail(archive, LAM_INVALID, "%zu values were archived with a NULL %s", count,
                         values ? "table" : "pointer");
    } else if (archive->mode == LAM_ARCHIVE_HASH && archive->visit) {
        archive->visit(archive, table, values, count);
    } else if (archive->mode == LAM_ARCHIVE_HASH) {
        archive->hash = lam_table_hash(table, values, count, archive->hash);
    } else if (archive->mode == LAM_ARCHIVE_SAVE) {
        lami_archive_save_values(archive, table, values, count);
    } else {
        lami_archive_load_values(archive, table, values, count);
    }
    check_stream(archive);
}

uint64_t lam_archive_number(lam_archive *archive, uint64_t value) {
    if (!is_open(archive)) {
        return lam_archive_is_loading(archive) ? 0 : value;
    }
    if (archive->mode == LAM_ARCHIVE_HASH) {
        archive->hash = lam_hash_uint64(archive->hash, value);
    } else if (archive->mode == LAM_ARCHIVE_SAVE) {
        lam_write_uint64(archive->detail->writer, value);
    } else {
        value = lam_read_uint64(&archive->detail->reader);
    }
    check_stream(archive);
    return value;
}

uint32_t lam_archive_count(lam_archive *archive, uint32_t count, uint32_t most) {
    if (archive->mode == LAM_ARCHIVE_HASH || !is_open(archive)) {
        return (uint32_t)lam_archive_number(archive, count);
    }
    archive_detail *detail = archive->detail;
    if (archive->mode == LAM_ARCHIVE_SAVE) {
        if (count > most) {
            lam_archive_fail(archive, LAM_LIMIT, "the %s cannot hold %u of a thing, only %u",
                             detail->title, count, most);
        }
        lam_write_uint32(detail->writer, count);
        check_stream(archive);
        return count;
    }
    count = lam_read_uint32(&detail->reader);
    if (count > most) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the %s has %u of a thing where the most is %u",
                         detail->title, count, most);
    }
    detail->reader.failed |= count > detail->reader.size - detail->reader.at;
    return check_stream(archive) ? count : 0;
}

static const char *load_text(lam_archive *archive) {
    lam_reader *reader = &archive->detail->reader;
    const size_t length = lam_read_uint8(reader);
    const char *text = (const char *)lam_read_bytes(reader, length + 1);
    if (text && (length > LAM_NAME_LENGTH || memchr(text, 0, length + 1) != text + length)) {
        lam_archive_fail(archive, LAM_BAD_DATA, "the %s has no text where one was expected",
                         archive->detail->title);
    }
    return check_stream(archive) ? text : "";
}

const char *lam_archive_text(lam_archive *archive, const char *text) {
    if (lam_archive_is_loading(archive)) {
        return is_open(archive) ? load_text(archive) : "";
    }
    text = text ? text : "";
    if (!is_open(archive)) {
        return text;
    }
    const size_t length = strlen(text);
    if (archive->mode == LAM_ARCHIVE_HASH) {
        archive->hash = lam_hash_bytes(archive->hash, text, length);
    } else if (length > LAM_NAME_LENGTH) {
        lam_archive_fail(archive, LAM_LIMIT, "a text in the %s is longer than %d bytes: '%s'",
                         archive->detail->title, LAM_NAME_LENGTH, text);
    } else {
        lam_write_uint8(archive->detail->writer, (uint8_t)length);
        lam_write_bytes(archive->detail->writer, text, length + 1);
        check_stream(archive);
    }
    return text;
}

lam_status lam_archive_finish(lam_archive *archive, lam_error *error) {
    const lam_status status = lam_archive_end(archive);
    if (status != LAM_OK && error) {
        *error = archive->error;
    }
    return status;
}
