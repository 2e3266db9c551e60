#ifndef LLBOOT_TESTS_SUITES_H
#define LLBOOT_TESTS_SUITES_H

/* cmocka.h wants these first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Each returns its number of failures. */
int test_admit(void);
int test_compile(void);
int test_drivers(void);
int test_explain(void);
int test_fan_out(void);
int test_gpus(void);
int test_journal(void);
int test_machine(void);
int test_pch(void);
int test_progress(void);
int test_site(void);
int test_runner(void);
int test_data(void);

/* A new empty folder, removed when the tests end. */
const char *scratch_folder(void);
/* Returns the file's path. */
const char *put_file(const char *folder, const char *name, const char *text);

#endif
