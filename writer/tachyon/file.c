#include "writer/tachyon/file.h"

#include "format/base/text.h"
#include "format/layout/tachyon.h"

enum {
    DEFAULT_INTERVAL_US = 1000
};

uint64_t reel_tachyon_start_us(const reel_info *info) {
    return info->start_ns > 0 ? (uint64_t)info->start_ns / 1000 : 0;
}

uint64_t reel_tachyon_interval_us(const reel_info *info) {
    if (info->interval_ns <= 0)
        return DEFAULT_INTERVAL_US;
    return info->interval_ns < 1000 ? 1 : ((uint64_t)info->interval_ns + 500) / 1000;
}

static void put_span(reel_buffer *out, bool present, int32_t start, int32_t end) {
    reel_put_signed(out, present ? start : -1);
    reel_put_signed(out, present ? (int64_t)end - start : 0);
}

static void put_frame(reel_buffer *out, const reel_tables *tables, uint32_t id) {
    const reel_frame *frame = &tables->frames.items[id];
    reel_put_varint(out, reel_function_of(tables, id)->file);
    reel_put_varint(out, reel_function_of(tables, id)->name);
    put_span(out, frame->flags & REEL_FRAME_HAS_LINE, frame->line, frame->end_line);
    put_span(out, frame->flags & REEL_FRAME_HAS_COLUMN, frame->column, frame->end_column);
    bool has_opcode = frame->flags & REEL_FRAME_HAS_OPCODE && frame->opcode < TACHYON_NO_OPCODE;
    reel_put_byte(out, has_opcode ? (uint8_t)frame->opcode : TACHYON_NO_OPCODE);
}

static void put_statistics(reel_buffer *out, const reel_info *info) {
    if (!(info->known & REEL_KNOWN_RATE))
        return;
    reel_put_fixed(out, reel_double_bits(info->duration_seconds), 8);
    reel_put_fixed(out, reel_double_bits(info->attempts_per_second), 8);
    reel_put_fixed(out, reel_double_bits(info->failed_percent), 8);
    reel_put_fixed(out, reel_double_bits(info->missed_percent), 8);
    reel_put_fixed(out,
                   (info->known & REEL_KNOWN_FAILED ? TACHYON_HAS_FAILED : 0U) |
                       (info->known & REEL_KNOWN_MISSED ? TACHYON_HAS_MISSED : 0U),
                   8);
    reel_put_text(out, TACHYON_STATISTICS_MAGIC);
    reel_put_fixed(out, 1, 4);
    reel_put_fixed(out, TACHYON_STATISTICS_BYTES, 4);
}

/* Major, minor and micro in the low three bytes. Other producers pass for 3.15.0. */
static uint32_t python_version(const char *producer) {
    static const char prefix[] = "CPython ";
    if (!reel_starts_with(reel_text(producer), prefix))
        return 3 | 15 << 8;
    uint32_t version = 0;
    const char *part = producer + strlen(prefix);
    for (unsigned shift = 0; shift < 24; shift += 8) {
        char *end = NULL;
        version |= (uint32_t)(strtoul(part, &end, 10) & 0xff) << shift;
        part = end + (*end == '.');
    }
    return version;
}

static uint32_t configuration(const reel_info *info) {
    static const char *const names[] = TACHYON_FEATURE_NAMES;
    const char *features = reel_pair_value(info->properties, TACHYON_FEATURES_PROPERTY);
    uint32_t bits = (info->mode <= REEL_MODE_EXCEPTION ? info->mode : 0) |
                    (features ? TACHYON_FEATURES_VALID : 0U);
    for (size_t i = 0; features && i < REEL_COUNT(names); i++)
        bits |= strstr(features, names[i]) ? (uint32_t)TACHYON_FIRST_FEATURE << i : 0;
    return bits;
}

reel_status reel_tachyon_write_file(reel_sink *sink, const reel_tachyon_contents *contents,
                                    reel_error *error) {
    const reel_tables *tables = contents->tables;
    uint64_t record_bytes = reel_sink_position(contents->records);
    uint64_t strings_at = TACHYON_HEADER_BYTES + record_bytes;
    reel_buffer tail = {0};
    for (size_t id = 0; id < tables->strings.count; id++) {
        reel_put_varint(&tail, tables->strings.items[id].length);
        reel_put_string(&tail, tables->strings.items[id]);
    }
    uint64_t frames_at = strings_at + tail.length;
    for (uint32_t id = 1; id < tables->frames.count; id++)
        put_frame(&tail, tables, id);
    put_statistics(&tail, contents->info);
    uint64_t file_bytes = strings_at + tail.length + TACHYON_FOOTER_BYTES;
    reel_put_fixed(&tail, tables->strings.count, 4);
    reel_put_fixed(&tail, tables->frames.count - 1, 4);
    reel_put_fixed(&tail, file_bytes, 8);
    reel_put(&tail, (char[16]){0}, 16);

    reel_buffer *out = &sink->buffer;
    reel_put_fixed(out, TACHYON_MAGIC, 4);
    reel_put_fixed(out, TACHYON_VERSION, 4);
    reel_put_fixed(out, python_version(contents->info->producer), 4);
    reel_put_fixed(out, contents->start_us, 8);
    reel_put_fixed(out, reel_tachyon_interval_us(contents->info), 8);
    reel_put_fixed(out, contents->samples, 8);
    reel_put_fixed(out, contents->threads, 4);
    reel_put_fixed(out, strings_at, 8);
    reel_put_fixed(out, frames_at, 8);
    reel_put_fixed(out, contents->compressed, 4);
    reel_put_fixed(out, configuration(contents->info), 4);
    reel_status status = tail.failed
                             ? reel_fail_memory(error)
                             : reel_spool_copy(contents->records, 0, record_bytes, out, error);
    reel_put(out, tail.data, tail.length);
    free(tail.data);
    return status == REEL_OK ? reel_sink_flush(sink, error) : status;
}
