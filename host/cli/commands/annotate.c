#include "cli/annotate/annotate.h"

#include <inttypes.h>

#include "base/output.h"
#include "cli/command.h"
#include "cli/view_options.h"
#include "output/trust.h"

#define WHOLE_FUNCTION_LINES 80

typedef struct {
    ViewOptions shared;
    char *objdump;
    gboolean lines, instructions, whole;
} Request;

static void print_cost(const View *view, const char *label, const Cost *cost, FILE *out)
{
    fprintf(out, "  %-13s %s %s, %s in %" PRIu64 " samples\n", label,
            words_share(cost_share(cost, &view->total, view->metric)).text,
            words_margin(cost_margin(cost, &view->total, view->metric)).text,
            words_amount(view, (double)view_value(view, cost)).text, cost->count);
}

static void print_heading(const View *view, const FunctionTotal *total, FILE *out)
{
    const Profile *profile = view->profile;
    const Function *function = profile_function(profile, total->function);
    fprintf(out, "\nFunction %s\n", function->name);
    print_cost(view, "Self", &total->self, out);
    if (view->walked.count)
        print_cost(view, "Total", &total->total, out);
    if (total->calls)
        fprintf(out, "  %-13s %" PRIu64 "\n", "Calls", total->calls);
    if (profile->buckets.count > 1)
        fprintf(out,
                "  %-13s %" PRIu64 " bytes each; a bucket's cost stands at its first address\n",
                "Buckets", profile_bucket(profile, 1)->high - profile_bucket(profile, 1)->low);
}

static void print_lines(const Annotation *annotation, const GArray *listings,
                        const FunctionTotal *total)
{
    uint64_t placed = 0;
    for (guint i = 0; i < listings->len; i++) {
        const Listing *listing = &g_array_index(listings, Listing, i);
        if (listing->function != total->function)
            continue;
        annotate_lines(annotation, listing);
        for (guint row = 0; row < listing->rows->len; row++)
            placed += g_array_index(listing->rows, LineTotal, row).self.count;
    }
    if (placed < total->self.count)
        fprintf(annotation->out, "\n%" PRIu64 " of its own samples have no source line.\n",
                total->self.count - placed);
}

static bool print_functions(const Annotation *annotation, const Request *request,
                            const GArray *functions, SourceFiles *sources, GError **error)
{
    View *view = annotation->view;
    g_autofree bool *wanted = g_new0(bool, view->profile->functions.count);
    for (guint i = 0; i < functions->len; i++)
        wanted[g_array_index(functions, FunctionTotal, i).function] = true;
    g_autoptr(GArray) listings =
        listings_new(view, sources, wanted, request->whole ? UINT32_MAX : WHOLE_FUNCTION_LINES);

    trust_print(view, view_options_title(view->profile, annotation->input), annotation->out);
    for (guint i = 0; i < functions->len; i++) {
        const FunctionTotal *total = &g_array_index(functions, FunctionTotal, i);
        print_heading(view, total, annotation->out);
        if (request->lines || !request->instructions)
            print_lines(annotation, listings, total);
        if ((request->instructions || !request->lines) &&
            !annotate_instructions(annotation, total->function, error))
            return false;
    }
    return true;
}

static bool annotate(const Request *request, const char *input, const char *name, GError **error)
{
    const ViewOptions *shared = &request->shared;
    g_autoptr(SourceFiles) sources = NULL;
    if (!view_options_sources(shared, input, &sources, error))
        return false;
    g_autoptr(Profile) profile = view_options_load(shared, input, 0, error);
    g_autoptr(View) view = profile ? view_new(profile, &shared->selection, error) : NULL;
    Annotation annotation = {view, input, shared->modules, request->objdump, request->whole, NULL};
    if (!view || !view_require_samples(view, error) || !annotate_check_elves(&annotation, error))
        return false;
    g_autoptr(GArray) functions = annotate_find(view, name, error);
    g_autoptr(Output) output = functions ? output_open(shared->output, error) : NULL;
    if (!output)
        return false;
    annotation.out = output->file;
    return print_functions(&annotation, request, functions, sources, error) &&
           output_commit(output, error);
}

static ExitStatus run(GOptionContext *options, char **argv, GError **error)
{
    Request request = {0};
    const GOptionEntry entries[] = {
        {"lines", 0, 0, G_OPTION_ARG_NONE, &request.lines, "Only source lines", NULL},
        {"instructions", 0, 0, G_OPTION_ARG_NONE, &request.instructions, "Only instructions", NULL},
        {"all", 0, 0, G_OPTION_ARG_NONE, &request.whole,
         "Also the stretches of a long function that have no cost", NULL},
        {"objdump", 0, 0, G_OPTION_ARG_FILENAME, &request.objdump,
         "The disassembler, if it is not a usual one on the PATH", "PROGRAM"},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
    view_options_add(options, &request.shared);
    view_options_add_source(options, &request.shared);
    g_auto(GStrv) arguments = command_parse(options, argv, 2, 2, error);
    bool shown = arguments && annotate(&request, arguments[0], arguments[1], error);
    view_options_clear(&request.shared);
    g_free(request.objdump);
    return shown ? EXIT_OK : EXIT_BAD_INPUT;
}

const Command command_annotate = {
    "annotate", "INPUT FUNCTION", "Show a function's cost by source line and instruction",
    "firmprof annotate run.fprof pid_step --source-map /ci/firmware=.", run};
