// Installs bundles and applies patches. It needs the library's feature `launcher`.

#ifndef LOREPACK_LAUNCHER_HPP
#define LOREPACK_LAUNCHER_HPP

#ifndef LOREPACK_LAUNCHER
#error "Define LOREPACK_LAUNCHER for the whole program, as the CMake option of that name does."
#endif

#include <functional>
#include <vector>

#include "file.hpp"

namespace lorepack {

// What became of a file in a pack's folder.
struct Change {
    std::string file;
    LorepackChangeKind kind;
};

// It is called before each file and after the last, in the caller's thread. It must not throw, or
// write to the folder.
using OnProgress = std::function<void(std::size_t done, std::size_t total, std::string_view file)>;

namespace detail {

inline void report(void *context, std::size_t done, std::size_t total, LorepackStr file) noexcept {
    const OnProgress &on_progress = *static_cast<OnProgress *>(context);
    if (on_progress) on_progress(done, total, view(file));
}

// Converts the changes, and frees them.
inline std::vector<Change> take_changes(LorepackChanges *list) {
    Unique<LorepackChanges> owned(list);
    std::vector<Change> changes;
    for (const LorepackChange &change : *owned) {
        changes.push_back({std::string(view(change.file)), change.kind});
    }
    return changes;
}

} // namespace detail

// Rebuilds a bundle's files in `folder`. If it fails, nothing is lost: call it again.
inline Result<std::vector<Change>> install_bundle(const File &bundle, std::string_view folder,
                                                  OnProgress on_progress = nullptr) {
    LorepackChanges *changes;
    auto status =
        lorepack_bundle_install(bundle.raw(), str(folder), detail::report, &on_progress, &changes);
    if (status) return detail::last_error(status);
    return detail::take_changes(changes);
}

// Turns the pack in `folder` into a patch's new one. Applying a patch again is harmless.
inline Result<std::vector<Change>> apply_patch(const File &patch, std::string_view folder,
                                               OnProgress on_progress = nullptr) {
    LorepackChanges *changes;
    auto status =
        lorepack_patch_apply(patch.raw(), str(folder), detail::report, &on_progress, &changes);
    if (status) return detail::last_error(status);
    return detail::take_changes(changes);
}

} // namespace lorepack

#endif
