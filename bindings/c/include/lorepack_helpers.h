// Short ways to make arguments, and for C++ to own results. lorepack.h includes this.

#ifndef LOREPACK_HELPERS_H
#define LOREPACK_HELPERS_H

#include "lorepack.h"

// A string that ends with a NUL. Null gives an argument that every function refuses.
static inline LorepackStr lorepack_str(const char *text) {
    LorepackStr string;
    string.data = text;
    string.len = text ? strlen(text) : 1;
    return string;
}

// Null, as a parameter. The next five also make parts of keys.
static inline LorepackValue lorepack_null(void) {
    LorepackValue value;
    memset(&value, 0, sizeof value);
    return value;
}

static inline LorepackValue lorepack_int(int64_t number) {
    LorepackValue value = lorepack_null();
    value.kind = LOREPACK_KIND_INT;
    value.integer = number;
    return value;
}

static inline LorepackValue lorepack_uint64(uint64_t number) {
    LorepackValue value = lorepack_int((int64_t)number);
    value.kind = LOREPACK_KIND_UINT64;
    return value;
}

static inline LorepackValue lorepack_bool(bool truth) {
    LorepackValue value = lorepack_int(truth);
    value.kind = LOREPACK_KIND_BOOL;
    return value;
}

static inline LorepackValue lorepack_float(double number) {
    LorepackValue value = lorepack_null();
    value.kind = LOREPACK_KIND_FLOAT;
    value.real = number;
    return value;
}

// A string, a text or an enum's name. Its bytes are not copied.
static inline LorepackValue lorepack_string(LorepackStr string) {
    LorepackValue value = lorepack_null();
    value.kind = LOREPACK_KIND_STRING;
    value.string = string;
    return value;
}

#if defined(__cplusplus) && (__cplusplus >= 201703L || (defined(_MSVC_LANG) && _MSVC_LANG >= 201703L))
extern "C++" {
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace lorepack {

// A pack, a file, a query, a search or a list of results, which is freed at the end of its scope.
template <class T> class Owned {
  public:
    Owned() noexcept = default;
    Owned(Owned &&other) noexcept { swap(other); }
    Owned &operator=(Owned other) noexcept {
        swap(other);
        return *this;
    }
    ~Owned() {
        free_replaced();
        lorepack_free(owned_);
    }

    T *get() const noexcept { return owned_; }
    T *operator->() const noexcept { return owned_; }
    T &operator*() const noexcept { return *owned_; }
    explicit operator bool() const noexcept { return owned_ != nullptr; }
    void reset() noexcept { *this = Owned(); }

    // Frees the packs that `out` has replaced. Call it once no table, record or string of theirs is in use.
    void free_replaced() noexcept {
        for (T *replaced : replaced_) lorepack_free(replaced);
        replaced_.clear();
    }

    // What `out` gives. The call writes straight into the owner, and the old value is dealt with after its statement.
    class Out {
      public:
        explicit Out(Owned &owner) noexcept : owner_(owner), old_(owner.owned_) {}
        Out(const Out &) = delete;
        Out &operator=(const Out &) = delete;
        ~Out() {
            if (!owner_.owned_) {
                owner_.owned_ = old_;
            } else if (old_ && owner_.owned_ != old_) {
                owner_.retire(old_);
            }
        }
        operator T **() const noexcept { return &owner_.owned_; }

      private:
        Owned &owner_;
        T *old_;
    };

  private:
    void swap(Owned &other) noexcept {
        std::swap(owned_, other.owned_);
        replaced_.swap(other.replaced_);
    }

    // Tables, records and strings point into their pack without owning it, so a replaced pack has to stay.
    void retire(T *old) {
        if constexpr (std::is_same_v<T, LorepackPack>) {
            replaced_.push_back(old);
        } else {
            lorepack_free(old);
        }
    }

    T *owned_ = nullptr;
    std::vector<T *> replaced_;
};

// Makes `owner` the `out` of a call, of which it can also be an argument. If that fails or gives null, it stays as it was.
// A pack that is replaced in this way lives as long as `owner`, or until `free_replaced`. Anything else is freed at once.
template <class T> typename Owned<T>::Out out(Owned<T> &owner) noexcept { return typename Owned<T>::Out(owner); }

inline LorepackStr str(std::string_view text) noexcept { return {text.data(), text.size()}; }

inline std::string_view view(LorepackStr string) noexcept { return {string.data, string.len}; }

} // namespace lorepack

// With these, a list of results goes in a range-based `for`, and so does a hit, for its ranges.
#define LOREPACK_RANGE(List, first, count)                                                                             \
    inline auto begin(const List &list) noexcept { return list.first; }                                                \
    inline auto end(const List &list) noexcept { return list.first + list.count; }
LOREPACK_RANGE(LorepackCompletions, items, len)
LOREPACK_RANGE(LorepackHit, ranges, range_count)
LOREPACK_RANGE(LorepackHits, items, len)
LOREPACK_RANGE(LorepackRows, positions, len)
LOREPACK_RANGE(LorepackStrings, items, len)
LOREPACK_RANGE(LorepackTallies, items, len)
#undef LOREPACK_RANGE
}
#endif

#endif
