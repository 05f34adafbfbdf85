#include "writer/feed.h"

#include "format/system/writing.h"
#include "writer/facts.h"

void reel_writer_check_process(reel_writer *writer) {
    if (!writer->failure.code && writer->owner != reel_process_id())
        (void)reel_fail(&writer->failure, REEL_ERROR_ARGUMENT,
                        "the writer belongs to the process that opened it; a forked child can only "
                        "abandon it, and open its own");
}

void reel_writer_begin(reel_writer *writer, const reel_batch *batch) {
    reel_info *info = &writer->metadata.info;
    if (writer->has_begun || writer->failure.code)
        return;
    if (batch && batch->count) {
        info->start_ns = batch->times[0];
        info->known |= REEL_KNOWN_START;
    }
    if (writer->is_live && !writer->has_replayed)
        writer->has_own_wall_clock = reel_note_wall_clock(info);
    writer->has_begun = true;
    reel_info whole = *info;
    if (writer->replayed.count > 1)
        reel_list_captures(&whole, &writer->replayed);
    writer->failure.code = reel_recording_begin(&writer->recording, &whole, &writer->failure);
}

void reel_writer_retire(reel_writer *writer, const reel_tables *tables) {
    const reel_collector *collector = writer->recording.collector;
    if (!writer->failure.code)
        writer->failure.code = collector->retire(collector->self, tables, &writer->failure);
}

/* A replay keeps its captures if the writer was opened for it. All else is of the writer's own. */
static reel_batch place_batch(reel_writer *writer, const reel_batch *batch, bool is_own) {
    reel_batch placed = *batch;
    writer->keeps_captures &= !is_own;
    if (writer->keeps_captures && (batch->capture || writer->replayed.count > 1))
        return placed;
    writer->has_own_capture = true;
    placed.capture = writer->replayed.count > 1 ? (uint32_t)writer->replayed.count : 0;
    placed.capture_info = &writer->metadata.info;
    placed.capture_values = batch->values;
    return placed;
}

void reel_writer_feed(reel_writer *writer, const reel_tables *tables, const reel_batch *batch) {
    bool own = tables == &writer->tables;
    if (!batch->count && !writer->has_begun)
        return;
    reel_writer_check_process(writer);
    reel_writer_begin(writer, batch);
    if (own != writer->fed_own_ids)
        reel_writer_retire(writer, tables);
    writer->fed_own_ids = own;
    reel_batch placed = place_batch(writer, batch, own);
    if (!writer->failure.code)
        writer->failure.code =
            reel_recording_add(&writer->recording, tables, &placed, &writer->failure);
}

void reel_writer_feed_rows(reel_writer *writer) {
    reel_batch batch = reel_rows_batch(&writer->rows, writer->metadata.info.metric);
    if (batch.count)
        reel_writer_feed(writer, &writer->tables, &batch);
    writer->rows.count = 0;
}

void reel_writer_write_out(reel_writer *writer) {
    reel_writer_check_process(writer);
    reel_writer_feed_rows(writer);
    if (writer->encoder->flush && writer->has_begun && !writer->failure.code)
        writer->failure.code = writer->encoder->flush(writer->encoder, &writer->failure);
    if (!writer->failure.code)
        writer->failure.code = reel_recording_grow(&writer->recording, &writer->failure);
}

reel_status reel_writer_flush(reel_writer *writer, reel_error *error) {
    reel_writer_write_out(writer);
    return reel_writer_report(writer, error);
}
