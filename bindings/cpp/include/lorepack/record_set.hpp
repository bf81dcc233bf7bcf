// Sets of records, which narrow queries and searches.

#ifndef LOREPACK_RECORD_SET_HPP
#define LOREPACK_RECORD_SET_HPP

#include "scalar.hpp"

namespace lorepack {

// Some records of one table, such as the monsters that the player has met. It serves every
// language of its pack. A query or a search that was given the set sees it as it is at each run.
//
// No thread may change a set while another uses it, or runs a query or a search that has it.
class RecordSet {
  public:
    // Takes the ownership of `set`. Programs call `Table::new_set` instead.
    explicit RecordSet(LorepackRecordSet *set) : set_(detail::share(set)) {}
    RecordSet(RecordSet &&) = default;
    RecordSet &operator=(RecordSet &&) = default;

    // Gives false if the set has the record already, or if the table lacks it.
    template <class... Parts> Result<bool> insert(const Parts &...key) {
        return with_key(lorepack_record_set_insert, key...);
    }

    // Gives false if the set did not have the record.
    template <class... Parts> Result<bool> remove(const Parts &...key) {
        return with_key(lorepack_record_set_remove, key...);
    }

    template <class... Parts> Result<bool> contains(const Parts &...key) const {
        return with_key(lorepack_record_set_contains, key...);
    }

    // These two calls fail only on a set that has been moved from, which then acts as empty.
    void clear() noexcept { lorepack_record_set_clear(set_.get()); }

    std::size_t size() const noexcept {
        std::size_t count;
        lorepack_record_set_len(set_.get(), &count);
        return count;
    }

    const std::shared_ptr<LorepackRecordSet> &handle() const noexcept { return set_; }

  private:
    template <class Function, class... Parts>
    Result<bool> with_key(Function function, const Parts &...key) const {
        auto parts = detail::raw_key(key...);
        bool answer;
        auto status = function(set_.get(), parts.data(), parts.size(), &answer);
        if (status) return detail::last_error(status);
        return answer;
    }

    std::shared_ptr<LorepackRecordSet> set_;
};

} // namespace lorepack

#endif
