#include "convert/outputs/pprof/message.h"

#include "convert/text/escape.h"
#include "format/base/text.h"

reel_status reel_pprof_writer_start(reel_pprof_writer *writer, reel_error *error) {
    REEL_TRY(reel_tables_reset(&writer->strings, error));
    return REEL_EXTEND(writer->string_ids, writer->profile->tables.strings.count)
               ? REEL_OK
               : reel_fail_memory(error);
}

reel_status reel_pprof_writer_finish(reel_pprof_writer *writer, reel_error *error) {
    for (size_t index = 0; index < writer->strings.strings.count; index++)
        reel_put_bytes_field(writer->out, PPROF_STRING, writer->strings.strings.items[index]);
    if (writer->failed || writer->message.failed || writer->part.failed || writer->text.failed ||
        writer->valid.failed)
        return reel_fail_memory(error);
    return reel_tables_check(&writer->strings, error);
}

void reel_pprof_writer_free(reel_pprof_writer *writer) {
    reel_tables_free(&writer->strings);
    free(writer->string_ids.items);
    free(writer->message.data);
    free(writer->part.data);
    free(writer->text.data);
    free(writer->valid.data);
}

static uint32_t index_of(reel_pprof_writer *writer, reel_string text) {
    writer->valid.length = 0;
    reel_put_utf8(&writer->valid, text);
    return reel_add_string(&writer->strings, reel_buffer_text(&writer->valid));
}

uint32_t reel_pprof_text(reel_pprof_writer *writer, const char *text) {
    return index_of(writer, reel_text(text));
}

uint32_t reel_pprof_text_of_id(reel_pprof_writer *writer, uint32_t id) {
    uint32_t *known = &writer->string_ids.items[id];
    if (!*known)
        *known = index_of(writer, writer->profile->tables.strings.items[id]) + 1;
    return *known - 1;
}

uint32_t reel_pprof_built_text(reel_pprof_writer *writer) {
    uint32_t index = index_of(writer, reel_buffer_text(&writer->text));
    writer->text.length = 0;
    return index;
}
