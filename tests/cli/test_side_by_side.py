"""Steps that are ready run at once, within the one budget."""
from support import Mini, TestCase, llboot_json, write


class SideBySide(TestCase):
    def test_two_suites_meet_and_never_exceed_the_jobs(self):
        mini = Mini(self.folder, "--stages", "1", "--no-install", "--tests", "clang,lld", "--max-failed", 0)
        meet = write(self.folder / "meet.sh", f"""cd {self.folder}; touch $1
timeout 60 sh -c "until test -e $2; do sleep 0.05; done"
""")
        mini.suite("clang", "Clang", {"a.test": f"RUN: sh {meet} clang lld\n"})
        mini.suite("lld", "lld", {"a.test": f"RUN: sh {meet} lld clang\n"})
        with open(mini.source / "llvm/CMakeLists.txt", "a") as project:  # whichever is second must not wait to link its own
            for component in "clang", "lld":
                project.write(f"add_executable({component}-unit EXCLUDE_FROM_ALL unit.c)\nadd_dependencies(check-{component} {component}-unit)\n")
        write(mini.source / "llvm/unit.c", "int main(void) { return 0; }\n")
        self.assertNotIn("Flaky", mini.build().stderr)
        runs = {run["step"]: run for run in llboot_json("report", mini.work)["timeline"]["runs"]}
        self.assertLess(runs["test.lld"]["start"], runs["test.clang"]["start"] + runs["test.clang"]["seconds"])

        count = write(self.folder / "count.sh", f"""cd {self.folder}; mkdir -p now; touch now/$$
sleep 0.2; ls now | wc -l >>counts; rm now/$$
""")
        for component, name in ("clang", "Clang"), ("lld", "lld"):
            mini.suite(component, name, {f"{i}.test": f"RUN: sh {count}\n" for i in range(6)})
        mini.build()
        self.assertEqual(max((self.folder / "counts").read_text().split()), "2")
