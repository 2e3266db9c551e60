#include "doctor/doctor.h"

#include "report/checks.h"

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

json_object *doctor_examine(const struct config *config, json_object *plan, struct diag *diag)
{
    json_object *result = checks_new("doctor");
    struct doctor doctor = {config, plan, result, diag};
    examine_software(&doctor);
    examine_room(&doctor);
    return result;
}
