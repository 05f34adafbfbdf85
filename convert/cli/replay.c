/* The replay command: the flags, defaults and messages of CPython's own. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "run.h"
#include "system/terminal.h"

typedef struct {
    const char *flag, *format;
    const char *stem, *extension; /* of the default output */
    const char *what;             /* it says that it wrote */
} replay_format;

static const replay_format formats[] = {
    {"pstats", "cpython-pstats", NULL, NULL, NULL},
    {"collapsed", "collapsed", "collapsed", ".txt", "Collapsed stack output written to"},
    {"flamegraph", "flamegraph", "flamegraph", ".html", "Flamegraph saved to:"},
    {"diff-flamegraph", "flamegraph", "diff_flamegraph", ".html", "Flamegraph saved to:"},
    {"gecko", "gecko", "gecko", ".json", "Gecko profile written to"},
    {"heatmap", "heatmap", "heatmap", "", "Heatmap output written to"},
    {"jsonl", "jsonl", "jsonl", ".jsonl", "JSONL profile written to"}};

static const char *const table_flags[] = {"sort", "limit", "no-summary"};

typedef struct {
    const char *path;
    int64_t samples;
} heading;

static reel_status count_samples(void *self, const reel_tables *tables, const reel_batch *batch,
                                 reel_error *error) {
    (void)tables, (void)error;
    int64_t samples = 0;
    for (size_t row = 0; row < batch->count; row++)
        samples += batch->counts[row];
    ((heading *)self)->samples += samples;
    return REEL_OK;
}

/* CPython's header is followed by the records, compressed or not. A look at them spares parsing the
 * file once more. A pipe gets no such line, as CPython reads none. */
static void print_compression(const char *path) {
    enum {
        HEADER_BYTES = 64
    };
    struct stat facts;
    char start[HEADER_BYTES + 4];
    bool is_file = strcmp(path, "-") != 0 && stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
    FILE *file = is_file ? fopen(path, "rb") : NULL;
    if (!file)
        return;
    if (fread(start, sizeof start, 1, file) == 1 &&
        (memcmp(start, "HCAT", 4) == 0 || memcmp(start, "TACH", 4) == 0))
        print_line("  Compression: %s",
                   memcmp(start + HEADER_BYTES, "\x28\xb5\x2f\xfd", 4) == 0 ? "zstd" : "none");
    (void)fclose(file);
}

static reel_status print_heading(void *self, const reel_info *info, reel_error *error) {
    const heading *counted = self;
    (void)error;
    print_line("Replaying %" PRId64 " samples from %s", counted->samples, counted->path);
    if (info->interval_ns)
        print_line("  Sample interval: %" PRId64 " us", info->interval_ns / 1000);
    print_compression(counted->path);
    return REEL_OK;
}

static int choose_format(const cli_arguments *arguments, const replay_format **chosen) {
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (!flag_value(arguments, GROUP_OWN, formats[i].flag))
            continue;
        if (*chosen)
            return usage_error(arguments->command, "--%s is not allowed with --%s", formats[i].flag,
                               (*chosen)->flag);
        *chosen = &formats[i];
    }
    *chosen = *chosen ? *chosen : formats;
    return EXIT_DONE;
}

int run_replay(cli_arguments *arguments) {
    const replay_format *format = NULL;
    if (arguments->operand_count != 1)
        return usage_error(arguments->command, "replay takes one input");
    if (choose_format(arguments, &format) != EXIT_DONE || !format)
        return EXIT_USAGE;
    reel_output outputs[2] = {{flag_value(arguments, GROUP_OWN, "output"), format->format}};
    bool is_table = !outputs->path && !format->stem;
    char default_path[64];
    if (!outputs->path && format->stem) {
        (void)snprintf(default_path, sizeof default_path, "%s_%ld%s", format->stem, (long)getpid(),
                       format->extension);
        outputs->path = default_path;
    }
    if (is_table) {
        outputs[0] = (reel_output){"-", "cpython-table"};
        add_color_setting(arguments);
    }
    for (size_t i = 0; is_table && i < sizeof table_flags / sizeof *table_flags; i++) {
        const char *value = flag_value(arguments, GROUP_OWN, table_flags[i]);
        if (value)
            add_pair(&arguments->groups[GROUP_SETTING], table_flags[i], value);
    }
    const char *baseline = flag_value(arguments, GROUP_OWN, "diff-flamegraph");
    const char *baselines[] = {baseline, NULL};
    bool is_quiet = !is_table && strcmp(outputs->path, "-") == 0;
    reel_collector announcer = {.size = sizeof announcer,
                                .self = &(heading){arguments->operands[0], 0},
                                .needs = REEL_COLUMN_STACKS,
                                .samples = count_samples,
                                .finish = print_heading};
    reel_job job = {.outputs = outputs,
                    .baseline = baseline ? baselines : NULL,
                    .collectors =
                        (const reel_collector *[]){is_quiet || baseline ? NULL : &announcer, NULL}};
    reel_outcome outcome = {0};
    int status = run_job(arguments, &job, &outcome);
    if (status == EXIT_FAILED || status == EXIT_USAGE || is_quiet)
        return status;
    if (format->what)
        print_line("%s %s", format->what, outputs->path);
    print_line("Replayed %" PRIu64 " samples", outcome.samples);
    return status;
}
