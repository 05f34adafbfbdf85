/* Frames, functions and strings keep their ids; stack id s is
 * row s - 1, and each file or module is one source and one resource. */
#include "convert/outputs/gecko/tables.h"

#include "convert/outputs/gecko/schema.h"
#include "convert/text/escape.h"
#include "convert/text/json.h"

typedef struct {
    reel_timeline *timeline;
    const reel_tables *tables;
    reel_ids places;         /* string ids */
    uint32_t *place_numbers; /* by string id, plus one */
} shared;

enum {
    NONE = INT32_MIN /* written as null */
};

typedef int64_t (*cell_fn)(const shared *all, uint32_t row);

/* Either `cell` gives each row, or every row is `constant`. */
typedef struct {
    const char *name;
    cell_fn cell;
    const char *constant;
    bool is_boolean;
} column;

static int64_t stack_frame(const shared *all, uint32_t row) {
    return reel_node_at(all->tables, row + 1)->frame;
}

static int64_t stack_prefix(const shared *all, uint32_t row) {
    uint32_t parent = reel_node_at(all->tables, row + 1)->parent;
    return parent ? (int64_t)parent - 1 : NONE;
}

static int64_t frame_function(const shared *all, uint32_t row) {
    return all->tables->frames.items[row].function;
}

static int64_t frame_line(const shared *all, uint32_t row) {
    return all->tables->frames.items[row].line > 0 ? all->tables->frames.items[row].line : NONE;
}

static int64_t frame_category(const shared *all, uint32_t row) {
    static const uint8_t by_kind[] = {GECKO_OTHER,  GECKO_PYTHON, GECKO_NATIVE,
                                      GECKO_KERNEL, GECKO_JIT,    GECKO_NATIVE};
    uint8_t kind = all->tables->frames.items[row].kind;
    if (kind == REEL_KIND_SYNTHETIC && reel_is_gc_frame(all->tables, row))
        return GECKO_GC;
    return kind < sizeof by_kind ? by_kind[kind] : GECKO_OTHER;
}

static int64_t function_name(const shared *all, uint32_t row) {
    return all->tables->functions.items[row].name;
}

static int64_t function_is_script(const shared *all, uint32_t row) {
    uint8_t kind_plus_one = row ? all->timeline->reducer.facts.items[row].kind_plus_one : 0;
    return kind_plus_one == REEL_KIND_INTERPRETED + 1 || kind_plus_one == REEL_KIND_JIT + 1;
}

static int64_t function_resource(const shared *all, uint32_t row) {
    const reel_function *function = &all->tables->functions.items[row];
    return (int64_t)all->place_numbers[reel_place_id(function)] - 1;
}

static int64_t function_source(const shared *all, uint32_t row) {
    return all->tables->functions.items[row].file ? function_resource(all, row) : NONE;
}

static int64_t function_line(const shared *all, uint32_t row) {
    int32_t line = row ? all->timeline->reducer.facts.items[row].first_line : 0;
    return line ? line : NONE;
}

static int64_t place_name(const shared *all, uint32_t row) {
    return all->places.items[row];
}

static void put_table(reel_buffer *out, const shared *all, const char *name, size_t length,
                      const column *columns) {
    reel_json_key(out, name);
    reel_put_format(out, "{\"length\":%zu", length);
    for (; columns->name; columns++) {
        reel_json_key(out, columns->name);
        reel_put_char(out, '[');
        for (uint32_t row = 0; row < length; row++) {
            int64_t value = columns->cell ? columns->cell(all, row) : NONE;
            if (row)
                reel_put_char(out, ',');
            if (columns->is_boolean)
                reel_put_text(out, value ? "true" : "false");
            else if (value != NONE)
                reel_put_integer(out, value);
            else
                reel_put_text(out, columns->constant ? columns->constant : "null");
        }
        reel_put_char(out, ']');
    }
    reel_put_char(out, '}');
}

static bool number_places(shared *all) {
    all->place_numbers = reel_calloc(all->tables->strings.count, sizeof(uint32_t));
    for (size_t id = 0; all->place_numbers && id < all->tables->functions.count; id++) {
        uint32_t place = reel_place_id(&all->tables->functions.items[id]);
        if (!place || all->place_numbers[place])
            continue;
        if (!REEL_PUSH(all->places, place))
            return false;
        all->place_numbers[place] = (uint32_t)all->places.count;
    }
    return all->place_numbers;
}

static void put_shared(reel_buffer *out, const shared *all) {
    static const column stacks[] = {
        {.name = "frame", .cell = stack_frame}, {.name = "prefix", .cell = stack_prefix}, {0}};
    static const column frames[] = {{.name = "func", .cell = frame_function},
                                    {.name = "line", .cell = frame_line},
                                    {.name = "category", .cell = frame_category},
                                    {.name = "subcategory", .constant = "0"},
                                    {.name = "address", .constant = "-1"},
                                    {.name = "inlineDepth", .constant = "0"},
                                    {.name = "innerWindowID", .constant = "0"},
                                    {.name = "nativeSymbol"},
                                    {.name = "column"},
                                    {0}};
    static const column functions[] = {
        {.name = "name", .cell = function_name},
        {.name = "isJS", .cell = function_is_script, .is_boolean = true},
        {.name = "relevantForJS", .constant = "false"},
        {.name = "resource", .cell = function_resource},
        {.name = "source", .cell = function_source},
        {.name = "lineNumber", .cell = function_line},
        {.name = "columnNumber"},
        {0}};
    static const column resources[] = {{.name = "name", .cell = place_name},
                                       {.name = "type", .constant = "0"},
                                       {.name = "lib"},
                                       {.name = "host"},
                                       {0}};
    static const column sources[] = {
        {.name = "filename", .cell = place_name}, {.name = "uuid"}, {0}};
    static const column symbols[] = {
        {.name = "libIndex"}, {.name = "address"}, {.name = "name"}, {.name = "functionSize"}, {0}};
    const reel_tables *tables = all->tables;
    reel_put_text(out, ",\"libs\":[],\n\"shared\":{\"stringArray\":[\"\"");
    for (size_t id = 1; id < tables->strings.count; id++) {
        reel_put_char(out, ',');
        reel_put_json(out, tables->strings.items[id]);
    }
    reel_put_char(out, ']');
    put_table(out, all, "stackTable", tables->stacks.count - 1, stacks);
    put_table(out, all, "frameTable", tables->frames.count, frames);
    put_table(out, all, "funcTable", tables->functions.count, functions);
    put_table(out, all, "resourceTable", all->places.count, resources);
    put_table(out, all, "sources", all->places.count, sources);
    put_table(out, all, "nativeSymbols", 0, symbols);
    reel_put_char(out, '}');
}

reel_status reel_put_gecko_tables(reel_timeline *timeline, reel_buffer *out, reel_error *error) {
    shared all = {.timeline = timeline, .tables = &timeline->tables};
    bool fine = number_places(&all);
    if (fine)
        put_shared(out, &all);
    free(all.places.items);
    free(all.place_numbers);
    return fine ? reel_tables_check(&timeline->tables, error) : reel_fail_memory(error);
}
