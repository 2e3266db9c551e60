"""What a packager needs of a toolchain that is to run elsewhere."""
import json
import os
import shutil

from support import ROOT, Mini, TestCase, llboot, llboot_json, module_commands, output_of, scratch_folder, tests_of, write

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

    def test_two_builds_from_anywhere_give_one_archive_that_finds_its_own_place(self):
        descriptions, usual = [], os.umask(0o022)
        self.addCleanup(os.umask, usual)
        for place, jobs, mask in ("a", 1, 0o022), ("another/place", 2, 0o077):
            mini = Mini(self.folder / place, "--tests", "clang", "--strip", "--cmake", "CMAKE_C_FLAGS=-g", "--jobs", jobs)
            write(mini.source / "llvm/lib/Support/where.c", "const char *where = __FILE__;\n")
            mini.suite("clang", "Clang", {"flaky.test": 'RUN: test -e %t || ! touch %t || echo %t | grep another\n', **tests_of(passing=1)})
            os.umask(mask)
            mini.build("--known", write(self.folder / place / "known.txt", ""))
            descriptions.append(llboot_json("package", mini.prefix, "--output", self.folder / place / "a.tar.zst"))
        os.umask(0o022)
        self.assertEqual(llboot("diff", self.folder / "a/prefix", mini.prefix, code=None).stdout, "0 changed, 0 added, 0 removed\n")
        for name in "a.tar.zst", "a-symbols.tar.zst":
            self.assertEqual(*((self.folder / place / name).read_bytes() for place in ("a", "another/place")))
        self.assertEqual((descriptions[1]["build"]["work"], descriptions[1]["build"]["tests"]["total"]), (str(mini.work), 2))

        output_of("tar", "-xf", "a/a.tar.zst", cwd=self.folder)
        root = self.folder / descriptions[0]["folder"]
        self.assertEqual([path for path in root.rglob("*") if path.is_file() and bytes(self.folder) in path.read_bytes()], [])
        self.assertRegex(llboot("status", root).stdout, "tests +pass; the counts")
        for commands, name in module_commands(self.folder):
            seen = output_of("bash", "-c", f'{commands} && printf %s "$LLVM_ROOT"', root / "share/llboot" / name, self.folder,
                             env={"PATH": "/usr/bin:/bin"})
            self.assertEqual(seen, str(root), commands)
        self.assertIn("llboot-relocate first", output_of("sh", "-c", f". {root}/share/llboot/env.sh 2>&1; true"))

    def test_a_file_that_keeps_the_builds_path_is_named(self):
        with open(self.mini.source / "llvm/CMakeLists.txt", "a") as lists:
            lists.write('install(FILES "${CMAKE_BINARY_DIR}/CMakeCache.txt" TYPE LIB)\n')
            lists.write('install(FILES "${CMAKE_BINARY_DIR}/CMakeCache.txt" DESTINATION lib/__pycache__)\n')
        self.mini.build()
        self.assertFalse((self.prefix / "lib/__pycache__").exists())
        self.assertEqual(self.package()["files_with_build_paths"], ["lib/CMakeCache.txt"])

    def test_components_choose_what_is_built_installed_and_verified(self):
        flags = ["--projects", "clang,lld,clang-tools-extra", "--components", "clang"]
        self.assertRegex(self.mini.build(*flags).stderr, r"(?s)C\+\+ +ran.*clang-tidy +skipped +clang-tidy is not among the components")
        self.assertEqual(self.mini.manifest()["distribution"], ["clang", "clang-resource-headers", "lld"])
        self.assertNotIn("Extra.cpp.o", self.mini.objects(1))
        self.assertFalse((self.prefix / "lib/libCore.a").exists())
        self.mini.build("--replace")
        self.assertIn("would take all but the chosen components out", self.mini.build("--components", "clang", code=3).stderr)
        for value, message in ("flang", "does not build"), ("none", "nothing to install"):
            self.assertIn(message, self.mini.build("--components", value, code=2).stderr)


class Libraries(TestCase):
    def doctor(self, *flags, **options):
        return llboot("doctor", *Mini(scratch_folder()).arguments(*flags), **options)

    def test_a_static_library_is_found_and_must_be_position_independent(self):
        mini = Mini(self.folder, "--zlib", "static", "--libxml2", "static")
        first, _, last = (stage["cmake"] for stage in llboot_json("plan", *mini.arguments())["stages"])
        self.assertRegex(first["ZLIB_LIBRARY"], r"^/usr/lib.*/libz\.a$")
        self.assertRegex(last["CMAKE_CXX_STANDARD_LIBRARIES"], r"/liblzma\.a")
        self.assertRegex(self.doctor("--preset", "portable").stdout, r"(?s)zlib .*libz\.a.*libzstd\.a")

        source = write(self.folder / "own/z.c", "int value; int *compress2(void) { return &value; }\n")
        (self.folder / "own/lib").mkdir()
        output_of("gcc", "-fno-pic", "-c", source, "-o", self.folder / "z.o")
        output_of("ar", "rc", self.folder / "own/lib/libz.a", self.folder / "z.o")
        refusal = self.doctor("--zlib", "static", env={"CMAKE_PREFIX_PATH": self.folder / "own"}, code=3)
        self.assertIn("own/lib/libz.a is not position-independent", refusal.stdout + refusal.stderr)
        self.assertIn("on, off, or the prefix", self.doctor("--z3", "static", code=2).stderr)

    def test_a_toolchain_that_loads_what_should_be_static_is_refused(self):
        mini = Mini(self.folder, "--stages", "1", "--zlib", "static")
        self.assertRegex(mini.build().stderr, "static libraries +ran +nothing loads zlib")
        self.assertIn("STATIC_LINK", next(mini.prefix.glob("share/llboot/*.spdx.json")).read_text())
        self.assertIn("bin/clang loads libz.so.1", mini.build("--cmake", "CMAKE_EXE_LINKER_FLAGS=-Wl,--no-as-needed -lz", code=3).stderr)

    def test_the_last_stage_alone_is_built_on_conda_forges_old_glibc(self):
        root = ROOT / "build/old-root"
        if not root.exists():
            self.skipTest("`make build/old-root` gets it")
        flags = ["--build-sysroot", root, "--glibc", "2.28"]
        portable = [*flags, "--preset", "portable", "--runtimes", "none", "--components", "all"]
        for arguments, message in [(flags, "was made for a newer glibc"), (["--build-sysroot", self.folder], "lacks glibc's headers"),
                                   ([*portable, "--glibc", "2.17"], "sysroot_linux-64=2.17"),
                                   ([*portable, "--libxml2", "static"], "there is no libxml2.a"),
                                   ([*portable, "--libxml2", "on"], "libxml2 is missing from the build root")]:
            result = self.doctor(*arguments, code=3)
            self.assertIn(message, result.stdout + result.stderr)
        result = self.doctor(*portable, "--libxml2", "static", env={"CMAKE_PREFIX_PATH": "/usr"}, code=3)
        self.assertIn("/usr/lib", result.stdout + result.stderr)

        mini = Mini(self.folder, *portable, *(f"--cmake=stage{stage}.LLBOOT_LINK_OPTIONS=-static-libgcc;-nostdlib++" for stage in (2, 3)))
        mini.build("--until", "stage3.build")
        needs = [output_of("readelf", "-V", mini.work / f"stage{stage}/bin/clang") for stage in (2, 3)]
        self.assertEqual(["GLIBC_2.34" in text for text in needs], [True, False])
        plan = json.loads((mini.work / "plan.json").read_text())
        self.assertEqual(plan["stages"][2]["cmake"]["ZLIB_LIBRARY"], str(root / "lib/libz.a"))
        self.assertNotIn("DEFAULT_SYSROOT", plan["stages"][2]["cmake"])
        self.assertIsNone(plan["installation"]["gcc_folder"])
