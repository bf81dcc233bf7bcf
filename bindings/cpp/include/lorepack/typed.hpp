// What the code from `lorepack gen cpp` is built on. That code includes this file.

#ifndef LOREPACK_TYPED_HPP
#define LOREPACK_TYPED_HPP

#include "../lorepack.hpp"
#include "typed/tables.hpp"

#endif
