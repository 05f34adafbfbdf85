#include "reader/plan/once.h"

#include "format/archive/info.h"
#include "format/model/identity.h"
#include "reader/identity/twins.h"

/* A file can have further captures, which turn up only as it is read. */
static bool is_wholly_copied(const reel_member *member) {
    const reel_member *twin = member->twin;
    return !member->is_stored && !twin->is_stored && member->input->file->is_file &&
           member->input->file->length == twin->input->file->length;
}

static void warn_of_duplicates(const reel_name_list *names, const char *what,
                               const reel_feedback *feedback) {
    if (names->count)
        reel_warn(feedback->warn, feedback->user, "%zu duplicate%s %s: %s", names->count,
                  names->count == 1 ? "" : "s", what, names->text);
}

static bool note_members(reel_once *once, const reel_members *members, const reel_catalog *catalog,
                         uint32_t *places, const reel_feedback *feedback) {
    reel_name_list repeated = {0};
    reel_name_list archived = {0};
    for (size_t i = 0; i < members->count; i++) {
        const reel_member *member = &members->items[i];
        if (!member->twin && member->is_stored && !REEL_PUSH(once->stored, member->info))
            return false;
        if (!member->twin)
            continue;
        if (!REEL_EXTEND(once->is_copy, catalog->inputs.count))
            return false;
        once->is_copy.items[member->input - catalog->inputs.items] = is_wholly_copied(member);
        places[member->entry] = UINT32_MAX;
        reel_list_name(member->twin->is_already_counted ? &archived : &repeated, member->info);
    }
    once->duplicates = repeated.count + archived.count;
    warn_of_duplicates(&repeated, "left out, so that each capture counts once", feedback);
    warn_of_duplicates(&archived, "of what the archive already holds, not added again", feedback);
    return true;
}

reel_status reel_drop_duplicates(reel_once *once, const reel_catalog *catalog,
                                 const reel_catalog *counted, const reel_request *request,
                                 uint32_t *places, const reel_feedback *feedback,
                                 reel_error *error) {
    reel_members members = {.added = once->added = request->added_properties};
    reel_name_list overlapping = {0};
    bool fits = reel_find_twins(&members, catalog, places, counted) &&
                reel_find_shared_blocks(&members, &once->known_blocks, &overlapping) &&
                note_members(once, &members, catalog, places, feedback);
    free(members.items);
    if (fits && overlapping.count)
        reel_warn(feedback->warn, feedback->user,
                  "these share some samples with another archived capture, which count twice; "
                  "archive their original files together instead: %s",
                  overlapping.text);
    return fits ? REEL_OK : reel_fail_memory(error);
}

bool reel_is_late_duplicate(const reel_once *once, const reel_info *capture) {
    for (size_t i = 0; i < once->stored.count; i++) {
        const reel_info *stored = once->stored.items[i];
        int64_t offset_ns = stored->recording_offset_ns;
        if (stored->start_ns - offset_ns == capture->start_ns && capture->start_ns &&
            (!stored->unix_start_ns || !capture->unix_start_ns ||
             capture->flags & REEL_CAPTURE_ROUGH_DATE ||
             stored->unix_start_ns - offset_ns == capture->unix_start_ns) &&
            stored->block_count == capture->block_count &&
            !(stored->flags & REEL_CAPTURE_FILTERED) && !stored->span_count &&
            reel_names_agree(stored, capture) && reel_archive_same_metrics(stored, capture) &&
            !reel_properties_contradict(stored->properties, capture->properties, once->added) &&
            !(once->added && reel_properties_contradict(once->added, stored->properties, NULL)))
            return true;
    }
    return false;
}

void reel_once_free(reel_once *once) {
    free(once->is_copy.items);
    REEL_SET_FREE(once->known_blocks);
    free((void *)once->stored.items);
}
