// Iteration over tables, lists and maps, whose elements are read only when they are reached.

#ifndef LOREPACK_ITERATOR_HPP
#define LOREPACK_ITERATOR_HPP

#include <cstddef>
#include <iterator>
#include <utility>

namespace lorepack {

// Gives `container.at(index)` for each index. It must not outlive the container.
template <class Container, class Element> class Iterator {
  public:
    using iterator_category = std::input_iterator_tag;
    using value_type = Element;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = Element;

    Iterator() = default;
    Iterator(const Container *container, std::size_t index)
        : container_(container), index_(index) {}

    Element operator*() const { return container_->at(index_); }

    Iterator &operator++() {
        ++index_;
        return *this;
    }

    Iterator operator++(int) { return Iterator(container_, index_++); }

    bool operator==(const Iterator &other) const { return index_ == other.index_; }
    bool operator!=(const Iterator &other) const { return index_ != other.index_; }

  private:
    const Container *container_ = nullptr;
    std::size_t index_ = 0;
};

} // namespace lorepack

#endif
