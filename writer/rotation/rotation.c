/* Which piece each sample goes to, and when a piece is closed. Threads arrive out of order, so the
 * pieces of several periods are open at once. Times are counted from the recording's start. */
#include "writer/rotation/rotation.h"

#include "format/model/metadata.h"
#include "format/model/rows.h"
#include "format/system/clock.h"
#include "writer/rotation/names.h"
#include "writer/rotation/piece.h"

enum {
    MAX_OPEN_PIECES = 100,
    MOST_ROOMY_PIECES = 4,
    ROWS_BETWEEN_MEASURES = 32,
    REMEMBERED_PERIODS = 4096,
    LATE_SAMPLES_NS = 500000000 /* how long a live piece waits for more after its period */
};

typedef struct {
    reel_collector collector;
    reel_writer_options options;
    reel_metadata added; /* holds the caller's properties */
    reel_metadata whole; /* as it began */
    rotation_names names;
    REEL_ARRAY(rotation_capture) captures;
    REEL_ARRAY(rotation_piece *) pieces;        /* the open ones */
    int64_t closed_periods[REMEMBERED_PERIODS]; /* the starts of the last ones, as a ring */
    uint64_t closed_count;
    int64_t latest_ns;
    int64_t begun_at_ns, latest_at_ns, flushed_at_ns; /* by the machine's clock */
} rotation;

static bool is_live(const rotation *self) {
    return !(self->options.flags & REEL_WRITE_OFFLINE);
}

/* Two times of 2^62 can be too far apart for what is later added to the difference. */
static int64_t since(int64_t origin_ns, int64_t time_ns) {
    int64_t elapsed_ns = time_ns > origin_ns ? time_ns - origin_ns : 0;
    return elapsed_ns < REEL_MAX_MAGNITUDE / 2 ? elapsed_ns : REEL_MAX_MAGNITUDE / 2;
}

static int64_t arrival_ns(const rotation *self) {
    return reel_coarse_monotonic_ns() - self->begun_at_ns;
}

static reel_status place_capture(rotation *self, rotation_capture *capture, reel_error *error) {
    reel_info *info = capture->info;
    const reel_info *whole = &self->whole.info;
    bool is_running = is_live(self) && !(info->known & REEL_KNOWN_DURATION);
    capture->latest_ns = INT64_MIN;
    if (info->columns & REEL_COLUMN_TIMES) {
        capture->placing = PLACED_BY_TIMES;
        capture->start_ns = since(whole->start_ns, info->start_ns + info->shift_ns);
    } else if (is_running && (self->options.rotate_ns || info->unix_start_ns)) {
        capture->placing = PLACED_BY_ARRIVAL;
        capture->start_ns = self->captures.count > 1 ? arrival_ns(self) : 0;
        if (!info->unix_start_ns)
            info->unix_start_ns = reel_wall_clock_ns() - arrival_ns(self) + capture->start_ns;
    } else {
        capture->placing = PLACED_WHOLE;
        bool is_dated = info->unix_start_ns && whole->unix_start_ns;
        if (self->options.rotate_ns && !is_dated && !is_live(self))
            return reel_fail(error, REEL_ERROR_UNSUPPORTED,
                             "%s has neither sample times nor a start, so it cannot be rotated by "
                             "time; give it a --start, or rotate by size",
                             *info->name ? info->name : "the profile");
        capture->start_ns = is_dated        ? since(whole->unix_start_ns, info->unix_start_ns)
                            : is_live(self) ? arrival_ns(self)
                                            : 0;
    }
    return REEL_OK;
}

/* Takes what has been learnt of a capture since it was placed. */
static reel_status update_capture(rotation_capture *capture, const reel_info *news,
                                  reel_error *error) {
    reel_info *info = reel_capture_copy(news);
    if (!info)
        return reel_fail_memory(error);
    if (capture->info && capture->placing == PLACED_BY_ARRIVAL && !info->unix_start_ns)
        info->unix_start_ns = capture->info->unix_start_ns;
    /* A start that moved would move the periods, of which some are closed. */
    if (capture->info && capture->placing == PLACED_BY_TIMES) {
        info->unix_start_ns += info->unix_start_ns ? capture->info->start_ns - info->start_ns : 0;
        info->start_ns = capture->info->start_ns;
    }
    free(capture->info);
    capture->info = info;
    return REEL_OK;
}

static reel_status close_piece(rotation *self, size_t index, bool goes_on, reel_error *error) {
    rotation_piece *piece = self->pieces.items[index];
    self->pieces.items[index] = self->pieces.items[--self->pieces.count];
    reel_status status = reel_piece_finish(piece, self->captures.items, goes_on, error);
    if (!piece->is_late)
        self->closed_periods[self->closed_count++ % REMEMBERED_PERIODS] = piece->period.from_ns;
    reel_piece_free(piece);
    return status;
}

static size_t earliest_piece(const rotation *self) {
    size_t earliest = 0;
    for (size_t i = 1; i < self->pieces.count; i++)
        if (self->pieces.items[i]->period.from_ns < self->pieces.items[earliest]->period.from_ns)
            earliest = i;
    return earliest;
}

/* The date for the name of a piece whose first sample is at `time_ns`. */
static int64_t date_of(const rotation *self, const rotation_capture *capture, reel_span period,
                       int64_t time_ns) {
    if (!capture->info->unix_start_ns)
        return reel_wall_clock_ns();
    int64_t start_ns = self->options.rotate_bytes ? time_ns : period.from_ns;
    return capture->info->unix_start_ns + (start_ns - capture->start_ns);
}

/* Appends a piece to the open ones. */
static reel_status open_piece(rotation *self, const rotation_capture *capture, int64_t time_ns,
                              reel_error *error) {
    int64_t length_ns = self->options.rotate_ns;
    reel_span period = {0, REEL_MAX_MAGNITUDE};
    if (length_ns)
        period =
            (reel_span){time_ns - time_ns % length_ns, time_ns - time_ns % length_ns + length_ns};
    if (self->pieces.count == MAX_OPEN_PIECES)
        REEL_TRY(close_piece(self, earliest_piece(self), false, error));
    if (!REEL_RESERVE(self->pieces, self->pieces.count + 1))
        return reel_fail_memory(error);
    reel_sink *sink = reel_rotation_open_file(&self->names, date_of(self, capture, period, time_ns),
                                              &self->options, error);
    rotation_piece *piece =
        sink ? reel_piece_open(sink, &self->options, self->added.info.properties, period,
                               self->pieces.count >= MOST_ROOMY_PIECES, error)
             : NULL;
    if (!piece)
        return error->code;
    for (size_t i = 0; i < self->closed_count && i < REMEMBERED_PERIODS; i++)
        piece->is_late |= self->closed_periods[i] == period.from_ns;
    self->pieces.items[self->pieces.count++] = piece;
    return REEL_OK;
}

static bool contains(reel_span period, int64_t time_ns) {
    return time_ns >= period.from_ns && time_ns < period.to_ns;
}

/* A capture that is placed whole would tell its duration in every piece that had some of it. */
static bool must_stay_together(const rotation_capture *capture) {
    return capture->placing == PLACED_WHOLE && capture->info->known & REEL_KNOWN_DURATION &&
           capture->latest_ns != INT64_MIN;
}

static reel_status find_piece(rotation *self, const rotation_capture *capture, int64_t time_ns,
                              rotation_piece **piece, reel_error *error) {
    for (size_t i = self->pieces.count; i-- > 0;) {
        *piece = self->pieces.items[i];
        if (!contains((*piece)->period, time_ns))
            continue;
        if (!reel_piece_is_full(*piece) || must_stay_together(capture))
            return REEL_OK;
        REEL_TRY(close_piece(self, i, false, error));
        break;
    }
    REEL_TRY(open_piece(self, capture, time_ns, error));
    *piece = self->pieces.items[self->pieces.count - 1];
    return REEL_OK;
}

static int64_t time_of(const rotation *self, const rotation_capture *capture,
                       const reel_batch *batch, size_t row) {
    return capture->placing == PLACED_BY_TIMES ? since(self->whole.info.start_ns, batch->times[row])
           : capture->placing == PLACED_BY_ARRIVAL ? arrival_ns(self)
                                                   : capture->start_ns;
}

/* Adds the rows from `*row` on that belong in one piece, and moves `*row` past them. */
static reel_status add_run(rotation *self, rotation_capture *capture, const reel_tables *tables,
                           const reel_batch *batch, size_t *row, reel_error *error) {
    int64_t time_ns = time_of(self, capture, batch, *row);
    reel_span times = {time_ns, time_ns};
    rotation_piece *piece = NULL;
    REEL_TRY(find_piece(self, capture, time_ns, &piece, error));
    size_t room = self->options.rotate_bytes ? ROWS_BETWEEN_MEASURES : SIZE_MAX;
    size_t count = 1;
    for (; count < room && *row + count < batch->count; count++) {
        time_ns = time_of(self, capture, batch, *row + count);
        if (!contains(piece->period, time_ns))
            break;
        times.from_ns = time_ns < times.from_ns ? time_ns : times.from_ns;
        times.to_ns = time_ns > times.to_ns ? time_ns : times.to_ns;
    }
    const int64_t *values[REEL_MAX_METRICS] = {batch->counts + *row};
    for (uint32_t metric = 0; metric < capture->info->metric_count; metric++)
        values[metric] = batch->capture_values[metric] + *row;
    reel_batch run = {.count = count,
                      .stacks = batch->stacks + *row,
                      .counts = values[0],
                      .values = values,
                      .threads = batch->threads + *row,
                      .states = batch->states + *row,
                      .times = batch->times + *row,
                      .labels = batch->labels + *row,
                      .capture = batch->capture,
                      .capture_values = values};
    REEL_TRY(reel_piece_add(piece, capture, tables, &run, times, error));
    *row += count;
    capture->latest_ns = times.to_ns > capture->latest_ns ? times.to_ns : capture->latest_ns;
    if (times.to_ns > self->latest_ns) {
        self->latest_ns = times.to_ns;
        self->latest_at_ns = piece->fed_at_ns;
    }
    return reel_piece_may_be_full(piece) ? reel_piece_flush(piece, error) : REEL_OK;
}

bool reel_rotation_flush_is_due(const reel_collector *collector) {
    const rotation *self = collector->self;
    return is_live(self) && reel_coarse_monotonic_ns() - self->flushed_at_ns >= ARCHIVE_FLUSH_NS;
}

reel_status reel_rotation_flush(const reel_collector *collector, reel_error *error) {
    rotation *self = collector->self;
    int64_t now_ns = self->flushed_at_ns = reel_coarse_monotonic_ns();
    /* While the recording is silent, its time goes on as the machine's does. */
    int64_t time_ns = self->latest_ns + (now_ns - self->latest_at_ns);
    for (size_t i = self->pieces.count; i-- > 0;) {
        rotation_piece *piece = self->pieces.items[i];
        REEL_TRY(reel_piece_flush(piece, error));
        bool is_over = time_ns >= piece->period.to_ns;
        if (is_live(self) && now_ns - piece->fed_at_ns >= LATE_SAMPLES_NS &&
            (is_over || reel_piece_is_full(piece)))
            REEL_TRY(close_piece(self, i, is_over, error));
    }
    return REEL_OK;
}

static reel_status rotation_begin(void *context, const reel_info *info, reel_error *error) {
    rotation *self = context;
    reel_info whole = *info;
    whole.capture_count = 0;
    self->begun_at_ns = self->flushed_at_ns = reel_coarse_monotonic_ns();
    return reel_metadata_copy(&self->whole, &whole, error);
}

static reel_status rotation_samples(void *context, const reel_tables *tables,
                                    const reel_batch *batch, reel_error *error) {
    rotation *self = context;
    if (batch->count) {
        if (!REEL_EXTEND(self->captures, (size_t)batch->capture + 1))
            return reel_fail_memory(error);
        rotation_capture *capture = &self->captures.items[batch->capture];
        if (!capture->info) {
            const reel_info *info = batch->capture_info ? batch->capture_info : &self->whole.info;
            REEL_TRY(update_capture(capture, info, error));
            REEL_TRY(place_capture(self, capture, error));
        }
        for (size_t row = 0; row < batch->count;)
            REEL_TRY(add_run(self, capture, tables, batch, &row, error));
    }
    return reel_rotation_flush_is_due(&self->collector)
               ? reel_rotation_flush(&self->collector, error)
               : REEL_OK;
}

static reel_status rotation_retire(void *context, const reel_tables *tables, reel_error *error) {
    rotation *self = context;
    for (size_t i = 0; i < self->pieces.count; i++) {
        const reel_collector *encoder = self->pieces.items[i]->encoder;
        REEL_TRY(encoder->retire(encoder->self, tables, error));
    }
    return REEL_OK;
}

static reel_status rotation_finish(void *context, const reel_info *info, reel_error *error) {
    rotation *self = context;
    size_t known = info->capture_count ? info->capture_count : 1;
    size_t empty = 0;
    for (size_t i = 0; i < known; i++) {
        if (i < self->captures.count && self->captures.items[i].info)
            REEL_TRY(update_capture(&self->captures.items[i],
                                    info->capture_count ? info->captures[i] : info, error));
        else
            empty++;
    }
    if (!self->captures.count)
        reel_warn(self->options.warn, self->options.user,
                  "there were no samples to rotate, so no file was made");
    else if (empty)
        reel_warn(self->options.warn, self->options.user,
                  "left out %zu capture%s with no samples to rotate", empty, empty == 1 ? "" : "s");
    for (size_t i = 0; i < self->pieces.count; i++)
        self->pieces.items[i]->is_final = true;
    while (self->pieces.count)
        REEL_TRY(close_piece(self, earliest_piece(self), false, error));
    return REEL_OK;
}

static void rotation_destroy(void *context) {
    rotation *self = context;
    for (size_t i = 0; i < self->pieces.count; i++)
        reel_piece_free(self->pieces.items[i]);
    for (size_t i = 0; i < self->captures.count; i++)
        free(self->captures.items[i].info);
    free((void *)self->pieces.items);
    free(self->captures.items);
    reel_metadata_free(&self->added);
    reel_metadata_free(&self->whole);
    free(self);
}

static reel_status prepare(rotation *self, const char *pattern, const reel_pair *properties,
                           reel_error *error) {
    REEL_TRY(reel_archive_check_options(&self->options, error));
    if (self->options.rotate_ns < 0 || self->options.rotate_ns > REEL_MAX_MAGNITUDE / 2)
        return reel_fail(error, REEL_ERROR_ARGUMENT, "the period of rotation is out of range");
    REEL_TRY(reel_rotation_names_start(&self->names, pattern, error));
    reel_info added = {.size = sizeof added, .properties = properties};
    return reel_metadata_copy(&self->added, &added, error);
}

const reel_collector *reel_archive_rotation(const char *pattern, const reel_writer_options *options,
                                            const reel_pair *properties, reel_error *error) {
    rotation *self = calloc(1, sizeof *self);
    if (!self) {
        (void)reel_fail_memory(error);
        return NULL;
    }
    self->collector = (reel_collector){.size = sizeof(reel_collector),
                                       .self = self,
                                       .needs = REEL_ALL_COLUMNS,
                                       .begin = rotation_begin,
                                       .samples = rotation_samples,
                                       .retire = rotation_retire,
                                       .finish = rotation_finish,
                                       .destroy = rotation_destroy};
    self->options = *options;
    self->latest_ns = -1;
    if (prepare(self, pattern, properties, error) == REEL_OK)
        return &self->collector;
    rotation_destroy(self);
    return NULL;
}
