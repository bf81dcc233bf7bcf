// What the tests in C++ share.

#pragma once

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <string>

#include "lorepack.h"

#define CHECK(condition) check(condition, #condition, __LINE__)
// Checks that `call` returns LOREPACK_STATUS_<status>.
#define GIVES(status, call) CHECK((call) == LOREPACK_STATUS_##status)

inline void check(bool holds, const char *text, int line) {
    if (holds) {
        return;
    }
    std::fprintf(stderr, "line %d: %s (last error: %s)\n", line, text, lorepack_last_error());
    std::exit(1);
}

inline std::string read_file(const char *path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}
