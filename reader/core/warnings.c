/* The reader's warnings: holding them back, and counting those that many inputs share. */
#include "reader/core/state.h"

enum {
    MOST_NAMED_INPUTS = 10
};

void reel_reader_warn(void *user, const char *message) {
    reel_reader *reader = user;
    if (reader->hints.assumes_alike)
        reel_put(&reader->held_warnings, message, strlen(message) + 1);
    if (!reader->hints.assumes_alike || reader->held_warnings.failed)
        reel_warn(reader->options.warn, reader->options.user, "%s", message);
}

void reel_reader_release_warnings(reel_reader *reader) {
    reel_buffer *held = &reader->held_warnings;
    reader->hints.assumes_alike = false;
    for (size_t at = 0; at < held->length; at += strnlen(held->data + at, held->length - at) + 1)
        reel_warn(reader->options.warn, reader->options.user, "%.*s", (int)(held->length - at),
                  held->data + at);
    held->length = 0;
}

void reel_reader_drop_warnings(reel_reader *reader) {
    reader->held_warnings.length = 0;
    reader->repeats.tallies.count = 0;
}

/* Counts it, and says whether that is all. Without the memory to count, it is given in full. */
static bool is_only_counted(reel_repeated_warnings *repeats, bool is_skipped, const char *text) {
    uint64_t hash = reel_hash_bytes(text, strlen(text), is_skipped);
    uint32_t id = 0;
    if (!REEL_INTERN(repeats->hashes, &hash, &id) || !REEL_EXTEND(repeats->tallies, (size_t)id + 1))
        return false;
    reel_warning_tally *tally = &repeats->tallies.items[id];
    if (tally->inputs == MOST_NAMED_INPUTS) {
        tally->is_skipped = is_skipped;
        tally->text_at = repeats->texts.length;
        reel_put(&repeats->texts, text, strlen(text) + 1);
        if (repeats->texts.failed)
            return false;
    }
    return ++tally->inputs > MOST_NAMED_INPUTS;
}

void reel_warn_of_input(reel_reader *reader, const char *name, bool is_skipped, const char *text) {
    if (reader->options.flags & REEL_READ_STRICT || reader->inputs.count <= MOST_NAMED_INPUTS ||
        !is_only_counted(&reader->repeats, is_skipped, text))
        reel_warn(reel_reader_warn, reader, "%s%.400s: %s", is_skipped ? "skipped " : "", name,
                  text);
}

void reel_reader_end_warnings(reel_reader *reader) {
    reel_repeated_warnings *repeats = &reader->repeats;
    reel_reader_release_warnings(reader);
    for (size_t i = 0; i < repeats->tallies.count; i++) {
        const reel_warning_tally *tally = &repeats->tallies.items[i];
        size_t more = tally->inputs - MOST_NAMED_INPUTS;
        if (tally->inputs > MOST_NAMED_INPUTS)
            reel_warn(reel_reader_warn, reader, "%s%zu more input%s: %s",
                      tally->is_skipped ? "skipped " : "", more, more == 1 ? "" : "s",
                      repeats->texts.data + tally->text_at);
    }
    repeats->tallies.count = 0;
}
