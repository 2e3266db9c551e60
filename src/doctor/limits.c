/* What the kernel lets a process have. */
#include "doctor/doctor.h"

#include "base/units.h"
#include "plan/plan.h"

#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>

static bool runs_sanitizers(const struct doctor *doctor)
{
    return strings_have(doctor->config->tests, "compiler-rt") ||
           (config_has(doctor->config, "compiler-rt") &&
            plan_step_of(doctor->plan, STEP_VERIFY, NULL));
}

static void examine_ulimits(struct doctor *doctor)
{
    const struct config *config = doctor->config;
    /* Threads count as processes, and several of the sanitizers' tests start a thousand each. */
    long long test_threads = strings_have(config->tests, "compiler-rt") ? 2048 : 0;
    const struct {
        int resource;
        char flag;
        const char *what;
        long long needed, unit;
    } limits[] = {
        {RLIMIT_AS, 'v', "virtual memory (KiB)", 8 * GIB, 1024},
        {RLIMIT_DATA, 'd', "data size (KiB)", 4 * GIB, 1024},
        {RLIMIT_STACK, 's', "stack size (KiB)", 8 * MIB, 1024},
        {RLIMIT_FSIZE, 'f', "file size (KiB)", GIB, 1024},
        {RLIMIT_CPU, 't', "CPU seconds", 3600, 1},
        {RLIMIT_NOFILE, 'n', "open files", 1024, 1},
        {RLIMIT_NPROC, 'u', "processes and threads", 256 + 16 * config->jobs + test_threads, 1},
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        struct rlimit limit;
        if (getrlimit(limits[i].resource, &limit) != 0 ||
            limit.rlim_cur >= (rlim_t)limits[i].needed)
            continue;
        long long have = (long long)limit.rlim_cur / limits[i].unit,
                  needed = limits[i].needed / limits[i].unit;
        bool needs_all = runs_sanitizers(doctor) &&
                         (limits[i].resource == RLIMIT_AS || limits[i].resource == RLIMIT_DATA);
        doctor_problem(
            doctor, have < needed / 4 ? SEVERITY_ERROR : SEVERITY_WARNING, "process limits",
            text_format("the limit on %s is %lld, and a build needs about %lld", limits[i].what,
                        have, needed),
            text_format("run `ulimit -%c %s` first, or build on a compute node", limits[i].flag,
                        needs_all ? "unlimited" : text_format("%lld", needed)));
    }
}

/* AddressSanitizer maps an eighth of the address space, which ends just above the stack. */
static bool can_map_shadow_memory(void)
{
    size_t size = (uintptr_t)__builtin_frame_address(0) / 8;
    void *shadow = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return shadow != MAP_FAILED && munmap(shadow, size) == 0;
}

static void examine_address_space(struct doctor *doctor)
{
    bool tested = strings_have(doctor->config->tests, "compiler-rt");
    if (!runs_sanitizers(doctor) || can_map_shadow_memory())
        return;
    doctor_problem(
        doctor, tested ? SEVERITY_ERROR : SEVERITY_WARNING, "address space",
        text_format("the sanitizers cannot reserve their terabytes of address space here, so %s "
                    "would fail",
                    tested ? "compiler-rt's tests" : "`verify`"),
        text_format("run `ulimit -v unlimited; ulimit -d unlimited` first, on a machine whose "
                    "vm.overcommit_memory is not 2; or %s",
                    tested ? "leave those tests out: --tests=-compiler-rt"
                           : "run `llboot verify` on such a machine afterwards"));
}

void examine_limits(struct doctor *doctor)
{
    examine_ulimits(doctor);
    examine_address_space(doctor);
}
