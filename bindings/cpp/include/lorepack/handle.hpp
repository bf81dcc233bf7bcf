// Ownership of what the C library allocates.

#ifndef LOREPACK_HANDLE_HPP
#define LOREPACK_HANDLE_HPP

#include <memory>

#include "result.hpp"

namespace lorepack::detail {

struct Free {
    void operator()(void *owned) const noexcept { lorepack_free(owned); }
};

template <class T> using Unique = std::unique_ptr<T, Free>;

template <class T> std::shared_ptr<T> share(T *owned) { return std::shared_ptr<T>(owned, Free()); }

// Everything that points into a pack holds one of these, which keeps the pack open.
using PackOwner = std::shared_ptr<const LorepackPack>;

} // namespace lorepack::detail

#endif
