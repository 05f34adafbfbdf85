/* A reel_info together with the memory that it points to. */
#ifndef REEL_METADATA_H
#define REEL_METADATA_H

#include "format/base/array.h"
#include "format/base/error.h"
#include "format/base/limits.h"
#include "format/model/captures.h"

/* It points into itself, so it must not be moved. Set plain fields of `info` directly. */
typedef struct {
    reel_info info;
    reel_metric metrics[REEL_MAX_METRICS];
    REEL_ARRAY(reel_pair) properties;
    REEL_ARRAY(reel_module) modules;
    REEL_ARRAY(reel_span) spans;
    REEL_ARRAY(reel_block) blocks;
    reel_captures captures;
    struct reel_kept_text *texts; /* a list of blocks, the newest first */
    size_t text_count;
    reel_status failure; /* remembered for reel_metadata_check */
} reel_metadata;

/* Starts with the sample count as the only metric, and everything else unknown. */
void reel_metadata_init(reel_metadata *metadata);
/* Leaves it as reel_metadata_init does. A zeroed one may be freed too. */
void reel_metadata_free(reel_metadata *metadata);
/* The same, but it keeps some memory for what comes next. */
void reel_metadata_clear(reel_metadata *metadata);
/* Replaces the contents with a deep copy of `info`, in which NULL pointers mean the defaults. */
reel_status reel_metadata_copy(reel_metadata *metadata, const reel_info *info, reel_error *error);

/* A copy of `text`, up to any NUL, that lasts as long as the metadata. */
const char *reel_metadata_keep(reel_metadata *metadata, reel_string text);
/* Returns the new metric's index. */
uint32_t reel_metadata_add_metric(reel_metadata *metadata, const reel_metric *metric);
/* Adds a property, or replaces the one with that key. */
void reel_metadata_set(reel_metadata *metadata, reel_string key, reel_string value);
void reel_metadata_add_module(reel_metadata *metadata, const reel_module *module);
void reel_metadata_add_span(reel_metadata *metadata, reel_span span);
/* One that lies outside the limits on times or on their number is left out. */
void reel_metadata_add_block(reel_metadata *metadata, reel_block block);
void reel_metadata_set_originals(reel_metadata *metadata, reel_string originals);
reel_status reel_metadata_check(const reel_metadata *metadata, reel_error *error);

#define REEL_METRIC_KINDS ((uint32_t)(REEL_METRIC_SNAPSHOT | REEL_METRIC_COUNTER))
/* "amount", "snapshot" or "counter". */
const char *reel_kind_name(const reel_metric *metric);

/* The units that a stored 1 stands for: 10^-decimals. */
double reel_metric_step(const reel_metric *metric);

/* The metric to tell seconds by: the derived time where it weighs the chosen one, or else that. */
uint32_t reel_seconds_metric(const reel_info *info);

/* Whether a metric counts samples, be it the count itself or one with fractions. */
bool reel_metric_is_samples(const reel_metric *metric);

#endif
