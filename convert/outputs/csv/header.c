#include "convert/outputs/csv/header.h"

#include "convert/text/escape.h"
#include "format/base/text.h"
#include "format/model/metadata.h"
#include "format/model/tables.h"

static const char *const before_metrics[] = {"time_ns",     "input",     "pid",     "tid",
                                             "interpreter", "thread",    "gil",     "cpu",
                                             "gil_wait",    "exception", "samples", NULL};
static const char *const after_metrics[] = {"labels",  "function", "file",       "line", "stack",
                                            "capture", "time_utc", "properties", NULL};

typedef struct {
    reel_tables taken; /* its strings are the names so far, as a database sees them */
    reel_buffer name, folded;
} namer;

/* Takes the name at hand, and says whether it was free. */
static bool take_name(namer *names) {
    reel_buffer *folded = &names->folded;
    folded->length = 0;
    reel_put_printable(folded, reel_buffer_text(&names->name));
    for (size_t at = 0; at < folded->length; at++)
        if (folded->data[at] >= 'A' && folded->data[at] <= 'Z')
            folded->data[at] = (char)(folded->data[at] - 'A' + 'a');
    size_t known = names->taken.strings.count;
    return reel_add_string(&names->taken, reel_buffer_text(folded)) >= known;
}

static bool has_failed(const namer *names) {
    return names->name.failed || names->folded.failed || names->taken.failure;
}

/* A name that is taken gets the unit after it, and then a number. */
static void put_metric(namer *names, reel_buffer *out, const reel_metric *metric) {
    names->name.length = 0;
    reel_put_text(&names->name, reel_metric_is_samples(metric) ? "exact_samples" : metric->name);
    if (!take_name(names)) {
        reel_put_format(&names->name, "_%s", metric->unit);
        size_t length = names->name.length;
        for (unsigned number = 2; !take_name(names) && !has_failed(names); number++) {
            names->name.length = length;
            reel_put_format(&names->name, "_%u", number);
        }
    }
    reel_put_char(out, ',');
    reel_put_csv(out, reel_buffer_text(&names->name));
}

static void put_names(namer *names, reel_buffer *out, const reel_info *info) {
    for (const char *const *name = before_metrics; *name; name++) {
        (void)reel_add_string(&names->taken, reel_text(*name));
        reel_put_format(out, "%s%s", name == before_metrics ? "" : ",", *name);
    }
    for (const char *const *name = after_metrics; *name; name++)
        (void)reel_add_string(&names->taken, reel_text(*name));
    for (uint32_t i = 1; i < info->metric_count; i++)
        if (!reel_is_last_column(&info->metrics[i]))
            put_metric(names, out, &info->metrics[i]);
    for (const char *const *name = after_metrics; *name; name++)
        reel_put_format(out, ",%s", *name);
    for (uint32_t i = 1; i < info->metric_count; i++)
        if (reel_is_last_column(&info->metrics[i]))
            put_metric(names, out, &info->metrics[i]);
    reel_put_char(out, '\n');
}

reel_status reel_put_csv_header(reel_buffer *out, const reel_info *info, reel_error *error) {
    namer names = {0};
    reel_status status = reel_tables_reset(&names.taken, error);
    if (status == REEL_OK) {
        put_names(&names, out, info);
        status = reel_tables_check(&names.taken, error);
    }
    if (status == REEL_OK && has_failed(&names))
        status = reel_fail_memory(error);
    reel_tables_free(&names.taken);
    free(names.name.data);
    free(names.folded.data);
    return status;
}
