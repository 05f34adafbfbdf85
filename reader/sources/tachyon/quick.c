#include "reader/sources/tachyon/quick.h"

#define EVERY_BYTE UINT64_C(0x0101010101010101)
#define EVERY_PAIR UINT64_C(0x0001000100010001)

enum {
    GROUP_STEPS = 8,
    GROUP_MOST_BYTES = 3 * GROUP_STEPS,
    USUAL_MOST_FRAMES = 127,
    USUAL_MOST_BYTES = TACHYON_RECORD_HEAD_BYTES + 8 + 3 * USUAL_MOST_FRAMES
};

/* Takes a step of one byte or two off the front of `*word`, but for its last byte. That one's top
 * bit is set if the step is longer. */
static inline uint64_t take_step_us(const uint8_t **at, uint64_t *word) {
    *word = reel_load((*at)++, 8, false);
    uint64_t step_us = *word & 0x7f;
    if (*word & 0x80) {
        *word >>= 8;
        step_us |= (*word & 0x7f) << 7;
        ++*at;
    }
    return step_us;
}

static inline void set_row(const reel_rows *rows, size_t row, uint64_t time_ns, uint8_t status) {
    rows->times[row] = (int64_t)time_ns;
    rows->values[0][row] = 1;
    rows->states[row] = status;
}

/* Returns the byte after the index, or NULL if it takes more than three. */
static inline const uint8_t *take_index(const uint8_t *at, uint32_t *index) {
    uint32_t bytes = (uint32_t)reel_load(at, 4, false);
    if (REEL_UNLIKELY(!(~bytes & 0x8080))) {
        *index = (bytes & 0x7f) | (bytes >> 1 & 0x3f80) | (bytes >> 2 & 0x1fc000);
        return bytes & 0x800000 ? NULL : at + 3;
    }
    /* One byte or two at random, so a branch would often be mispredicted. */
    uint32_t is_long = bytes >> 7 & 1;
    *index = (bytes & 0x7f) | (bytes >> 1 & 0x3f80 & -is_long);
    return at + 1 + is_long;
}

__attribute__((noinline)) static uint32_t add_stack(tachyon_records *records, reel_tables *tables,
                                                    uint32_t parent, uint32_t frame) {
    if (tables->stacks.count >= records->most_stacks)
        records->most_rows = 0;
    return reel_add_unknown_child(tables, parent, frame);
}

/* These two return the byte after the record, or NULL if it is not usual. */

static inline const uint8_t *take_short_repeat(tachyon_records *records, reel_rows *rows,
                                               const uint8_t *at, const uint32_t *top) {
    size_t count = *at++;
    uint64_t time_ns = records->current.time_ns;
    if (count >= GROUP_STEPS || records->current.depth == TACHYON_RECORDER_DEPTH)
        return NULL;
    for (size_t row = rows->count; row < rows->count + count; row++) {
        uint64_t word = 0;
        time_ns += take_step_us(&at, &word) * 1000;
        if (word & 0x80)
            return NULL;
        rows->stacks[row] = *top;
        set_row(rows, row, time_ns, *at++);
    }
    rows->count += count;
    records->repeat_samples += count;
    records->current.time_ns = time_ns;
    return at;
}

static inline const uint8_t *take_stack(tachyon_records *records, reel_source *source,
                                        const uint8_t *at, uint32_t *path, size_t kind) {
    uint64_t word = 0;
    uint64_t time_ns = records->current.time_ns + take_step_us(&at, &word) * 1000;
    size_t operand = at[1];
    size_t count = at[2];
    size_t kept = kind == TACHYON_SUFFIX ? operand : records->current.depth - operand;
    if (REEL_UNLIKELY(word & 0x80800080 || operand > records->current.depth ||
                      kept + count >= records->current.path.count ||
                      kept + count == TACHYON_RECORDER_DEPTH))
        return NULL;
    size_t row = source->rows.count;
    set_row(&source->rows, row, time_ns, *at);
    at += 3;
    /* The frames come innermost first. Each waits in the place of the stack that it will make. */
    uint32_t *top = path + kept + count;
    path += kept;
    for (uint32_t *place = top; place > path; place--) {
        uint32_t index = 0;
        at = take_index(at, &index);
        if (REEL_UNLIKELY(!at || index >= records->file.frames.count))
            return NULL;
        *place = records->file.frames.items[index];
    }
    records->current.depth = kept + count;
    records->current.time_ns = time_ns;
    uint32_t stack = *path;
    while (path++ < top) {
        uint32_t child = reel_known_child(&source->tables, stack, *path);
        *path = stack =
            REEL_UNLIKELY(!child) ? add_stack(records, &source->tables, stack, *path) : child;
    }
    source->rows.stacks[row] = stack;
    source->rows.count = row + 1;
    return at;
}

void reel_tachyon_take_usual_records(tachyon_records *records, reel_source *source,
                                     reel_cursor *cursor) {
    if (reel_cursor_left(cursor) < USUAL_MOST_BYTES)
        return;
    const uint8_t *at = cursor->at;
    const uint8_t *last = cursor->end - USUAL_MOST_BYTES;
    uint32_t *path = records->current.path.items;
    while (at < last && source->rows.count + GROUP_STEPS < records->most_rows &&
           reel_tachyon_is_of_thread(records, at)) {
        const uint8_t *body = at + TACHYON_RECORD_HEAD_BYTES;
        size_t kind = body[-1];
        const uint8_t *next = NULL;
        if ((kind | 1) == TACHYON_POP_PUSH) /* or a suffix */
            next = take_stack(records, source, body, path, kind);
        else if (kind == TACHYON_REPEAT)
            next = take_short_repeat(records, &source->rows, body, path + records->current.depth);
        if (REEL_UNLIKELY(!next))
            break;
        records->counts[kind]++;
        at = next;
    }
    cursor->at = at;
}

static inline uint64_t sum_of_bytes(uint64_t word) {
    return ((word & EVERY_PAIR * 0xff) + (word >> 8 & EVERY_PAIR * 0xff)) * EVERY_PAIR >> 48;
}

/* Every third byte of three words, from byte `first`, in some order. */
static inline uint64_t every_third_byte(const uint64_t *words, size_t first) {
    static const uint64_t masks[] = {UINT64_C(0x00ff0000ff0000ff), UINT64_C(0xff0000ff0000ff00),
                                     UINT64_C(0x0000ff0000ff0000)};
    return (words[0] & masks[first]) | (words[1] & masks[(first + 1) % 3]) |
           (words[2] & masks[(first + 2) % 3]);
}

/* If a group of steps have this status, and all take one byte or all two, sets their sum and
 * returns the bytes of each, the status included. Else returns 0. */
static inline size_t sum_group(const uint8_t *at, uint8_t status, uint64_t *sum_us) {
    const uint64_t words[] = {reel_load(at, 8, false), reel_load(at + 8, 8, false),
                              reel_load(at + 16, 8, false)};
    if (*at < 0x80) {
        uint64_t first = words[0] ^ (EVERY_PAIR << 8) * status;
        uint64_t second = words[1] ^ (EVERY_PAIR << 8) * status;
        *sum_us = (first + second) * EVERY_PAIR >> 48;
        return (first | second) & EVERY_PAIR * 0xff80 ? 0 : 2;
    }
    uint64_t lows = every_third_byte(words, 0) ^ EVERY_BYTE * 0x80;
    uint64_t highs = every_third_byte(words, 1);
    *sum_us = sum_of_bytes(lows) + (sum_of_bytes(highs) << 7);
    return (lows | highs) & EVERY_BYTE * 0x80 || every_third_byte(words, 2) != EVERY_BYTE * status
               ? 0
               : 3;
}

/* The same for one step. */
static inline size_t sum_step(const uint8_t *at, uint8_t status, uint64_t *sum_us) {
    const uint8_t *next = at;
    uint64_t word = 0;
    *sum_us = take_step_us(&next, &word);
    return (word & 0xff80) == (uint64_t)status << 8 ? (size_t)(next - at) + 1 : 0;
}

/* How much later than this the last sample of a folded row may be. */
static uint64_t room_to_fold_ns(reel_source *source, int64_t time_ns) {
    int64_t bound_ns = time_ns < source->from_ns ? source->from_ns
                       : time_ns < source->to_ns ? source->to_ns
                                                 : INT64_MAX;
    uint64_t room = time_ns < bound_ns ? (uint64_t)bound_ns - (uint64_t)time_ns - 1 : 0;
    if (source->precision != REEL_TIMES_BY_STEP)
        return room;
    uint64_t in_step = reel_room_in_step_ns(&source->grid, time_ns);
    return in_step < room ? in_step : room;
}

/* Inlined once for when nothing looks at the times, which then need not be added up. */
__attribute__((always_inline)) static inline uint64_t
fold_steps(reel_source *source, reel_cursor *cursor, uint64_t most, bool is_timed) {
    size_t row = source->rows.count - 1;
    int64_t time_ns = source->rows.times[row];
    uint8_t status = source->rows.states[row];
    uint64_t room_us = is_timed ? room_to_fold_ns(source, time_ns) / 1000 : 0;
    const uint8_t *at = cursor->at;
    const uint8_t *end = cursor->end;
    uint64_t total_us = 0;
    uint64_t left = most;
    for (size_t singles = GROUP_STEPS; singles == GROUP_STEPS;) {
        uint64_t sum_us = 0;
        for (; left >= GROUP_STEPS && end - at >= GROUP_MOST_BYTES; left -= GROUP_STEPS) {
            size_t width = sum_group(at, status, &sum_us);
            if (!width || (is_timed && total_us + sum_us > room_us))
                break;
            at += GROUP_STEPS * width;
            total_us += is_timed ? sum_us : 0;
        }
        for (singles = 0; singles < GROUP_STEPS && left && end - at >= GROUP_MOST_BYTES;
             singles++, left--) {
            size_t width = sum_step(at, status, &sum_us);
            if (!width || (is_timed && total_us + sum_us > room_us))
                break;
            at += width;
            total_us += is_timed ? sum_us : 0;
        }
    }
    cursor->at = at;
    source->rows.times[row] = (int64_t)((uint64_t)time_ns + total_us * 1000);
    source->rows.values[0][row] += (int64_t)(most - left);
    return most - left;
}

static uint64_t list_steps(reel_rows *rows, reel_cursor *cursor, size_t most) {
    size_t first = rows->count;
    int64_t *times = rows->times + first;
    uint64_t time_ns = (uint64_t)times[-1];
    uint8_t status = rows->states[first - 1];
    const uint8_t *at = cursor->at;
    size_t count = 0;
    while (count < most && cursor->end - at >= GROUP_MOST_BYTES) {
        uint64_t step_us = 0;
        size_t width = most - count < GROUP_STEPS ? 0 : sum_group(at, status, &step_us);
        if (width == 2) {
            for (size_t i = 0; i < GROUP_STEPS; i++, at += 2)
                times[count++] = (int64_t)(time_ns += at[0] * UINT64_C(1000));
        } else if (width == 3) {
            for (size_t i = 0; i < GROUP_STEPS; i++, at += 3)
                times[count++] = (int64_t)(time_ns += (at[0] + (at[1] - UINT64_C(1)) * 128) * 1000);
        } else if ((width = sum_step(at, status, &step_us))) {
            times[count++] = (int64_t)(time_ns += step_us * 1000);
            at += width;
        } else {
            break;
        }
    }
    cursor->at = at;
    rows->count += count;
    memset(rows->states + first, status, count);
    uint32_t *stacks = rows->stacks + first;
    int64_t *counts = rows->values[0] + first;
    uint32_t stack = stacks[-1];
    for (size_t i = 0; i < count; i++) {
        stacks[i] = stack;
        counts[i] = 1;
    }
    return count;
}

uint64_t reel_tachyon_take_like_steps(const tachyon_records *records, reel_source *source,
                                      reel_cursor *cursor) {
    size_t room = REEL_BATCH_ROWS - source->rows.count;
    if (source->precision == REEL_TIMES_EXACT)
        return list_steps(&source->rows, cursor,
                          records->repeats < room ? (size_t)records->repeats : room);
    return source->needs & REEL_COLUMN_TIMES ? fold_steps(source, cursor, records->repeats, true)
                                             : fold_steps(source, cursor, records->repeats, false);
}
