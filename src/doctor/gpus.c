/* CUDA and ROCm, and the GPUs that the tests would run on. */
#include "doctor/doctor.h"

#include "host/gpu/toolkit.h"
#include "model/quirks.h"
#include "os/path.h"

static struct toolkit_fault fault_for(const struct toolkit *toolkit, const char *gpu)
{
    struct toolkit_fault fault = toolkit_build_fault(toolkit, gpu);
    return fault.problem ? fault : toolkit_load_fault(toolkit);
}

static void examine_toolkit(struct doctor *doctor, enum vendor vendor)
{
    const struct config *config = doctor->config;
    struct toolkit toolkit = toolkit_at(vendor, config->toolkits[vendor], config->llvm);
    const char *name = vendors[vendor].toolkit;
    struct strings problems = {0};
    LIST_EACH (gpu, config->gpus[vendor]) {
        struct toolkit_fault fault = fault_for(&toolkit, *gpu);
        if (!fault.problem || strings_have(problems, fault.problem))
            continue;
        strings_add(&problems, fault.problem);
        doctor_problem(doctor, SEVERITY_WARNING, name,
                       text_format("%s; LLVM builds without it, but your %s GPU programs need it",
                                   fault.problem, vendors[vendor].maker),
                       fault.remedy);
    }
    if (!problems.count)
        doctor_ok(doctor, name, toolkit.folder);
}

static struct toolkit_fault why_tests_fail(const struct config *config, const char *gpu)
{
    enum vendor vendor = gpu_vendor_of(gpu);
    /* From 20 on, one device runtime serves all of a maker's GPUs. */
    bool one_for_all = llvm_has_quirk(config->llvm, "one-device-runtime-for-all-gpus") &&
                       config_offloads_to(config, vendor);
    if (!one_for_all && !strings_have(config_device_architectures(config), gpu))
        return (struct toolkit_fault){text_format("the %s list lacks it", vendors[vendor].key),
                                      "add it to the list"};
    /* The tests do without ROCm. With no CUDA named, clang takes the one on PATH. */
    if (vendor != VENDOR_NVIDIA || (!config->toolkits[vendor] && path_find_program("ptxas")))
        return (struct toolkit_fault){0};
    struct toolkit toolkit = toolkit_at(vendor, config->toolkits[vendor], config->llvm);
    return fault_for(&toolkit, gpu);
}

/* LLVM's offload tests are compiled for the GPU that they find, whatever was asked for. */
static void examine_tested_gpu(struct doctor *doctor, enum vendor vendor)
{
    const struct config *config = doctor->config;
    const char *component = gpu_tests_component(config->llvm);
    if (!config_has(config, "offload") || !strings_have(config->tests, component) ||
        !strings_have(config->targets, vendors[vendor].backend) || gpu_all_hidden(vendor) ||
        recipe_text(config->recipe, OPT_SLURM_GPU_PARTITION))
        return;
    struct strings present = gpu_names_in(vendor, config->host->present_gpus[vendor]);
    struct toolkit_fault fault =
        present.count ? why_tests_fail(config, present.items[0]) : (struct toolkit_fault){0};
    if (fault.problem)
        doctor_problem(
            doctor, SEVERITY_WARNING, "GPU tests",
            text_format("the tests of %s will run on this machine's %s and fail, because %s",
                        component, present.items[0], fault.problem),
            text_format("%s; or hide the GPU from the build: export %s=", fault.remedy,
                        vendors[vendor].visible_devices));
}

void examine_toolkits(struct doctor *doctor)
{
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        if (config_offloads_to(doctor->config, vendor))
            examine_toolkit(doctor, vendor);
        examine_tested_gpu(doctor, vendor);
    }
}
