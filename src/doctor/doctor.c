#include "doctor/doctor.h"

static void add_check(struct doctor *doctor, const char *name, const char *result,
                      const char *detail)
{
    json_object *check = json_append_object(doctor->checks);
    json_put_text(check, "name", name);
    json_put_text(check, "result", result);
    json_put_text(check, "detail", detail);
}

void doctor_ok(struct doctor *doctor, const char *name, const char *detail)
{
    add_check(doctor, name, "ok", detail);
}

void doctor_problem(struct doctor *doctor, enum severity severity, const char *name,
                    const char *detail, const char *remedy)
{
    add_check(doctor, name, severity == SEVERITY_ERROR ? "failed" : "warning", detail);
    diag_add(doctor->diag, severity, NULL, "%s", detail);
    diag_remedy(doctor->diag, "%s", remedy);
}

json_object *doctor_examine(const struct config *config, json_object *plan, struct diag *diag)
{
    json_object *result = json_new();
    struct doctor doctor = {config, plan, json_put_array(result, "checks"), diag};
    examine_software(&doctor);
    examine_room(&doctor);
    return result;
}
