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

/* Why no program of this toolchain could run on a GPU that this machine has. */
static struct toolkit_fault why_nothing_runs(const struct config *config, enum vendor vendor)
{
    const char *driver = vendors[vendor].driver,
               *version = config->host->present_gpus[vendor].driver,
               *numbered = gpu_find_driver(text_format("%s.1", driver));
    struct toolkit toolkit = toolkit_at(vendor, config->toolkits[vendor], config->llvm);
    struct toolkit_fault fault = toolkit_load_fault(&toolkit);
    if (!fault.problem && version && toolkit.cuda_version)
        fault = gpu_cuda_driver_fault(toolkit.cuda_version, toolkit.folder, version);
    if (fault.problem || gpu_find_driver(driver))
        return fault;
    return (struct toolkit_fault){
        text_format("the offload runtime opens %s, which the loader does not find", driver),
        numbered ? text_format("make a link of that name to %s, in a folder on LD_LIBRARY_PATH",
                               numbered)
                 : "put the driver's folder on LD_LIBRARY_PATH"};
}

/* LLVM's offload tests are compiled for the GPU that they find, whatever was asked for. */
static struct toolkit_fault why_tests_fail(const struct config *config, const char *gpu)
{
    enum vendor vendor = gpu_vendor_of(gpu);
    bool one_for_all =
        llvm_has_quirk(config->llvm, "one-device-runtime-for-all-gpus") &&
        config_offloads_to(config, vendor) &&
        strings_have(gpu_supported(vendor, (struct gpu_need){version_major(config->llvm), true}),
                     gpu);
    if (!one_for_all && !strings_have(config_device_architectures(config), gpu))
        return (struct toolkit_fault){text_format("the %s list lacks it", vendors[vendor].key),
                                      "add it to the list"};
    /* The tests do without ROCm. With no CUDA named, clang takes the one on PATH. */
    struct toolkit toolkit = toolkit_at(vendor, config->toolkits[vendor], config->llvm);
    struct toolkit_fault fault = {0};
    if (vendor == VENDOR_NVIDIA && (config->toolkits[vendor] || !path_find_program("ptxas")))
        fault = toolkit_build_fault(&toolkit, gpu);
    return fault.problem ? fault : why_nothing_runs(config, vendor);
}

static bool verify_would_run_on(const struct config *config, const char *gpu)
{
    enum vendor vendor = gpu_vendor_of(gpu);
    struct toolkit toolkit = toolkit_at(vendor, config->toolkits[vendor], config->llvm);
    struct strings listed = config_device_architectures(config);
    LIST_EACH (name, listed)
        if (text_equal(gpu_hardware(*name), gpu) && !toolkit_build_fault(&toolkit, *name).problem)
            return recipe_switch(config->recipe, OPT_INSTALL);
    return false;
}

static void examine_present_gpus(struct doctor *doctor, enum vendor vendor)
{
    const struct config *config = doctor->config;
    if (!config_has(config, "offload") || !strings_have(config->targets, vendors[vendor].backend) ||
        recipe_text(config->recipe, OPT_SLURM_GPU_PARTITION))
        return;
    const char *component = gpu_tests_component(config->llvm);
    struct strings present = gpu_names_visible(vendor, config->host->present_gpus[vendor]);
    LIST_EACH (gpu, present) {
        bool tested = gpu == present.items && strings_have(config->tests, component);
        struct toolkit_fault fault = tested ? why_tests_fail(config, *gpu)
                                     : verify_would_run_on(config, *gpu)
                                         ? why_nothing_runs(config, vendor)
                                         : (struct toolkit_fault){0};
        if (!fault.problem)
            continue;
        doctor_problem(
            doctor, doctor->plan ? SEVERITY_ERROR : SEVERITY_WARNING, "GPU",
            text_format("%s would run on this machine's %s and fail, because %s",
                        tested ? text_format("the tests of %s", component) : "`verify`", *gpu,
                        fault.problem),
            text_format("%s; or build without it: --%s none; or hide it from the build: export %s=",
                        fault.remedy, vendors[vendor].key, vendors[vendor].visible_devices));
        return;
    }
}

void examine_toolkits(struct doctor *doctor)
{
    for (enum vendor vendor = 0; vendor < VENDOR_COUNT; vendor++) {
        if (config_offloads_to(doctor->config, vendor))
            examine_toolkit(doctor, vendor);
        examine_present_gpus(doctor, vendor);
    }
}
