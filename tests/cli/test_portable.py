"""What a packager needs of a toolchain that is to run elsewhere."""
import os
import shutil

from support import Mini, TestCase, llboot, llboot_json, module_commands, output_of, scratch_folder, write

HOST_GLIBC = os.confstr("CS_GNU_LIBC_VERSION").split()[1]


class Portable(TestCase):
    def setUp(self):
        super().setUp()
        self.mini = Mini(self.folder, "--stages", "1")
        self.prefix = self.mini.prefix

    def package(self, name="a.tar.zst", **options):
        return llboot_json("package", self.prefix, "--output", self.folder / name, **options)

    def test_stripped_symbols_come_back_from_their_archive(self):
        flags = ["--cmake", "CMAKE_C_FLAGS=-g"]
        self.mini.build(*flags)
        (address,) = [line.split()[0] for line in output_of("nm", self.prefix / "bin/clang").splitlines() if line.endswith(" main")]
        self.assertEqual(self.mini.steps_run(*flags, "--strip"), ["install", "verify"])
        self.assertEqual(self.mini.steps_run(*flags, "--strip"), [])
        description = self.package()
        self.assertEqual(description["symbols"], "a-symbols.tar.zst")
        program = self.folder / description["folder"] / "bin/clang"
        output_of("tar", "-xf", "a.tar.zst", cwd=self.folder)
        self.assertEqual(llboot("diff", self.prefix, program.parents[1]).stdout, "0 changed, 0 added, 0 removed\n")
        self.assertNotRegex(output_of("readelf", "-SW", program), r"\.symtab|\.debug_info")
        self.assertIn("??", output_of("addr2line", "-e", program, address))
        output_of("tar", "-xf", description["symbols"], cwd=self.folder)
        self.assertIn("driver.c:", output_of("addr2line", "-e", program, address))

        write(self.folder / "b-symbols.tar.zst", "mine")
        self.assertIn("--replace", llboot("package", self.prefix, "--output", self.folder / "b.tar.zst", code=2).stderr)
        self.assertEqual((self.folder / "b-symbols.tar.zst").read_text(), "mine")

    def test_the_floor_of_glibc_is_held_at_the_start_and_at_the_end(self):
        self.assertIn("the glibc to build on is newer than 2.17", self.mini.build("--glibc", "2.17", code=3).stderr)
        self.assertIn("a version such as 2.28", self.mini.build("--glibc", "28", code=2).stderr)
        self.assertRegex(self.mini.build("--glibc", HOST_GLIBC).stderr, f"glibc +ran +none of 1 .* more than {HOST_GLIBC}")

        stub = write(self.folder / "stub.c", "void future(void) {}")
        versions = write(self.folder / "versions", "GLIBC_2.99 { future; };")
        output_of("gcc", "-shared", stub, f"-Wl,--version-script={versions}", "-o", self.folder / "libstub.so")
        user = write(self.folder / "user.c", "void future(void); void use(void) { future(); }")
        output_of("gcc", "-shared", "-fPIC", user, self.folder / "libstub.so", "-o", self.mini.source / "llvm/prebuilt.so")
        with open(self.mini.source / "llvm/CMakeLists.txt", "a") as lists:
            lists.write("install(FILES prebuilt.so TYPE LIB)\n")
        self.assertIn("lib/prebuilt.so needs glibc 2.99", self.mini.build("--glibc", HOST_GLIBC, code=3).stderr)

    def test_the_cpu_level_follows_the_flags(self):
        if os.uname().machine != "x86_64":
            self.skipTest("only x86-64 has levels")
        for flags, level in [([], "x86-64"), (["--cpu", "nehalem"], "x86-64-v2"), (["--cmake", "CMAKE_CXX_FLAGS_RELEASE=-O2 -mbmi"], "x86-64-v3")]:
            self.mini.build(*flags)
            self.assertEqual(self.package(f"{level}.tar.gz")["needs"]["cpu"], level)

    def test_an_archive_that_works_only_where_it_was_built_is_not_written(self):
        site = self.prefix / "share/llboot/site/clang.cfg"
        self.mini.build()
        write(site, f"-I{write(self.folder / 'include/site.h', '').parent}\n")
        with open(self.prefix / "bin/clang.cfg", "r+") as config:
            lines = config.read()
            config.seek(0)
            config.write("-include site.h\n" + lines)
        llboot("verify", self.prefix)
        errors = llboot("package", self.prefix, "--output", self.folder / "a.tar.zst", code=3).stderr
        self.assertIn("does not work once it is unpacked elsewhere", errors)
        self.assertEqual([*self.folder.glob("a.tar*"), *self.folder.glob(".llboot-package*")], [])

    def test_copied_modules_of_a_moved_install_load_the_moved_one(self):
        self.mini.build()
        moved = shutil.copytree(self.prefix, self.folder / "it's [a] {new} & \"odd\" place", symlinks=True)
        for _ in range(2):
            output_of(moved / "bin/llboot-relocate")
        copies = shutil.copytree(moved / "share/llboot", scratch_folder() / "site")
        for commands, name in module_commands(self.folder):
            if "lmod" in commands and name == "modulefiles":  # Lmod's reader of Tcl takes no quote in a value
                continue
            seen = output_of("bash", "-c", f'{commands} && printf %s "$LLVM_ROOT"', copies / name, self.folder, env={"PATH": "/usr/bin:/bin"})
            self.assertEqual(seen, str(moved), commands)

    def test_diff_names_the_files_of_two_installs_or_archives(self):
        self.mini.build()
        archive = self.folder / self.package()["archive"]
        write(self.prefix / "lib/libCore.a", "other")
        write(self.prefix / "new", "")
        (self.prefix / "lib/libSupport.a").unlink()
        self.assertEqual(llboot_json("diff", archive, self.prefix, code=3),
                         {"changed": ["lib/libCore.a"], "added": ["new"], "removed": ["lib/libSupport.a"]})
        self.assertIn("but the other is", llboot("diff", archive, self.folder / "results.json", code=2).stderr)
