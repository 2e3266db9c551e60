/* What works on which device: a table of language by device by feature (offload/features.yaml). */
#ifndef LLBOOT_HOST_GPU_TABLE_H
#define LLBOOT_HOST_GPU_TABLE_H

#include "base/facts.h"
#include "base/fields.h"
#include "base/node.h"
#include "base/table.h"

#define HOST_DEVICE "host"

struct cell {
    const char *language, *device, *feature, *level;
    const char *result; /* ran, compiled, unsupported or failed */
    const char *detail; /* may be NULL */
    bool was_run;
};

struct offload_table {
    const char *toolchain; /* a digest of the installed files */
    LIST_OF(struct cell) cells;
};

extern const struct field cell_fields[], offload_table_fields[];

/* A part of offload/features.yaml; NULL is all of it. */
const struct node *table_data(const char *part);

struct forecast {
    const char *cause; /* why it does not work; NULL if it should */
    bool perhaps;      /* it compiles, and runs on some machines */
};
/* `toolchain` has the version, and the word `runtime` if that applies. */
struct forecast cell_forecast(const struct cell *cell, struct facts toolchain);
bool cell_is_essential(const struct cell *cell);
/* Starts with "yes" or "no", and says what does not work. */
const char *forecast_text(const char *language, const char *device, struct facts toolchain);

/* "sm_80 :: C -O2 loop" */
const char *cell_name(const struct cell *cell);
size_t table_count(const struct offload_table *table, const char *result);
/* How it stands with one device, in a few words. */
const char *table_summary(const struct offload_table *table, const char *device);
/* Takes over the cells of `more` that were run. */
void table_merge(struct offload_table *table, const struct offload_table *more);

/* Empty if `stored` is NULL. */
struct offload_table table_from_json(json_object *stored);
struct table table_grid(const struct offload_table *table);
/* One line for each cause of what is unsupported or has failed. */
struct strings table_remarks(const struct offload_table *table);
/* Both; "" if there is no cell. */
const char *table_text(const struct offload_table *table, bool markdown);

#endif
