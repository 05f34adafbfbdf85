/* Finding the captures that are copies of others. */
#include "reader/identity/twins.h"

#include "format/base/text.h"
#include "format/model/identity.h"

typedef enum {
    DIFFERENT,
    UNDECIDED,
    SAME
} verdict;

typedef verdict (*judge_fn)(const reel_member *a, const reel_member *b);

static int by_worth(const void *context, uint32_t a, uint32_t b) {
    const reel_member *members = context;
    return reel_compare_worth(&members[a], &members[b]);
}

static bool judge_group(reel_members *members, const uint32_t *group, size_t count,
                        judge_fn judge) {
    size_t most = reel_most_comparisons(count);
    for (size_t i = 1; i < count; i++) {
        reel_member *copy = &members->items[group[i]];
        for (size_t j = i > most ? i - most : 0; j < i && !copy->twin && !copy->is_already_counted;
             j++) {
            reel_member *kept = &members->items[group[j]];
            verdict found = kept->twin ? DIFFERENT : judge(kept, copy);
            /* One that has no host cannot stand for both host=a and host=b. */
            if (!found || reel_members_contradict(members, kept, copy) ||
                (kept->last_duplicate &&
                 reel_members_contradict(members, kept->last_duplicate, copy)))
                continue;
            if (found == UNDECIDED) {
                kept->is_suspect = copy->is_suspect = true;
            } else {
                copy->twin = kept;
                kept->last_duplicate = copy;
            }
        }
    }
    return true;
}

/* ---- One file under two names ---- */

static uint64_t key_of_file(const reel_member *member) {
    const reel_path *file = member->input->file;
    return file->is_file ? reel_mix(reel_mix(file->device, file->inode), member->number) | 1 : 0;
}

static verdict judge_by_file(const reel_member *a, const reel_member *b) {
    const reel_path *x = a->input->file;
    const reel_path *y = b->input->file;
    return x->device == y->device && x->inode == y->inode && a->number == b->number ? SAME
                                                                                    : DIFFERENT;
}

static bool visit_files(reel_members *members, uint32_t *group, size_t count) {
    return judge_group(members, group, count, judge_by_file);
}

/* ---- Equal samples from the same moment ---- */

static bool facts_differ(const reel_member *a, const reel_member *b) {
    const reel_info *x = a->info;
    const reel_info *y = b->info;
    /* Some formats correct their duration as they end. */
    bool durations_compare =
        x->known & y->known & REEL_KNOWN_DURATION && a->is_final == b->is_final;
    if (x->recording && y->recording && x->recording != y->recording && !reel_names_agree(x, y))
        return true;
    return x->start_ns != y->start_ns || x->metric_count != y->metric_count || x->mode != y->mode ||
           (!a->is_stored && !b->is_stored && x->interval_ns != y->interval_ns) ||
           (x->flags & y->flags & REEL_CAPTURE_COUNTED && x->samples != y->samples) ||
           (durations_compare && x->duration_seconds != y->duration_seconds) ||
           x->span_count != y->span_count ||
           (x->span_count && memcmp(x->spans, y->spans, x->span_count * sizeof *x->spans) != 0);
}

/* An archive without ids does not say which dates were given. Recorded ones are seldom round. */
static bool has_own_clock(const reel_member *member) {
    const reel_info *capture = member->info;
    return reel_has_own_clock(capture) &&
           (!member->lacks_stored_id || capture->start_ns || capture->unix_start_ns % 1000000000);
}

static uint64_t key_of_start(const reel_member *member) {
    return has_own_clock(member) ? reel_hash_of_start(member->info) : 0;
}

static verdict judge_by_id(const reel_member *a, const reel_member *b) {
    const reel_info *x = a->info;
    const reel_info *y = b->info;
    /* The release that stored it without an id may have read its file a little differently. */
    bool goes_by_facts = a->lacks_stored_id != b->lacks_stored_id && x->start_ns;
    if ((x->id && y->id && x->id != y->id && !goes_by_facts) || facts_differ(a, b))
        return DIFFERENT;
    if (!x->id || !y->id)
        return UNDECIDED;
    return x->id == y->id || reel_names_agree(x, y) ? SAME : DIFFERENT;
}

static bool visit_starts(reel_members *members, uint32_t *group, size_t count) {
    return judge_group(members, group, count, judge_by_id);
}

/* ---- Equal samples without a clock, which an archive took from a file of the same name ---- */

static uint64_t key_of_name(const reel_member *member) {
    reel_string name = reel_basename(reel_text(member->info->name));
    return member->info->start_ns ? 0 : reel_hash_bytes(name.data, name.length, 0) | 1;
}

static verdict judge_by_name(const reel_member *a, const reel_member *b) {
    const reel_info *x = a->info;
    const reel_info *y = b->info;
    if (!(a->is_stored || b->is_stored) ||
        (has_own_clock(a) && has_own_clock(b) && x->unix_start_ns != y->unix_start_ns))
        return DIFFERENT;
    if (x->id && y->id && x->id - reel_hash_of_start(x) != y->id - reel_hash_of_start(y))
        return DIFFERENT;
    if (facts_differ(a, b) || !reel_names_agree(x, y))
        return DIFFERENT;
    return x->id && y->id ? SAME : UNDECIDED;
}

static bool visit_names(reel_members *members, uint32_t *group, size_t count) {
    bool any_is_stored = false;
    bool any_lacks_clock = false;
    for (size_t i = 0; i < count; i++) {
        any_is_stored |= members->items[group[i]].is_stored;
        any_lacks_clock |= !has_own_clock(&members->items[group[i]]);
    }
    return !any_is_stored || !any_lacks_clock || judge_group(members, group, count, judge_by_name);
}

bool reel_find_copies(reel_members *members) {
    return reel_visit_groups(members, &(reel_grouping){key_of_file, by_worth, visit_files}) &&
           reel_visit_groups(members, &(reel_grouping){key_of_start, by_worth, visit_starts}) &&
           reel_visit_groups(members, &(reel_grouping){key_of_name, by_worth, visit_names});
}
