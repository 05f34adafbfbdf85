/* A consumer may move a child out and release it later, so each node owns its own memory.
 * The recursion follows our own types, which nest four deep. */
#include "convert/arrow/arrays.h"

#include <stdlib.h>

/* NOLINTBEGIN(misc-no-recursion) */

enum {
    MOST_BUFFERS = 3
};

static const reel_field dictionary_field = {.name = "", .format = "u"};

static void free_schema(struct ArrowSchema *schema) {
    if (schema && schema->release)
        schema->release(schema);
    free(schema);
}

static void release_schema(struct ArrowSchema *schema) {
    for (int64_t i = 0; i < schema->n_children; i++)
        free_schema(schema->children[i]);
    free((void *)schema->children);
    free_schema(schema->dictionary);
    free(schema->private_data);
    schema->release = NULL;
}

static bool add_schema(const reel_field *field, struct ArrowSchema **place) {
    *place = calloc(1, sizeof **place);
    return *place && reel_arrow_schema(field, *place);
}

static void put_counted(reel_buffer *out, const char *text) {
    reel_put(out, &(int32_t){(int32_t)strlen(text)}, sizeof(int32_t));
    reel_put_text(out, text);
}

bool reel_arrow_schema(const reel_field *field, struct ArrowSchema *schema) {
    reel_buffer texts = {0};
    if (field->unit) {
        reel_put(&texts, &(int32_t){1}, sizeof(int32_t));
        put_counted(&texts, "unit");
        put_counted(&texts, field->unit);
    }
    size_t name_at = texts.length;
    reel_put(&texts, field->name, strlen(field->name) + 1);
    *schema = (struct ArrowSchema){.format = field->format,
                                   .name = texts.failed ? NULL : texts.data + name_at,
                                   .metadata = field->unit ? texts.data : NULL,
                                   .flags = field->is_required ? 0 : ARROW_FLAG_NULLABLE,
                                   .children = calloc(field->child_count + 1, sizeof(void *)),
                                   .release = release_schema,
                                   .private_data = texts.data};
    bool fine = !texts.failed && schema->children &&
                (!field->has_dictionary || add_schema(&dictionary_field, &schema->dictionary));
    for (size_t i = 0; fine && i < field->child_count; i++)
        fine = add_schema(&field->children[i], &schema->children[schema->n_children++]);
    if (!fine)
        release_schema(schema);
    return fine;
}

typedef struct {
    reel_buffer buffers[MOST_BUFFERS]; /* first, for reel_arrow_buffer */
    const void *addresses[MOST_BUFFERS];
    struct ArrowArray *children[];
} array_memory;

static void free_array(struct ArrowArray *array) {
    if (array && array->release)
        array->release(array);
    free(array);
}

static void release_array(struct ArrowArray *array) {
    for (int64_t i = 0; i < array->n_children; i++)
        free_array(array->children[i]);
    free_array(array->dictionary);
    for (size_t i = 0; i < MOST_BUFFERS; i++)
        free(reel_arrow_buffer(array, i)->data);
    free(array->private_data);
    array->release = NULL;
}

static bool add_array(const reel_field *field, struct ArrowArray **place) {
    *place = calloc(1, sizeof **place);
    return *place && reel_arrow_array(field, *place);
}

bool reel_arrow_array(const reel_field *field, struct ArrowArray *array) {
    array_memory *memory = calloc(1, sizeof *memory + field->child_count * sizeof(void *));
    if (!memory)
        return false;
    bool is_string = strcmp(field->format, "u") == 0;
    bool is_struct = strcmp(field->format, "+s") == 0;
    *array = (struct ArrowArray){.n_buffers = 2 + is_string - is_struct,
                                 .buffers = memory->addresses,
                                 .children = memory->children,
                                 .release = release_array,
                                 .private_data = memory};
    if (is_string || (field->child_count && !is_struct))
        reel_put(&memory->buffers[REEL_ARROW_VALUES], &(int32_t){0}, sizeof(int32_t));
    bool fine = !field->has_dictionary || add_array(&dictionary_field, &array->dictionary);
    for (size_t i = 0; fine && i < field->child_count; i++)
        fine = add_array(&field->children[i], &array->children[array->n_children++]);
    if (!fine)
        release_array(array);
    return fine;
}

bool reel_arrow_seal(struct ArrowArray *array) {
    bool fine = !array->dictionary || reel_arrow_seal(array->dictionary);
    for (int64_t i = 0; i < array->n_children; i++)
        fine = fine && reel_arrow_seal(array->children[i]);
    for (size_t i = 0; i < (size_t)array->n_buffers; i++) {
        reel_buffer *buffer = reel_arrow_buffer(array, i);
        if (i != REEL_ARROW_VALIDITY && !buffer->data) /* not every consumer takes NULL */
            (void)reel_buffer_room(buffer, 1);
        array->buffers[i] = buffer->data;
        fine = fine && !buffer->failed;
    }
    return fine;
}

/* NOLINTEND(misc-no-recursion) */

void *reel_arrow_extend(struct ArrowArray *array, size_t count, size_t width) {
    reel_buffer *values = reel_arrow_buffer(array, REEL_ARROW_VALUES);
    char *room = reel_buffer_room(values, count * width + 1);
    values->length += room ? count * width : 0;
    array->length += (int64_t)count;
    return room;
}

void reel_arrow_set_null(struct ArrowArray *array, size_t index) {
    reel_buffer *bits = reel_arrow_buffer(array, REEL_ARROW_VALIDITY);
    if (!bits->data) {
        size_t bytes = (size_t)array->length / 8 + 1;
        if (bits->failed || !reel_buffer_room(bits, bytes))
            return;
        memset(bits->data, 0xff, bytes);
    }
    ((uint8_t *)bits->data)[index / 8] &= (uint8_t) ~(1U << index % 8);
    array->null_count++;
}
