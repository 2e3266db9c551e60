/* Builds the programs of the table. One compile holds all features that are expected to fare alike;
 * only if that fails unexpectedly is each built alone. */
#include "steps/verify/verifier.h"

#include "base/data.h"
#include "base/map.h"
#include "os/file.h"
#include "os/path.h"

enum { RUN_SECONDS = 60 };

static void add_cells(struct verifier *verifier, const struct node *language, const char *device)
{
    struct strings levels = node_words(table_data(NULL), "levels");
    const char *fault = offload_fault(&verifier->toolchain, device);
    LIST_EACH (level, levels)
        LIST_EACH (feature, table_data("features")->children) {
            if (node_get(feature, "only") && !text_equal(node_text(feature, "only"), language->key))
                continue;
            struct program *program = LIST_ADD(verifier->programs);
            *program = (struct program){
                {language->key, device, feature->key, *level, fault ? "unsupported" : NULL, fault},
                .argument = feature->key,
                .prints = node_text(feature, "prints"),
                .environment = node_words(feature, "environment"),
                .time_limit = RUN_SECONDS};
            program->excuse = cell_forecast(&program->cell, verifier->toolchain.facts).cause;
        }
}

static const char *group_of(const struct program *program, bool singly)
{
    const struct cell *cell = &program->cell;
    bool alone = singly || node_get(node_get(table_data("features"), cell->feature), "alone");
    return text_format("%s %s %s %s %s", cell->language, cell->device, cell->level,
                       alone ? cell->feature : "", program->excuse ? program->excuse : "");
}

static bool build_pending(struct verifier *verifier, bool singly)
{
    struct compiles compiles = {0};
    struct map numbers = {0};
    LIST_EACH (program, verifier->programs) {
        const struct cell *cell = &program->cell;
        if (cell->result || program->name)
            continue;
        if (!map_get(numbers, group_of(program, singly))) {
            const struct node *language = node_get(table_data("languages"), cell->language);
            struct strings arguments =
                STRINGS(text_format("-%s", cell->level),
                        path_join(verifier->scratch, node_text(language, "file")));
            strings_add_all(&arguments, node_words(language, "flags"));
            size_t *number = NEW(size_t);
            *number = compiles.count;
            map_put(&numbers, group_of(program, singly), number);
            *LIST_ADD(compiles) =
                (struct compile){node_text(language, "driver"), cell->device, arguments};
        }
        strings_add(
            &compiles.items[*(size_t *)map_get(numbers, group_of(program, singly))].arguments,
            text_format("-DWITH_%s", cell->feature));
    }
    if (!compiles.items)
        return true;
    if (!offload_compile(compiles, &verifier->toolchain, verifier->scratch, &verifier->extras,
                         verifier->diag))
        return false;
    LIST_EACH (program, verifier->programs) {
        struct cell *cell = &program->cell;
        if (cell->result || program->name)
            continue;
        const struct compile *compile =
            &compiles.items[*(size_t *)map_get(numbers, group_of(program, singly))];
        struct forecast forecast = cell_forecast(cell, verifier->toolchain.facts);
        bool foreseen = forecast.cause && !forecast.perhaps;
        program->path = compile->program;
        cell->result = compile->program ? "compiled"
                       : foreseen       ? "unsupported"
                       : singly         ? "failed"
                                        : NULL;
        cell->detail = compile->program ? NULL : foreseen ? forecast.cause : compile->errors;
    }
    return true;
}

bool verify_build_features(struct verifier *verifier)
{
    struct strings devices = offload_devices(&verifier->toolchain);
    LIST_EACH (device, devices)
        LIST_EACH (language, table_data("languages")->children)
            if (!node_get(language, "component") ||
                toolchain_has(&verifier->toolchain, node_text(language, "component")))
                add_cells(verifier, language, *device);
    LIST_EACH (language, table_data("languages")->children) {
        const char *file = node_text(language, "file");
        if (!file_write(path_join(verifier->scratch, file),
                        data_text(path_join("offload/programs", file)), verifier->diag))
            return false;
    }
    return build_pending(verifier, false) && build_pending(verifier, true);
}
