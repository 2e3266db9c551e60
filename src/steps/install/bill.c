#include "steps/install/bill.h"

#include "base/digest.h"
#include "model/requirements.h"
#include "os/path.h"
#include "steps/install/package.h"

#include <time.h>

#define TOOLCHAIN "SPDXRef-Toolchain"
#define LLVM_LICENCE "Apache-2.0 WITH LLVM-exception"
#define UNKNOWN "NOASSERTION"

static void relate(json_object *bill, const char *from, const char *how, const char *to)
{
    json_object *relationship = json_append_object(json_get(bill, "relationships"));
    json_put_text(relationship, "spdxElementId", from);
    json_put_text(relationship, "relationshipType", how);
    json_put_text(relationship, "relatedSpdxElement", to);
}

struct part {
    const char *id, *name;
    const char *version, *licence, *sha256; /* each may be NULL */
};

static const char *add_part(json_object *bill, struct part part)
{
    json_object *package = json_append_object(json_get(bill, "packages"));
    const char *id = text_format("SPDXRef-%s", part.id);
    json_put_text(package, "SPDXID", id);
    json_put_text(package, "name", part.name);
    if (part.version)
        json_put_text(package, "versionInfo", part.version);
    json_put_text(package, "downloadLocation", UNKNOWN);
    json_put_bool(package, "filesAnalyzed", false);
    json_put_text(package, "licenseDeclared", part.licence ? part.licence : UNKNOWN);
    if (part.sha256) {
        json_object *checksum = json_append_object(json_put_array(package, "checksums"));
        json_put_text(checksum, "algorithm", "SHA256");
        json_put_text(checksum, "checksumValue", part.sha256);
    }
    return id;
}

static json_object *new_bill(json_object *manifest)
{
    char date[32];
    strftime(date, sizeof date, "%FT%TZ", gmtime(&(time_t){json_int(manifest, "source_date")}));
    json_object *bill = json_new();
    json_put_text(bill, "spdxVersion", "SPDX-2.3");
    json_put_text(bill, "dataLicense", "CC0-1.0");
    json_put_text(bill, "SPDXID", "SPDXRef-DOCUMENT");
    json_put_text(bill, "name", package_name(manifest));
    json_put_text(bill, "documentNamespace",
                  text_format("https://spdx.org/spdxdocs/%s-%s", package_name(manifest),
                              digest_short(json_compact(manifest))));
    json_object *creation = json_put_object(bill, "creationInfo");
    json_put_text(creation, "created", date);
    json_put_text(creation, "comment",
                  "Dated by the source, so that a repeated build gives the same file.");
    json_put_strings(creation, "creators", STRINGS("Tool: llboot-" LLBOOT_VERSION));
    json_put_array(bill, "packages");
    json_put_array(bill, "relationships");
    return bill;
}

json_object *bill_of_materials(json_object *manifest)
{
    json_object *bill = new_bill(manifest), *source = json_get(manifest, "source");
    const char *version = json_text(manifest, "llvm_version");
    relate(
        bill, "SPDXRef-DOCUMENT", "DESCRIBES",
        add_part(bill, (struct part){"Toolchain", package_name(manifest), version, LLVM_LICENCE}));
    relate(bill, TOOLCHAIN, "GENERATED_FROM",
           add_part(bill, (struct part){"Source", "llvm-project", version, LLVM_LICENCE,
                                        json_text(source, "sha256")}));
    if (json_text(source, "commit"))
        json_put_text(json_last(json_get(bill, "packages")), "sourceInfo",
                      text_format("git commit %s%s", json_text(source, "commit"),
                                  json_flag(source, "modified") ? ", with changes" : ""));
    relate(bill,
           add_part(bill, (struct part){"HostCompiler", path_name(json_text(manifest, "host_cc")),
                                        json_text(manifest, "host_version")}),
           "BUILD_TOOL_OF", TOOLCHAIN);
    struct strings components = json_strings(manifest, "components");
    LIST_EACH (name, components)
        relate(bill, TOOLCHAIN, "CONTAINS",
               add_part(bill, (struct part){*name, *name, version, LLVM_LICENCE}));
    JSON_EACH (patch, json_get(manifest, "patches"))
        relate(bill,
               add_part(bill, (struct part){text_format("Patch-%zu", patch_index + 1),
                                            path_name(json_text(patch, "name")),
                                            .sha256 = json_text(patch, "sha256")}),
               "PATCH_APPLIED", "SPDXRef-Source");
    JSON_EACH (library, json_get(manifest, "libraries")) {
        const char *name = json_text(library, "name");
        const struct node *known = requirement("libraries", name);
        relate(bill, TOOLCHAIN, json_flag(library, "static") ? "STATIC_LINK" : "DEPENDS_ON",
               add_part(bill, (struct part){name, name, json_text(library, "version"),
                                            node_text(known, "licence")}));
    }
    return bill;
}
