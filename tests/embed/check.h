// What the C tests share.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bitfall.h"

static int failures;

static void check(int holds, const char *what, const char *file, int line) {
    if (!holds) fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
    failures += !holds;
}

#define CHECK(claim) check(claim, #claim, __FILE__, __LINE__)
#define OK(call) CHECK((call) == BF_OK)
#define FAILS(call, code) CHECK((call) == BF_ERROR_##code)
#define ZERO(value) memset(&(value), 0, sizeof(value))
