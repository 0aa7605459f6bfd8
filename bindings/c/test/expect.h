// Checks that end the program, with the line and the library's message.
#ifndef EXPECT_H
#define EXPECT_H

#include <stdio.h>
#include <stdlib.h>

#include "emberfield.h"

static inline void expect(bool holds, const char *check, int line) {
  if (!holds) {
    fprintf(stderr, "line %d: %s\nlast error: %s\n", line, check, ember_last_error());
    exit(EXIT_FAILURE);
  }
}

#define EXPECT(check) expect(check, #check, __LINE__)
#define OK(call) expect((call) == EMBER_STATUS_OK, #call, __LINE__)
#define REFUSED(status, call) expect((call) == EMBER_STATUS_##status, #call " gives " #status, __LINE__)

#endif
