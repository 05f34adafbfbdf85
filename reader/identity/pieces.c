/* Finding the pieces of a recording that lie within a larger piece of it. */
#include "reader/identity/twins.h"

#include "format/base/text.h"
#include "format/model/identity.h"

enum {
    SLACK_NS = 1000 /* for durations, which are rounded */
};

static bool is_whole(const reel_member *member) {
    return !member->is_partial && !member->info->recording && !member->info->span_count;
}

/* One of the spans that it covers, counted from its recording's start. */
static reel_span span_of(const reel_member *member, uint32_t index) {
    const reel_info *capture = member->info;
    if (is_whole(member))
        return (reel_span){INT64_MIN, REEL_MAX_MAGNITUDE};
    double length_ns = capture->duration_seconds * 1e9;
    bool has_end = capture->known & REEL_KNOWN_DURATION && length_ns < (double)REEL_MAX_MAGNITUDE;
    reel_span own = capture->span_count
                        ? capture->spans[index]
                        : (reel_span){0, has_end ? (int64_t)length_ns : REEL_MAX_MAGNITUDE - 1};
    return (reel_span){own.from_ns + capture->recording_offset_ns,
                       own.to_ns + capture->recording_offset_ns};
}

static uint32_t count_spans(const reel_member *member) {
    return member->info->span_count ? member->info->span_count : 1;
}

static int64_t end_of(const reel_member *member) {
    return span_of(member, count_spans(member) - 1).to_ns;
}

static bool covers(const reel_member *larger, const reel_member *piece) {
    const reel_info *capture = piece->info;
    if (larger->info->flags & REEL_CAPTURE_COUNTED && capture->samples > larger->info->samples)
        return false;
    if (is_whole(larger))
        return true;
    /* Both are copies of an archive that was still growing. */
    if (larger->is_partial)
        return piece->is_partial &&
               !((larger->info->flags | capture->flags) & REEL_CAPTURE_FILTERED) &&
               larger->info->start_ns == capture->start_ns;
    /* A piece of no length holds samples that came too late for the piece of their time. */
    if (!(larger->info->known & REEL_KNOWN_DURATION) || capture->duration_seconds <= 0)
        return false;
    for (uint32_t i = 0, j = 0; i < count_spans(piece); i++) {
        reel_span inner = span_of(piece, i);
        while (j < count_spans(larger) && span_of(larger, j).to_ns < inner.to_ns - SLACK_NS)
            j++;
        if (j == count_spans(larger) || span_of(larger, j).from_ns > inner.from_ns)
            return false;
    }
    return true;
}

static uint64_t key_of_recording(const reel_member *member) {
    const reel_info *capture = member->info;
    reel_info first = {.start_ns =
                           capture->start_ns ? capture->start_ns - capture->recording_offset_ns : 0,
                       .unix_start_ns = capture->unix_start_ns - capture->recording_offset_ns,
                       .flags = capture->flags};
    reel_string name = reel_basename(reel_text(capture->name));
    return capture->start_ns || (capture->unix_start_ns && reel_has_own_clock(&first))
               ? reel_hash_of_start(&first) | 1
               : reel_hash_bytes(name.data, name.length, 0) | 1;
}

/* Whatever can hold a piece goes before it. */
static int by_extent(const void *context, uint32_t first, uint32_t second) {
    const reel_member *a = (const reel_member *)context + first;
    const reel_member *b = (const reel_member *)context + second;
    int order = REEL_ORDER(span_of(a, 0).from_ns, span_of(b, 0).from_ns);
    order = order ? order : REEL_ORDER(a->is_partial, b->is_partial);
    order = order || a->is_partial ? order : REEL_ORDER(end_of(b), end_of(a));
    order = order ? order : REEL_ORDER(b->info->samples, a->info->samples);
    return order ? order : reel_compare_worth(a, b);
}

static bool are_of_one_recording(reel_member *larger, reel_member *piece) {
    const reel_info *x = larger->info;
    const reel_info *y = piece->info;
    bool counts_matter = larger->is_partial || piece->is_already_counted;
    if (counts_matter && !(x->flags & y->flags & REEL_CAPTURE_COUNTED)) {
        larger->is_suspect = piece->is_suspect = true;
        return false;
    }
    if (x->start_ns && reel_names_agree(x, y))
        return true;
    larger->is_suspect |= y->recording && !x->recording && !x->id;
    return y->recording && y->recording == (x->recording ? x->recording : x->id);
}

static void hold_against(reel_members *members, reel_member *larger, reel_member *piece) {
    if ((larger->is_already_counted && piece->is_already_counted) ||
        larger->info->metric_count != piece->info->metric_count || !covers(larger, piece) ||
        reel_members_contradict(members, larger, piece) || !are_of_one_recording(larger, piece))
        return;
    if (!piece->is_already_counted) {
        piece->twin = larger;
        return;
    }
    larger->counted_samples += piece->info->samples;
    larger->twin = larger->counted_samples == larger->info->samples ? piece : NULL;
}

/* A sweep in order of time. The front of the group lists those that have not ended yet. */
static bool visit_recording(reel_members *members, uint32_t *group, size_t count) {
    size_t most = reel_most_comparisons(count);
    for (size_t i = 0, open = 0; i < count; i++) {
        uint32_t index = group[i];
        reel_member *piece = &members->items[index];
        for (size_t j = 0; !is_whole(piece) && j < open && j < most && !piece->twin;) {
            reel_member *larger = &members->items[group[j]];
            hold_against(members, larger, piece);
            if (end_of(larger) < span_of(piece, 0).from_ns)
                group[j] = group[--open];
            else
                j++;
        }
        if (!piece->twin)
            group[open++] = index;
    }
    return true;
}

bool reel_find_pieces(reel_members *members) {
    bool has_pieces = false;
    for (size_t i = 0; i < members->count && !has_pieces; i++)
        has_pieces = !is_whole(&members->items[i]);
    return !has_pieces || reel_visit_groups(members, &(reel_grouping){key_of_recording, by_extent,
                                                                      visit_recording});
}
