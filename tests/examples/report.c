#include <stackreel/totals.h>
#include <stdio.h>

static reel_status render(void *user, const reel_totals *totals, reel_sink *out,
                          reel_error *error) {
    (void)user, (void)error;
    int decimals = (int)totals->info->metrics[totals->info->metric].decimals;
    double scale = 1; /* with 3 decimals, a weight of 1500 is 1.5 */
    for (int i = 0; i < decimals; i++)
        scale *= 10;
    for (size_t i = 0; i < totals->function_count; i++) {
        const reel_function_total *row = &totals->functions[i];
        reel_sink_printf(out, "%.*f\t%.*f\t%s\t%s\n", decimals, (double)row->self / scale, decimals,
                         (double)row->total / scale, row->name.data, row->file.data);
    }
    return REEL_OK;
}

static const reel_totals_report report = {.size = sizeof report, .render = render};
static const reel_format format = {
    .size = sizeof format, .name = "totals", .create = reel_totals_create, .data = &report};
const reel_plugin stackreel_plugin = {REEL_PLUGIN_ABI, (const reel_format *[]){&format, NULL}};

/* As a program, it needs this too. */
int main(int argc, char **argv) {
    reel_error error;
    reel_job job = {.size = sizeof job,
                    .inputs = (const char *[]){argc == 2 ? argv[1] : NULL, NULL},
                    .outputs = (reel_output[]){{"-", "totals"}, {NULL, NULL}},
                    .formats = stackreel_plugin.formats};
    return reel_run(&job, NULL, &error) != REEL_OK && fprintf(stderr, "%s\n", error.message);
}
