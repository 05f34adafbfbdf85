#include "reader/core/identify.h"

#include "format/model/collector.h"
#include "reader/cursor/cursor.h"
#include "reader/identity/twins.h"

typedef struct {
    reel_catalog *catalog;
    reel_ids entries;
} suspects;

static reel_status keep_descriptions(void *context, const reel_info *whole, reel_error *error) {
    const suspects *self = context;
    for (size_t i = 0; i < self->entries.count; i++) {
        reel_catalog_entry *entry = &self->catalog->entries.items[self->entries.items[i]];
        entry->final = reel_capture_copy(whole->captures[i]);
        if (!entry->final)
            return reel_fail_memory(error);
    }
    return REEL_OK;
}

static reel_status read_suspects(suspects *self, const reel_request *given,
                                 const reel_feedback *feedback, reel_error *error) {
    reel_request request = {.options = given->options,
                            .use = REEL_USE_STORE,
                            .workers = given->workers,
                            .given_start_ns = given->given_start_ns};
    request.options.flags &= ~(uint64_t)REEL_READ_ALTERNATIVES;
    reel_collector collector = {.size = sizeof collector,
                                .self = self,
                                .needs = REEL_COLUMN_STACKS,
                                .samples = reel_ignore_samples,
                                .finish = keep_descriptions,
                                .flags = REEL_COLLECTOR_ADDS_UP | REEL_COLLECTOR_NEEDS_IDS};
    reel_feedback quiet = reel_quiet_feedback(feedback);
    reel_stages stages = REEL_NO_STAGES;
    reel_plan plan = {0};
    reel_status status = reel_plan_entries(&plan, self->catalog, &request, &self->entries, error);
    if (status == REEL_OK)
        status = reel_add_cursor(&stages, &plan, NULL, &quiet, error)
                     ? reel_stages_replay(&stages, &collector, error)
                     : error->code;
    reel_stages_free(&stages);
    reel_plan_free(&plan);
    reel_feedback_free(&quiet);
    return status;
}

static bool is_to_be_read(const reel_member *member, const reel_request *request) {
    const reel_catalog_input *input = member->input;
    if (member->info->id || member->twin || !(input->file->is_file || input->bytes))
        return false;
    return member->is_suspect ||
           (request->needs_ids_first && !member->is_already_counted && !member->info->recording);
}

reel_status reel_identify(reel_catalog *catalog, reel_catalog *counted, const reel_request *request,
                          const reel_feedback *feedback, reel_error *error) {
    reel_members members = {.added = request->added_properties};
    suspects lists[] = {{.catalog = catalog}, {.catalog = counted}};
    bool fits = reel_find_twins(&members, catalog, NULL, counted);
    for (size_t i = 0; fits && i < members.count; i++) {
        const reel_member *member = &members.items[i];
        if (is_to_be_read(member, request))
            fits = REEL_PUSH(lists[member->is_already_counted].entries, member->entry);
    }
    free(members.items);
    reel_status status = fits ? REEL_OK : reel_fail_memory(error);
    const reel_request plain = reel_request_for_counted(request);
    for (size_t i = 0; i < REEL_COUNT(lists); i++) {
        if (status == REEL_OK && lists[i].entries.count)
            status = read_suspects(&lists[i], i ? &plain : request, feedback, error);
        free(lists[i].entries.items);
    }
    return status;
}
