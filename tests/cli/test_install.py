"""Installing the miniature toolchain, using it, and moving it elsewhere."""
import hashlib
import json
import os
import shutil

from support import Mini, TestCase, llboot, llboot_json, module_commands, output_of, scratch_folder, write


class Install(TestCase):
    def setUp(self):
        super().setUp()
        self.mini = Mini(self.folder, "--stages", "1")

    def test_a_broken_toolchain_never_replaces_a_working_one(self):
        self.mini.build()
        working = (self.mini.prefix / "bin/clang").read_bytes()
        for fault, message in ("FAULT_BROKEN", "is left as it was"), ("FAULT_BROKEN_IN_PLACE", "is back as it was"):
            for _ in range(2):
                self.assertIn(message, self.mini.build("--cmake", f"MINI_FAULT={fault}", code=3).stderr)
                self.assertEqual((self.mini.prefix / "bin/clang").read_bytes(), working)
            self.assertEqual(sorted(os.listdir(self.folder)), ["prefix", "source", "work"])

    def add_to_the_project(self, cmake):
        project = self.folder / "source/llvm/CMakeLists.txt"
        write(project, project.read_text() + cmake)

    def test_a_failure_of_the_runtimes_own_install_is_not_overlooked(self):
        script = write(self.folder / "nested.cmake", 'file(INSTALL libabsent.so DESTINATION lib)')
        self.add_to_the_project(f'install(CODE [[execute_process(COMMAND "${{CMAKE_COMMAND}}" -P "{script}")]])')
        self.assertIn("libabsent.so", self.mini.build(code=1).stderr)
        self.assertFalse(self.mini.prefix.exists())

    def test_the_linker_script_of_libcxx_is_installed_beside_a_run_path(self):
        self.add_to_the_project("""
            add_library(cxx_shared SHARED ${support})
            set_target_properties(cxx_shared PROPERTIES OUTPUT_NAME c++ SOVERSION 1 INSTALL_RPATH $ORIGIN)
            add_custom_command(TARGET cxx_shared POST_BUILD COMMAND rm libc++.so COMMAND echo "INPUT(libc++.so.1)" > libc++.so VERBATIM)
            install(TARGETS cxx_shared)""")
        self.mini.build()
        self.assertEqual((self.mini.prefix / "lib/libc++.so").read_text(), "INPUT(libc++.so.1)\n")
        self.assertIn("[$ORIGIN]", output_of("readelf", "-d", self.mini.prefix / "lib/libc++.so.1"))

    def test_other_peoples_files_are_refused_before_anything_is_built(self):
        mine = write(self.mini.prefix / "bin/mine", "keep")
        self.assertIn("did not put there", self.mini.build(code=3).stderr)
        self.assertFalse(self.mini.work.exists())
        shutil.rmtree(self.mini.prefix)
        self.mini.build()
        write(mine, "keep")
        self.assertIn("bin/mine", self.mini.build("--pch", "off", code=3).stderr)
        self.assertEqual(mine.read_text(), "keep")

    def test_the_link_to_ptxas_that_relocating_makes_is_no_foreign_file(self):
        self.mini.build()
        ptxas = write(self.mini.prefix / "bin/ptxas", "a copy of the user's")
        self.assertIn("bin/ptxas", self.mini.build("--pch", "off", code=3).stderr)
        ptxas.unlink()
        ptxas.symlink_to("/opt/cuda/bin/ptxas")
        self.assertIn("install", self.mini.steps_run("--pch", "off"))

    def test_a_missing_file_fails_verify_and_a_missing_prefix_is_installed_again(self):
        self.mini.build()
        (self.mini.prefix / "lib/libCore.a").unlink()
        self.assertIn("lib/libCore.a", llboot("verify", self.mini.prefix, code=3).stdout)
        shutil.rmtree(self.mini.prefix)
        self.assertEqual(self.mini.steps_run(), ["install", "verify"])
        llboot("verify", self.folder, code=3)

    def test_the_script_of_a_plan_builds(self):
        script = write(self.folder / "build.sh", llboot("plan", *self.mini.arguments(), "--script").stdout)
        self.assertFalse(self.mini.work.exists())
        output_of("sh", script)
        llboot("verify", self.mini.prefix)

    def test_clean_removes_only_what_llboot_made(self):
        self.mini.build()
        notes = write(self.mini.work / "notes.txt", "mine")
        llboot("clean", "--work", self.mini.work)
        self.assertEqual(list(self.mini.work.iterdir()), [notes])
        llboot("clean", "--work", self.mini.work, code=2)
        llboot("verify", self.mini.prefix)
        self.assertIn("not a work directory", self.mini.build(code=2).stderr)

    def test_only_and_until(self):
        self.assertIn("which is not finished", self.mini.build("--only", "stage1.build", code=2).stderr)
        self.assertEqual(self.mini.steps_run("--until", "stage1.configure")[-1], "stage1.configure")
        self.assertEqual(self.mini.steps_run("--only", "stage1.build"), ["stage1.build"])
        self.assertIn("did you mean 'stage1.build'", self.mini.build("--only", "stage1.biuld", code=2).stderr)

    def test_one_target(self):
        self.assertEqual(self.mini.steps_run("--target", "Support")[-1], "stage1.target")
        self.assertEqual([path.name for path in (self.mini.work / "stage1").glob("*.a")], ["libSupport.a"])
        self.assertIn("unknown target 'Supprot'", self.mini.build("--target", "Supprot", code=1).stderr)
        self.mini.build("--target=-t,clean", code=2)


class Use(TestCase):
    @classmethod
    def setUpClass(cls):
        cls.mini = Mini(scratch_folder() / "it's (a) folder", "--stages", "1", "--gcc-module", "GCC/12")
        cls.mini.move_work(scratch_folder() / "work")
        cls.mini.build()
        cls.share = cls.mini.prefix / "share/llboot"

    def test_the_shell_file_and_the_modules_put_it_on_the_path(self):
        write(self.folder / "GCC/12", "#%Module\nsetenv GCC_IS loaded\n")
        copied = shutil.copytree(self.share / "modulefiles", scratch_folder() / "site")  # Lmod reads no Tcl from such a path
        for commands, folder in module_commands(self.folder):
            folder = copied if "lmod" in commands and folder == "modulefiles" else folder
            seen = output_of("bash", "-c", f'{commands} && command -v clang && echo "$GCC_IS"', self.share / folder, self.folder,
                             env={"PATH": "/usr/bin:/bin"})
            self.assertEqual(seen.splitlines(), [f"{self.mini.prefix}/bin/clang", "" if folder == "env.sh" else "loaded"], commands)

    def test_a_users_project_is_built_and_tested(self):
        write(self.folder / "CMakeLists.txt", """cmake_minimum_required(VERSION 3.20)
project(Mine C)
add_executable(mine mine.c)
enable_testing()
add_test(NAME mine COMMAND mine)
""")
        for status, code in (0, 0), (1, 3):
            write(self.folder / "mine.c", f"#ifdef __clang__\nint main(void) {{ return {status}; }}\n#endif\n")
            llboot("verify", self.mini.prefix, "--with", self.folder, code=code)

    def test_the_stored_recipe_plans_the_same_build(self):
        plan = llboot_json("plan", "--recipe", self.share / "recipe.yaml", "--work", self.mini.work)
        self.assertEqual(plan["stages"], llboot_json("plan", *self.mini.arguments())["stages"])

    def test_the_bill_of_materials_names_llvm_and_the_host_compiler(self):
        (path,) = self.share.glob("*.spdx.json")
        versions = {package.get("versionInfo") for package in json.loads(path.read_text())["packages"]}
        self.assertLessEqual({"22.9.9", output_of("gcc", "-dumpfullversion").strip()}, versions)


class Package(TestCase):
    def test_it_has_the_same_bytes_each_time_and_works_elsewhere(self):
        mini = Mini(self.folder, "--stages", "1")
        with open(mini.source / "llvm/CMakeLists.txt", "a") as project:  # as OMPD's tests leave one
            project.write("install(FILES CMakeLists.txt DESTINATION share/__pycache__)\n")
        mini.build()
        archives = [self.folder / name for name in ("a.tar.zst", "b.tar.zst", "c.tar.xz")]
        for archive in archives:
            os.utime(mini.prefix / "bin/clang")
            description = llboot_json("package", mini.prefix, "--output", archive)
            self.assertEqual(description["sha256"], hashlib.sha256(archive.read_bytes()).hexdigest())
            output_of("sha256sum", "--check", f"{archive}.sha256", cwd=self.folder)
        self.assertEqual(archives[0].read_bytes(), archives[1].read_bytes())
        self.assertIn(f"GLIBC_{description['needs']['glibc']}", output_of("objdump", "-T", mini.prefix / "bin/clang"))

        (mini.prefix / "lib/libCore.a").unlink()
        self.assertIn("lib/libCore.a is missing", llboot("package", mini.prefix, "--output", self.folder, code=3).stderr)
        shutil.rmtree(mini.prefix)
        shutil.rmtree(mini.work)
        output_of("tar", "-xf", archives[2], cwd=self.folder)
        moved = self.folder / description["folder"]
        output_of(moved / "bin/llboot-relocate")
        llboot("verify", moved)
        self.assertEqual(output_of("sh", "-c", '. "$0" && echo "$LLVM_ROOT"', moved / "share/llboot/env.sh").strip(), str(moved))

        write(moved / "bin/flang.cfg", "")
        for cuda in "/opt/old", "/opt/new cuda":
            output_of(moved / "bin/llboot-relocate", f"--cuda-path={cuda}")
            self.assertEqual(os.readlink(moved / "bin/ptxas"), f"{cuda}/bin/ptxas")
