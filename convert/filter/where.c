#include "convert/filter/where.h"

#include <inttypes.h>
#include <stdio.h>

#include "format/base/text.h"

/* What the values seen so far have made of each key bit. */
typedef struct {
    uint64_t present, wanted, refused;
} findings;

static void test_value(reel_filter_rules *rules, bool is_label, reel_string key, reel_string value,
                       findings *found) {
    for (reel_rule *rule = rules->items; rule < rules->items + rules->count; rule++) {
        const reel_condition *condition = &rule->condition;
        if (!(rule->kind == REEL_RULE_WHERE || (is_label && rule->kind == REEL_RULE_LABEL)) ||
            reel_compare(condition->key, key) != 0)
            continue;
        found->present |= condition->key_bit;
        if (rule->has_pattern ? !reel_pattern_matches(&rule->pattern, value)
                              : !reel_equals(value, condition->value))
            continue;
        rule->matched = true;
        *(condition->test == REEL_TEST_UNEQUAL ? &found->refused : &found->wanted) |=
            condition->key_bit;
    }
}

static uint64_t passing_keys(const reel_filter_rules *rules, const findings *found) {
    uint64_t demanding = 0;
    for (size_t i = 0; i < rules->count; i++)
        if (rules->items[i].condition.test != REEL_TEST_UNEQUAL)
            demanding |= rules->items[i].condition.key_bit;
    return rules->key_bits & (found->wanted | ~demanding) & ~found->refused;
}

static findings test_properties(reel_filter_rules *rules, const reel_pair *pair) {
    findings found = {0};
    for (; rules->key_bits && pair->key; pair++)
        test_value(rules, false, reel_text(pair->key), reel_text(pair->value), &found);
    rules->property_bits |= found.present;
    return found;
}

static reel_key_verdicts decide(const reel_filter_rules *rules, const findings *found,
                                uint64_t keys) {
    uint64_t passing = passing_keys(rules, found);
    return (reel_key_verdicts){keys & passing, keys & ~passing};
}

reel_key_verdicts reel_judge_properties(reel_filter_rules *rules, const reel_pair *properties) {
    findings found = test_properties(rules, properties);
    return decide(rules, &found, found.present);
}

reel_key_verdicts reel_judge_capture(reel_filter_rules *rules, const reel_info *capture) {
    findings found = test_properties(rules, capture->properties);
    if (rules->key_bits && !reel_pair_value(capture->properties, "capture"))
        test_value(rules, false, reel_text("capture"), reel_text(capture->name), &found);
    uint64_t decided = found.present;
    for (size_t i = 0; !(capture->columns & REEL_COLUMN_LABELS) && i < rules->count; i++)
        decided |= rules->items[i].kind == REEL_RULE_WHERE ? rules->items[i].condition.key_bit : 0;
    return decide(rules, &found, decided);
}

uint64_t reel_judge_labels(reel_filter_rules *rules, const reel_tables *tables, uint32_t set) {
    findings found = {0};
    for (size_t seen = 0; set && seen < REEL_MAX_LABELS; seen++) {
        const reel_label *label = &tables->labels.items[set];
        char number[24];
        (void)snprintf(number, sizeof number, "%" PRId64, label->number);
        test_value(rules, true, tables->strings.items[label->key],
                   label->text ? tables->strings.items[label->text] : reel_text(number), &found);
        set = label->rest;
    }
    return passing_keys(rules, &found);
}
