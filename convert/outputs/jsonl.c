/* CPython's JSON lines: tables of strings and frames, and the samples of each frame. */
#include <inttypes.h>
#include <stdio.h>

#include "convert/outputs/table.h"
#include "convert/text/escape.h"
#include "convert/text/json.h"
#include "convert/text/quantity.h"
#include "convert/tree/report.h"
#include "convert/tree/tree.h"

enum {
    CHUNK_ENTRIES = 256
};

typedef struct {
    const reel_profile *profile;
    reel_weights *weights;    /* by frame */
    reel_ids frames, strings; /* in the order of their numbers */
    uint32_t *string_numbers; /* by string id, plus one */
    char run_id[33];
} document;

static uint32_t file_of(const reel_tables *tables, uint32_t frame) {
    return reel_place_id(reel_function_of(tables, frame));
}

static bool number_strings(document *doc) {
    const reel_tables *tables = &doc->profile->tables;
    doc->string_numbers = reel_calloc(tables->strings.count, sizeof(uint32_t));
    for (size_t i = 0; doc->string_numbers && i < 2 * doc->frames.count; i++) {
        uint32_t frame = doc->frames.items[i / 2];
        uint32_t string = i % 2 ? file_of(tables, frame) : reel_function_of(tables, frame)->name;
        if (doc->string_numbers[string])
            continue;
        if (!REEL_PUSH(doc->strings, string))
            return false;
        doc->string_numbers[string] = (uint32_t)doc->strings.count;
    }
    return doc->string_numbers;
}

/* A sum over the frames, so that their order plays no part. */
static void derive_run_id(document *doc) {
    const reel_tables *tables = &doc->profile->tables;
    uint64_t halves[2] = {reel_mix(1, (uint64_t)doc->profile->metadata.info.start_ns),
                          reel_mix(2, (uint64_t)doc->profile->metadata.info.interval_ns)};
    for (size_t i = 0; i < 2 * doc->frames.count; i++) {
        uint32_t frame = doc->frames.items[i / 2];
        uint64_t seed = reel_mix(reel_mix(i % 2, (uint64_t)doc->weights[frame].self),
                                 (uint64_t)doc->weights[frame].total);
        reel_string name = reel_name_of(tables, frame);
        reel_string place = reel_place_of(tables, frame);
        seed = reel_hash_bytes(name.data, name.length,
                               reel_mix(seed, (uint32_t)tables->frames.items[frame].line));
        halves[i % 2] += reel_hash_bytes(place.data, place.length, seed);
    }
    (void)snprintf(doc->run_id, sizeof doc->run_id, "%016" PRIx64 "%016" PRIx64, halves[0],
                   halves[1]);
}

static void start_record(reel_buffer *out, const document *doc, const char *type) {
    reel_put_format(out, "{\"type\":\"%s\",\"v\":0,\"run_id\":\"%s\"", type, doc->run_id);
}

static void put_string(reel_buffer *out, const document *doc, size_t number) {
    reel_json_key(out, "value");
    reel_put_json(out, doc->profile->tables.strings.items[doc->strings.items[number]]);
}

static void put_frame(reel_buffer *out, const document *doc, size_t number) {
    const reel_tables *tables = &doc->profile->tables;
    uint32_t id = doc->frames.items[number];
    const reel_frame *frame = &tables->frames.items[id];
    reel_json_integer(out, "path_str_id", doc->string_numbers[file_of(tables, id)] - 1, true);
    reel_json_integer(out, "func_str_id",
                      doc->string_numbers[reel_function_of(tables, id)->name] - 1, true);
    reel_json_integer(out, "line", frame->line, true);
    if (frame->end_line > 0)
        reel_json_integer(out, "end_line", frame->end_line, true);
    if (frame->flags & REEL_FRAME_HAS_COLUMN && frame->column >= 0)
        reel_json_integer(out, "col", frame->column, true);
    if (frame->flags & REEL_FRAME_HAS_COLUMN && frame->end_column >= 0)
        reel_json_integer(out, "end_col", frame->end_column, true);
}

static void put_counts(reel_buffer *out, const document *doc, size_t number) {
    reel_json_integer(out, "self", doc->weights[doc->frames.items[number]].self, true);
    reel_json_integer(out, "cumulative", doc->weights[doc->frames.items[number]].total, true);
}

typedef struct {
    const char *type, *list, *id;
    void (*put_rest)(reel_buffer *out, const document *doc, size_t number);
} record_kind;

static void put_chunks(reel_buffer *out, const document *doc, record_kind kind, size_t count) {
    for (size_t number = 0; number < count; number++) {
        if (number % CHUNK_ENTRIES == 0) {
            start_record(out, doc, kind.type);
            if (kind.put_rest == put_counts)
                reel_put_format(
                    out, ",\"kind\":\"frame\",\"scope\":\"final\",\"samples_total\":%" PRId64,
                    doc->profile->samples);
            reel_put_format(out, ",\"%s\":[", kind.list);
        }
        reel_put_text(out, kind.id);
        reel_put_unsigned(out, number);
        kind.put_rest(out, doc, number);
        reel_put_text(out,
                      number + 1 == count || (number + 1) % CHUNK_ENTRIES == 0 ? "}]}\n" : "},");
    }
}

static void put_document(reel_buffer *out, const document *doc) {
    const reel_info *info = &doc->profile->metadata.info;
    start_record(out, doc, "meta");
    reel_json_integer(out, "sample_interval_usec", (info->interval_ns / 500 + 1) / 2, true);
    if (info->mode)
        reel_json_text(out, "mode", reel_mode_name(info->mode));
    reel_put_text(out, "}\n");
    put_chunks(out, doc, (record_kind){"string_table", "strings", "{\"str_id\":", put_string},
               doc->strings.count);
    put_chunks(out, doc, (record_kind){"frame_table", "frames", "{\"frame_id\":", put_frame},
               doc->frames.count);
    put_chunks(out, doc, (record_kind){"agg", "entries", "{\"frame_id\":", put_counts},
               doc->frames.count);
    start_record(out, doc, "end");
    reel_json_integer(out, "samples_total", doc->profile->samples, true);
    reel_put_text(out, "}\n");
}

static void warn_of_losses(const reel_profile *profile) {
    const reel_output_context *context = profile->context;
    const reel_info *info = &profile->metadata.info;
    if (info->metrics[reel_seconds_metric(info)].flags & REEL_METRIC_DERIVED)
        reel_warn(context->warn, context->user,
                  "jsonl holds one interval, so it adds up samples that stand for different times");
    else if (info->metric)
        reel_warn(context->warn, context->user,
                  "jsonl holds only sample counts, so the weights in %s are left out",
                  reel_unit_name(reel_profile_metric(profile)));
}

static reel_status render(reel_profile *profile, reel_buffer *out, reel_error *error) {
    document doc = {.profile = profile, .weights = reel_weigh_frames(profile, 0)};
    bool fine =
        doc.weights && reel_frames_in_order_seen(profile, &doc.frames) && number_strings(&doc);
    if (fine) {
        warn_of_losses(profile);
        derive_run_id(&doc);
        put_document(out, &doc);
    }
    free(doc.weights);
    free(doc.frames.items);
    free(doc.strings.items);
    free(doc.string_numbers);
    return fine ? REEL_OK : reel_fail_memory(error);
}

const reel_format reel_jsonl_format = {
    .size = sizeof(reel_format),
    .name = "jsonl",
    .description = "CPython's JSON lines, with the samples of each frame",
    .create = reel_report_create,
    .extensions = (const char *const[]){".jsonl", NULL},
    .data = &(const reel_report){.shape.detail = REEL_BY_SPAN, .render = render}};
