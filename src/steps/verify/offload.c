#include "steps/verify/offload.h"

#include "engine/explain.h"
#include "os/file.h"
#include "os/path.h"
#include "os/process.h"
#include "steps/verify/verify.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* With this bit of LIBOMPTARGET_INFO, the runtime says so each time that it starts a kernel. */
#define TRACE_KERNELS "LIBOMPTARGET_INFO=16"
#define KERNEL_STARTED "info: Launching kernel "
#define NO_DEVICE_TOOK_IT "while offloading is mandatory"

enum { COMPILE_SECONDS = 600 };

const struct field program_fields[] = {
    STRUCT_FIELD(program, cell, cell_fields),
    FIELD(program, name),
    FIELD(program, in_suite),
    FIELD(program, path),
    FIELD(program, argument),
    FIELD(program, prints),
    FIELD(program, check_file),
    FIELD(program, excuse),
    FIELD(program, environment),
    FIELD(program, time_limit),
    {0},
};

struct machine machine_here(struct strings libraries, bool always, const char *scratch)
{
    struct machine machine = {.scratch = scratch};
    /* On a shared node, the other GPUs belong to other people. */
    struct strings names = STRINGS("CUDA_DEVICE_ORDER"), drivers = gpu_driver_folders(),
                   search = {0};
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        machine.gpus[vendor] = gpu_from_machine(vendor);
        strings_add(&names, vendors[vendor].visible_devices);
    }
    LIST_EACH (name, names)
        if (getenv(*name))
            strings_add(&machine.environment, text_format("%s=%s", *name, getenv(*name)));
    strings_add_all(&search, libraries);
    strings_add_all(&search, drivers);
    if (always || drivers.count)
        strings_add(&machine.environment,
                    text_format("LD_LIBRARY_PATH=%s", strings_join(search, ":")));
    return machine;
}

const char *machine_lacks(const struct machine *machine, const char *device)
{
    if (text_equal(device, HOST_DEVICE))
        return NULL;
    enum vendor vendor = gpu_vendor_of(device);
    struct gpu_source gpus = machine->gpus[vendor];
    if (gpus.failure)
        return text_format("%s failed: %s", gpus.place, gpus.failure);
    if (!strings_have(gpu_names_in(vendor, gpus), gpu_hardware(device)))
        return "this machine has no such GPU";
    return strings_have(gpu_names_visible(vendor, gpus), gpu_hardware(device))
               ? NULL
               : text_format("%s hides it", vendors[vendor].visible_devices);
}

const char *offload_fault(const struct toolchain *toolchain, const char *device)
{
    if (text_equal(device, HOST_DEVICE))
        return NULL;
    const struct toolkit *toolkit = &toolchain->toolkits[gpu_vendor_of(device)];
    const char *problem = toolkit_build_fault(toolkit, device).problem;
    return problem ? problem : toolkit_load_fault(toolkit).problem;
}

struct strings offload_devices(const struct toolchain *toolchain)
{
    struct strings devices = STRINGS(HOST_DEVICE);
    strings_add_all(&devices, toolchain->architectures);
    return devices;
}

struct compiling {
    struct compiles compiles;
    const struct toolchain *toolchain;
    const char *folder;
};

static bool compile_one(const void *context, size_t index, struct diag *diag)
{
    const struct compiling *all = context;
    const struct compile *compile = &all->compiles.items[index];
    const struct toolchain *toolchain = all->toolchain;
    const char *folder = text_format("%s/%zu", all->folder, index);
    struct command command = {
        .argv = STRINGS(
            toolchain_program(toolchain, compile->driver), "-fopenmp", "-o", "unfinished",
            text_equal(compile->device, HOST_DEVICE)
                ? text_format("-fopenmp-targets=%s", pairs_get(toolchain->placeholders, "triple"))
                : text_format("--offload-arch=%s", compile->device)),
        .folder = folder,
        /* flang finds CUDA by PATH. */
        .environment = STRINGS(text_format("TMPDIR=%s", folder),
                               text_format("PATH=%s/bin:%s/bin:/usr/bin:/bin", toolchain->prefix,
                                           toolchain->toolkits[VENDOR_NVIDIA].folder)),
        .clean_environment = true,
        .time_limit = COMPILE_SECONDS};
    strings_add_all(&command.argv, compile->arguments);
    if (!folder_make(folder, diag))
        return false;
    struct outcome outcome = process_capture(&command);
    return outcome.status == 0 && path_exists(path_join(folder, "unfinished"))
               ? file_rename(path_join(folder, "unfinished"), path_join(folder, "program"), diag)
               : file_write(path_join(folder, "errors"), explain_excerpt(outcome.output), diag);
}

bool verify_fan_out(const struct verify_extras *extras, size_t count, piece_of_work *work,
                    const void *context)
{
    /* A step of a build has a log, for the counts and the times. */
    return (extras->work ? fan_out : fan_out_quietly)(count, extras->jobs, work, context);
}

bool offload_compile(struct compiles compiles, const struct toolchain *toolchain,
                     const char *scratch, const struct verify_extras *extras, struct diag *diag)
{
    struct compiling all = {compiles, toolchain, folder_make_temporary(scratch, "", diag)};
    if (!all.folder || !verify_fan_out(extras, compiles.count, compile_one, &all))
        return diag_error(diag, NULL, "the offload programs could not be built in %s", scratch);
    LIST_EACH (compile, compiles) {
        const char *folder = text_format("%s/%zu", all.folder, (size_t)(compile - compiles.items)),
                   *errors = file_read(path_join(folder, "errors"), NULL);
        compile->errors = errors ? text_format("compile error: %s", text_trim(errors)) : NULL;
        compile->program = errors ? NULL : path_join(folder, "program");
    }
    return true;
}

static bool has_kernels(const char *path)
{
    static const char mark[] = "__omp_offloading_";
    size_t length = 0;
    char *bytes = file_read(path, &length);
    bool found = bytes && memmem(bytes, length, mark, strlen(mark));
    mem_free(bytes);
    return found;
}

static const char *without_trace(const char *errors)
{
    struct buffer rest = {0};
    char *cursor = text_copy(errors);
    for (const char *line; (line = text_next_line(&cursor));)
        if (!strstr(line, " info: "))
            buffer_format(&rest, "%s\n", line);
    return buffer_text(&rest);
}

/* NULL if it is what it should be. */
static const char *fault_in_output(const struct program *program, const struct machine *machine,
                                   const char *output)
{
    if (program->prints && !strstr(output, program->prints))
        return text_format("it did not print '%s'", program->prints);
    if (!program->check_file)
        return NULL;
    const char *path = path_join(machine->scratch, "output");
    file_write(path, output, &(struct diag){0});
    struct outcome outcome =
        process_capture(&(struct command){.argv = STRINGS(machine->file_check, program->check_file),
                                          .input = path,
                                          .environment = machine->environment});
    return outcome.status ? explain_excerpt(outcome.output) : NULL;
}

/* NULL if it ran well. */
static const char *failure_of(struct program *program, const struct machine *machine)
{
    struct command command = {.argv = STRINGS(program->path, program->argument),
                              .folder = machine->scratch,
                              .errors = path_join(machine->scratch, "errors"),
                              .environment = STRINGS("OMP_TARGET_OFFLOAD=mandatory", TRACE_KERNELS),
                              .clean_environment = true,
                              .time_limit = (unsigned)program->time_limit};
    strings_add_all(&command.environment, machine->environment);
    strings_add_all(&command.environment, program->environment);
    struct outcome outcome = process_capture(&command);
    const char *errors = file_read(command.errors, NULL);
    errors = errors ? errors : "";
    const char *said =
        text_trim(explain_excerpt(text_format("%s%s", without_trace(errors), outcome.output)));
    program->seconds = outcome.seconds;
    if (outcome.signal == SIGALRM)
        return text_format("hang: it was stopped after %lld s\n%s", program->time_limit, said);
    if (!strstr(errors, KERNEL_STARTED) &&
        (outcome.status ? strstr(errors, NO_DEVICE_TOOK_IT) != NULL : has_kernels(program->path)))
        return text_format("host fallback: no kernel started on the device\n%s", said);
    if (outcome.signal)
        return text_format("crash: %s\n%s", strsignal(outcome.signal), said);
    if (outcome.status)
        return text_format("wrong answer: it ended with status %d\n%s", outcome.status, said);
    const char *fault = fault_in_output(program, machine, outcome.output);
    return fault ? text_format("wrong answer: %s", fault) : NULL;
}

void offload_run(struct program *program, const struct machine *machine)
{
    struct cell *cell = &program->cell;
    if (!program->path)
        return;
    cell->detail = machine_lacks(machine, cell->device);
    cell->was_run = !cell->detail;
    const char *failure = cell->was_run ? failure_of(program, machine) : NULL;
    cell->result = !cell->was_run    ? "compiled"
                   : !failure        ? "ran"
                   : program->excuse ? "unsupported"
                                     : "failed";
    if (failure)
        cell->detail = program->excuse ? program->excuse : text_trim(failure);
}
