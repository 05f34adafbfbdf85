/* Finding the captures that an edited or merged one was made from. */
#include "reader/identity/twins.h"

#include "format/model/originals.h"

typedef struct {
    reel_original original;
    const reel_member *holder;
} remembered;

typedef REEL_ARRAY(remembered) memory;

static int by_id(const void *a, const void *b) {
    return REEL_ORDER(((const remembered *)a)->original.id, ((const remembered *)b)->original.id);
}

static reel_cursor over(reel_string bytes) {
    return reel_cursor_over(bytes.length ? bytes.data : "", bytes.length);
}

static bool add_holder(memory *all, const reel_member *holder) {
    remembered entry = {.holder = holder};
    for (reel_cursor rest = over(holder->info->originals);
         reel_take_original(&rest, &entry.original);)
        if (!REEL_PUSH(*all, entry))
            return false;
    return true;
}

/* A copy that was given another host is another capture, though it remembers the first. */
static bool may_stand_for(const reel_members *members, const reel_member *holder,
                          const reel_member *member) {
    if (holder == member || holder->twin || (holder->is_partial && !holder->is_already_counted))
        return false;
    bool is_original =
        !member->info->originals.length && (holder->is_already_counted || !member->is_stored);
    return is_original || holder->info->flags & REEL_CAPTURE_MERGED ||
           !reel_members_contradict(members, holder, member);
}

/* A member that has the original, and may count in place of `member`; or NULL. */
static const reel_member *find_holder(const reel_members *members, const memory *all,
                                      reel_original original, const reel_member *member) {
    size_t low = 0;
    for (size_t high = all->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (all->items[middle].original.id < original.id)
            low = middle + 1;
        else
            high = middle;
    }
    size_t end = low + reel_most_comparisons(all->count);
    for (size_t i = low; i < all->count && i < end && all->items[i].original.id == original.id;
         i++) {
        const reel_member *holder = all->items[i].holder;
        if (may_stand_for(members, holder, member) &&
            !reel_originals_contradict(all->items[i].original, original))
            return holder;
    }
    return NULL;
}

/* The shares of one capture in several periods all remember it, and all count. */
static bool is_candidate(const reel_member *member) {
    return !member->twin && !member->is_already_counted &&
           !(member->info->flags & REEL_CAPTURE_MERGED);
}

bool reel_find_originals(reel_members *members) {
    memory all = {0};
    reel_buffer own = {0};
    bool has_candidates = false;
    bool fits = true;
    for (size_t i = 0; i < members->count; i++)
        has_candidates |= is_candidate(&members->items[i]);
    for (size_t i = 0; has_candidates && fits && i < members->count; i++)
        fits = members->items[i].twin || add_holder(&all, &members->items[i]);
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, by_id);
    for (reel_member *member = members->items;
         fits && all.count && member < members->items + members->count; member++) {
        if (!is_candidate(member))
            continue;
        reel_original original;
        own.length = 0;
        reel_put_originals(&own, member->info, members->added);
        reel_cursor bytes = over(reel_buffer_text(&own));
        if (reel_take_original(&bytes, &original))
            member->twin = find_holder(members, &all, original, member);
        else
            member->is_suspect = true;
    }
    free(all.items);
    free(own.data);
    return fits && !own.failed;
}
