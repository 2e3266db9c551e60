#include "doctor/doctor.h"

#include "engine/lock.h"
#include "model/checks.h"
#include "os/path.h"

void doctor_ok(struct doctor *doctor, const char *name, const char *detail)
{
    checks_add(doctor->checks, name, "ok", detail);
}

void doctor_problem(struct doctor *doctor, enum severity severity, const char *name,
                    const char *detail, const char *remedy)
{
    checks_add(doctor->checks, name, severity == SEVERITY_ERROR ? "failed" : "warning", detail);
    diag_add(doctor->diag, severity, NULL, "%s", detail);
    diag_remedy(doctor->diag, "%s", remedy);
}

const char *how_to_install(const struct node *required)
{
    struct strings names = node_words(required, "packages");
    return text_format(
        "`apt-get install %s`, `dnf install %s`, or `conda install -c conda-forge %s`",
        names.items[0], names.items[1], names.items[2]);
}

const char *how_to_correct(const struct config *config, enum option_id key)
{
    const char *named = recipe_text(config->recipe, key);
    return named ? text_format("%s asks for %s: install it, load its module, or name another",
                               recipe_place(config->recipe, key), named)
                 : NULL;
}

json_object *doctor_examine(const struct config *config, const struct plan *plan, struct diag *diag)
{
    json_object *result = checks_new("doctor");
    struct doctor doctor = {config, plan, result, diag};
    examine_compiler(&doctor);
    examine_software(&doctor);
    examine_room(&doctor);
    examine_node(&doctor);
    return result;
}

void doctor_examine_for_slurm(const struct config *config, const struct plan *plan,
                              struct diag *diag)
{
    struct doctor doctor = {config, plan, checks_new("doctor"), diag};
    if (!path_find_program("sbatch"))
        doctor_problem(&doctor, SEVERITY_ERROR, "Slurm", "sbatch is missing",
                       "submit on a login node of the cluster, or use `llboot build`");
    else if (!lock_is_on_network(path_existing_part(config->work)))
        doctor_problem(&doctor, SEVERITY_WARNING, "Slurm",
                       text_format("%s seems to be on this node's own disk", config->work),
                       "give --work a folder that all nodes see");
    examine_compiler(&doctor);
    examine_software(&doctor);
    doctor.for_slurm = true;
    examine_room(&doctor);
}

void doctor_warn_of_toolkits(const struct config *config, struct diag *diag)
{
    examine_toolkits(&(struct doctor){config, NULL, checks_new("doctor"), diag});
}
