// The bytes of a pack's file, a bundle or a patch, wherever they are.

#ifndef LOREPACK_FILE_HPP
#define LOREPACK_FILE_HPP

#include <cstdint>
#include <string_view>

#include "handle.hpp"

namespace lorepack {

// A file's bytes. The packs that are made from it share them, so it need not be kept.
class File {
  public:
    // Maps a file, or a part of one, such as an uncompressed entry of an archive.
    static Result<File> map(std::string_view path, std::uint64_t offset = 0,
                            std::uint64_t size = UINT64_MAX) {
        LorepackFile *file;
        auto status = lorepack_file_map(str(path), offset, size, &file);
        if (status) return detail::last_error(status);
        return File(file);
    }

    // Maps an open file, as Android gives for an asset. The descriptor stays the caller's.
    static Result<File> map_descriptor(int descriptor, std::uint64_t offset = 0,
                                       std::uint64_t size = UINT64_MAX) {
        LorepackFile *file;
        auto status = lorepack_file_map_descriptor(descriptor, offset, size, &file);
        if (status) return detail::last_error(status);
        return File(file);
    }

    static Result<File> copy(const void *bytes, std::size_t size) {
        LorepackFile *file;
        if (auto status = lorepack_file_copy(bytes, size, &file)) return detail::last_error(status);
        return File(file);
    }

    // Reads the bytes where they are, and holds `owner` for as long as anything uses them. They
    // must not change meanwhile. For bytes that last as long as the program, `owner` can be null.
    static Result<File> borrow(const void *bytes, std::size_t size,
                               std::shared_ptr<const void> owner) {
        auto *held = new std::shared_ptr<const void>(std::move(owner));
        LorepackFile *file;
        if (auto status = lorepack_file_borrow(bytes, size, release, held, &file)) {
            Error error = detail::last_error(status);
            release(held);
            return error;
        }
        return File(file);
    }

    LorepackFile *raw() const noexcept { return file_.get(); }

  private:
    explicit File(LorepackFile *file) : file_(detail::share(file)) {}

    static void release(void *held) noexcept {
        delete static_cast<std::shared_ptr<const void> *>(held);
    }

    std::shared_ptr<LorepackFile> file_;
};

} // namespace lorepack

#endif
