#include "convert/outputs/info/labels.h"

#include "format/base/text.h"
#include "format/io/buffer.h"
#include "format/model/remap.h"

bool reel_count_labels(reel_label_counts *counts, const reel_tables *tables,
                       const reel_batch *batch) {
    if (!REEL_EXTEND(counts->set_samples, tables->labels.count))
        return false;
    for (size_t row = 0; row < batch->count; row++)
        counts->set_samples.items[batch->labels[row]] += batch->counts[row];
    return true;
}

static bool count_value(reel_label_counts *counts, uint32_t key, reel_string text,
                        int64_t samples) {
    if (!REEL_EXTEND(counts->keys, (size_t)key + 1))
        return false;
    reel_label_key *facts = &counts->keys.items[key];
    reel_label_value value = {key, reel_hash_bytes(text.data, text.length, 0)};
    uint32_t hash = 0;
    const reel_slot *slot =
        reel_set_probe(counts->values.items, &counts->values.index, &value, sizeof value, &hash);
    if (!slot)
        return false;
    if (slot->id_plus_one) {
        counts->tallies.items[slot->id_plus_one - 1].samples += samples;
        return true;
    }
    if (facts->value_count == REEL_MOST_LABEL_VALUES) {
        facts->has_uncounted_values = true;
        return true;
    }
    facts->value_count++;
    uint32_t id = 0;
    reel_label_tally tally = {key, reel_add_string(&counts->tables, text), samples};
    return REEL_INTERN(counts->values, &value, &id) && REEL_PUSH(counts->tallies, tally);
}

/* A set is a label and a smaller set, so each hands its samples on to that. */
static bool count_sets(reel_label_counts *counts, reel_remap *remap) {
    const reel_tables *tables = remap->from;
    int64_t *samples = counts->set_samples.items;
    for (size_t set = counts->set_samples.count - 1; set > 0; set--) {
        const reel_label *label = &tables->labels.items[set];
        if (!samples[set])
            continue;
        samples[label->rest] += samples[set];
        char digits[32];
        reel_buffer number = {.data = digits, .capacity = sizeof digits};
        reel_put_integer(&number, label->number);
        reel_string text =
            label->text ? tables->strings.items[label->text] : reel_buffer_text(&number);
        if (text.length > REEL_LABEL_VALUE_BYTES)
            text.length = REEL_LABEL_VALUE_BYTES;
        if (!count_value(counts, reel_remap_string(remap, label->key), text, samples[set]))
            return false;
    }
    return true;
}

bool reel_retire_labels(reel_label_counts *counts, const reel_tables *tables) {
    reel_remap remap = {.to = &counts->tables};
    bool fine = counts->set_samples.count <= 1 ||
                (reel_remap_attach(&remap, tables, NULL) == REEL_OK && count_sets(counts, &remap));
    counts->set_samples.count = 0;
    reel_remap_free(&remap);
    return fine;
}

static int by_key_and_samples(const void *context, uint32_t a, uint32_t b) {
    const reel_label_counts *counts = context;
    const reel_string *strings = counts->tables.strings.items;
    const reel_label_tally *first = &counts->tallies.items[a];
    const reel_label_tally *second = &counts->tallies.items[b];
    if (first->key != second->key)
        return reel_compare(strings[first->key], strings[second->key]);
    int order = REEL_ORDER(second->samples, first->samples);
    return order ? order : reel_compare(strings[first->text], strings[second->text]);
}

bool reel_sort_labels(reel_label_counts *counts) {
    for (uint32_t id = 0; id < counts->tallies.count; id++)
        if (!REEL_PUSH(counts->order, id))
            return false;
    return reel_sort_ids(counts->order.items, counts->order.count, by_key_and_samples, counts);
}

size_t reel_label_counts_bytes(const reel_label_counts *counts) {
    return reel_tables_bytes(&counts->tables) + REEL_SET_BYTES(counts->values) +
           counts->tallies.count * sizeof(reel_label_tally) +
           counts->keys.count * sizeof(reel_label_key);
}

void reel_label_counts_free(reel_label_counts *counts) {
    reel_tables_free(&counts->tables);
    free(counts->keys.items);
    REEL_SET_FREE(counts->values);
    free(counts->tallies.items);
    free(counts->set_samples.items);
    free(counts->order.items);
}
