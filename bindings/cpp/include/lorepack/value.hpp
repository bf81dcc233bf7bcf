// Values of any type, lists and maps.

#ifndef LOREPACK_VALUE_HPP
#define LOREPACK_VALUE_HPP

#include "iterator.hpp"
#include "text.hpp"

namespace lorepack {

class List;
class Map;
class Record;

// What a field, an element or a part of a key holds.
class Value : public detail::PackValue {
  public:
    using PackValue::PackValue;

    LorepackKind kind() const noexcept { return raw().kind; }
    bool is_null() const noexcept { return kind() == LOREPACK_KIND_NULL; }

    // Converts to `T`, which is one of these, or a `std::optional` of one if null is expected:
    //
    //     bool
    //     an integer type      for an integer or an enum's number that fits in it
    //     float, double        for a float
    //     String, std::string  for a string, a text, JSON or an enum's name
    //     Record               for a struct, a union or a ref
    //     Text, List, Map, Value
    template <class T> Result<T> as() const {
        if constexpr (std::is_same_v<T, Value>) {
            return *this;
        } else if constexpr (detail::is_optional<T>) {
            if (is_null()) return T();
            auto inner = as<typename T::value_type>();
            if (!inner.has_value()) return inner.error();
            return T(*std::move(inner));
        } else if constexpr (std::is_same_v<T, bool>) {
            if (kind() != LOREPACK_KIND_BOOL) return mismatch("a bool");
            return raw().integer != 0;
        } else if constexpr (std::is_integral_v<T>) {
            return as_integer<T>();
        } else if constexpr (std::is_floating_point_v<T>) {
            if (kind() != LOREPACK_KIND_FLOAT) return mismatch("a float");
            return static_cast<T>(raw().real);
        } else if constexpr (std::is_same_v<T, std::string>) {
            if (!has_string()) return mismatch("a string");
            return T(view(raw().string));
        } else if constexpr (std::is_same_v<T, String>) {
            if (!has_string()) return mismatch("a string");
            return T(owner(), raw());
        } else if constexpr (std::is_same_v<T, Text>) {
            if (kind() != LOREPACK_KIND_TEXT) return mismatch("a text");
            return T(owner(), raw());
        } else if constexpr (std::is_same_v<T, List>) {
            if (kind() != LOREPACK_KIND_LIST) return mismatch("a list");
            return T(owner(), raw());
        } else if constexpr (std::is_same_v<T, Map>) {
            if (kind() != LOREPACK_KIND_MAP) return mismatch("a map");
            return T(owner(), raw());
        } else {
            static_assert(std::is_same_v<T, Record>, "A value cannot be read as this type.");
            if (!has_record()) return mismatch("a record");
            return T(owner(), raw().record);
        }
    }

  private:
    template <class T> Result<T> as_integer() const {
        bool is_signed = kind() == LOREPACK_KIND_INT || kind() == LOREPACK_KIND_ENUM;
        if (!is_signed && kind() != LOREPACK_KIND_UINT64) return mismatch("an integer");

        // The number fits if it comes back with the same bits and the same sign.
        T narrowed = static_cast<T>(raw().integer);
        bool has_same_bits = static_cast<std::int64_t>(narrowed) == raw().integer;
        bool has_same_sign = raw().integer >= 0 || is_signed == std::is_signed_v<T>;
        if (!has_same_bits || !has_same_sign) {
            return Error{LOREPACK_STATUS_WRONG_TYPE, "the number does not fit in this type"};
        }
        return narrowed;
    }

    bool has_string() const noexcept {
        return kind() == LOREPACK_KIND_STRING || kind() == LOREPACK_KIND_TEXT ||
               kind() == LOREPACK_KIND_JSON || kind() == LOREPACK_KIND_ENUM;
    }

    bool has_record() const noexcept {
        return kind() == LOREPACK_KIND_STRUCT || kind() == LOREPACK_KIND_UNION ||
               kind() == LOREPACK_KIND_REF;
    }

    Error mismatch(const char *wanted) const {
        if (is_null()) return {LOREPACK_STATUS_IS_NULL, "the value is null"};
        return {LOREPACK_STATUS_WRONG_TYPE, std::string("the value is not ") + wanted};
    }
};

// The elements of a list or a backref. Each is a `Result`, because it is read when it is reached.
class List : public detail::PackValue {
  public:
    using PackValue::PackValue;

    std::size_t size() const noexcept { return static_cast<std::size_t>(raw().integer); }
    bool empty() const noexcept { return size() == 0; }

    Result<Value> at(std::size_t index) const {
        LorepackValue element;
        auto status = lorepack_list_at(&raw(), index, &element);
        if (status) return detail::last_error(status);
        return Value(owner(), element);
    }

    Iterator<List, Result<Value>> begin() const { return {this, 0}; }
    Iterator<List, Result<Value>> end() const { return {this, size()}; }
};

// A map. Its elements are records with the fields `key` and `value`.
class Map : public List {
  public:
    using List::List;

    // The value for `key`, or an error with `LOREPACK_STATUS_NOT_FOUND`.
    template <class Key> Result<Value> get(const Key &key) const {
        LorepackValue wanted = detail::to_raw(key);
        LorepackValue found;
        if (auto status = lorepack_map_get(&raw(), &wanted, &found)) {
            return detail::last_error(status);
        }
        return Value(owner(), found);
    }
};

} // namespace lorepack

#endif
