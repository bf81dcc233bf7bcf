// Strings and texts that are read in place.

#ifndef LOREPACK_TEXT_HPP
#define LOREPACK_TEXT_HPP

#include <iosfwd>

#include "scalar.hpp"

namespace lorepack {

// UTF-8 in a pack, which it keeps open. It has no NUL at its end.
class String : public detail::PackValue {
  public:
    using PackValue::PackValue;
    String(detail::PackOwner pack, LorepackStr string)
        : PackValue(std::move(pack), lorepack_string(string)) {}

    // The view is valid for as long as the pack is open.
    std::string_view view() const noexcept { return lorepack::view(raw().string); }
    operator std::string_view() const noexcept { return view(); }
    std::string to_string() const { return std::string(view()); }

    const char *data() const noexcept { return raw().string.data; }
    std::size_t size() const noexcept { return raw().string.len; }
    bool empty() const noexcept { return size() == 0; }

    friend bool operator==(const String &a, const String &b) { return a.view() == b.view(); }
    friend bool operator==(const String &a, std::string_view b) { return a.view() == b; }
    friend bool operator==(std::string_view a, const String &b) { return a == b.view(); }
    friend bool operator!=(const String &a, const String &b) { return a.view() != b.view(); }
    friend bool operator!=(const String &a, std::string_view b) { return a.view() != b; }
    friend bool operator!=(std::string_view a, const String &b) { return a != b.view(); }
};

// This is a template, so that only the programs that print need <ostream>.
template <class Traits>
std::basic_ostream<char, Traits> &operator<<(std::basic_ostream<char, Traits> &stream,
                                             const String &string) {
    return stream << string.view();
}

// One of a text's arguments. The name of `{0}` is "0", and that of a plural entry's count is "n".
struct Argument {
    std::string name;
    Scalar value;
};

// A translated string, in the language of the pack that it was read from.
class Text : public String {
  public:
    Text(detail::PackOwner pack, const LorepackValue &value) : String(std::move(pack), value) {}

    // Whether it stands in for a missing translation.
    bool is_fallback() const noexcept { return raw().is_fallback; }

    // The tag of the language that it is in.
    Result<String> language() const {
        LorepackStr tag;
        if (auto status = lorepack_text_language(&raw(), &tag)) return detail::last_error(status);
        return String(owner(), tag);
    }

    // Its form for `count`, with the placeholders left open.
    Result<String> form(std::uint64_t count) const {
        LorepackStr chosen;
        auto status = lorepack_text_form(&raw(), count, &chosen);
        if (status) return detail::last_error(status);
        return String(owner(), chosen);
    }

    // Fills in its placeholders, as in `format({{"who", "Ada"}, {"n", 3}})`.
    Result<std::string> format(const std::vector<Argument> &arguments = {}) const {
        std::vector<LorepackArgument> given = raw_arguments(arguments);
        LorepackStr *formatted;
        auto status = lorepack_text_format(&raw(), given.data(), given.size(), &formatted);
        if (status) return detail::last_error(status);
        detail::Unique<LorepackStr> owned(formatted);
        return std::string(lorepack::view(*owned));
    }

    // Formats into `buffer`, and gives the length without the NUL. If that is `capacity` or more,
    // nothing was written.
    Result<std::size_t> format_into(char *buffer, std::size_t capacity,
                                    const std::vector<Argument> &arguments = {}) const {
        std::vector<LorepackArgument> given = raw_arguments(arguments);
        std::size_t length;
        auto status = lorepack_text_format_into(&raw(), given.data(), given.size(), buffer,
                                                capacity, &length);
        if (status) return detail::last_error(status);
        return length;
    }

  private:
    static std::vector<LorepackArgument> raw_arguments(const std::vector<Argument> &arguments) {
        std::vector<LorepackArgument> given;
        given.reserve(arguments.size());
        for (const Argument &argument : arguments) {
            given.push_back({lorepack::str(argument.name), argument.value.raw()});
        }
        return given;
    }
};

} // namespace lorepack

#endif
