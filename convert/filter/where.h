/* The conditions of --where and --label. Every key must pass: it has one of the values that are
 * asked for, if any are, and none of those that are refused. */
#ifndef REEL_WHERE_H
#define REEL_WHERE_H

#include "convert/filter/rules.h"
#include "format/model/tables.h"

/* The key bits that pass or fail for a whole capture. Its samples' labels decide the rest. */
typedef struct {
    uint64_t passed, failed;
} reel_key_verdicts;

/* For properties alone, which may be only some of a capture's. */
reel_key_verdicts reel_judge_properties(reel_filter_rules *rules, const reel_pair *properties);
/* The key "capture" stands for its name. Without labels, it decides every --where. */
reel_key_verdicts reel_judge_capture(reel_filter_rules *rules, const reel_info *capture);
/* The key bits that pass for a label set. */
uint64_t reel_judge_labels(reel_filter_rules *rules, const reel_tables *tables, uint32_t set);

#endif
