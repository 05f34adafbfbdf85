#include "reader/sources/reel/records.h"

archive_identity reel_archive_identify(const reel_input *input, const archive_place *segment) {
    return (archive_identity){
        input->offset - segment->offset, segment->offset,
        reel_hash_bytes(segment->fields.at, reel_cursor_left(&segment->fields), 0)};
}

reel_status reel_archive_take_end(const archive_place *end, const reel_info *first,
                                  reel_metadata *final, archive_directory *directory,
                                  reel_error *error) {
    REEL_TRY(reel_archive_take_info(end->fields, first, final, directory, error));
    final->info.format = first->format;
    if (!reel_archive_same_metrics(&final->info, first) || final->info.columns != first->columns)
        return reel_fail(error, REEL_ERROR_DAMAGED,
                         "the end record has other columns or metrics than the segments");
    return REEL_OK;
}

reel_status reel_archive_visit_captures(reel_cursor packed, const reel_source *source,
                                        archive_capture_fn visit, void *context,
                                        reel_error *error) {
    archive_column_reader unpacker = {0};
    archive_capture_entry entry = {0};
    reel_metadata metadata = {0};
    reel_cursor list = packed;
    reel_status status = reel_archive_unpack(&unpacker, &list, source->options->max_memory, error);
    while (status == REEL_OK && reel_archive_take_entry(&list, &entry)) {
        status = reel_archive_take_info(entry.fields, NULL, &metadata, NULL, error);
        metadata.info.format = source->kind->about.key;
        if (status == REEL_OK)
            status = visit(context, &entry, &metadata.info, error);
    }
    reel_metadata_free(&metadata);
    reel_archive_column_reader_free(&unpacker);
    if (status == REEL_OK && list.failed)
        return reel_fail(error, REEL_ERROR_DAMAGED, "a list of captures is malformed");
    return status;
}
