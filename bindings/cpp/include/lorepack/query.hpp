// Filters, sorts and counts.

#ifndef LOREPACK_QUERY_HPP
#define LOREPACK_QUERY_HPP

#include <functional>

#include "record.hpp"
#include "record_set.hpp"

namespace lorepack {

// The limit that gives every result.
inline constexpr std::size_t no_limit = SIZE_MAX;

// A filter that has been checked against a table, and is not parsed again when it runs. It serves
// every language of its pack.
class Filter {
  public:
    // Takes the ownership of `filter`. Programs call `Table::prepare` instead.
    explicit Filter(LorepackFilter *filter) : filter_(detail::share(filter)) {}

    const LorepackFilter *raw() const noexcept { return filter_.get(); }

  private:
    std::shared_ptr<const LorepackFilter> filter_;
};

// A value, and how many records of a table have it.
struct Tally {
    Value value;
    String table;
    std::size_t count;
};

namespace detail {

// Converts the tallies, and frees them.
inline std::vector<Tally> take_tallies(const PackOwner &pack, LorepackTallies *list) {
    Unique<LorepackTallies> owned(list);
    std::vector<Tally> tallies;
    for (const LorepackTally &tally : *owned) {
        tallies.push_back({Value(pack, tally.value), String(pack, tally.table), tally.count});
    }
    return tallies;
}

// The C calls that put a query or a search together. They are made anew for each run, so that a
// query or a search can be copied, and shared between threads.
template <class Raw> struct Steps {
    std::function<LorepackStatus(Raw **)> create;
    std::vector<std::function<LorepackStatus(Raw *)>> changes;

    Result<Unique<Raw>> run() const {
        if (!create) return Error{LOREPACK_STATUS_INVALID_ARGUMENT, "it was used after a move"};
        Raw *created;
        if (auto status = create(&created)) return last_error(status);
        Unique<Raw> owned(created);
        for (const auto &change : changes) {
            if (auto status = change(owned.get())) return last_error(status);
        }
        return Result<Unique<Raw>>(std::move(owned));
    }
};

} // namespace detail

// Some of a table's records, in some order. The methods that narrow or sort it return a new query.
// A mistake in its filter or its paths is reported when it runs.
class [[nodiscard]] Query {
  public:
    // Programs call `Table::all` or `Table::filter` instead.
    Query(detail::PackOwner pack, const LorepackTable &table, detail::Steps<LorepackQuery> steps)
        : owner_(std::move(pack)), table_(table), steps_(std::move(steps)) {}

    // Keeps only the records that are in `set`.
    Query within(const RecordSet &set) const {
        return with([handle = set.handle()](LorepackQuery *query) {
            return lorepack_query_within(query, handle.get());
        });
    }

    // Sorts by a dotted path, or by `$label`. A further call breaks ties.
    Query sort(std::string_view path) const { return sorted(path, false); }
    Query sort_descending(std::string_view path) const { return sorted(path, true); }

    // Runs the query, skips `offset` records, and gives `limit` at most.
    Result<std::vector<Record>> rows(std::size_t limit = no_limit, std::size_t offset = 0) const {
        auto query = steps_.run();
        if (!query) return query.error();
        LorepackRows *found;
        auto status = lorepack_query_rows(query->get(), offset, limit, &found);
        if (status) return detail::last_error(status);
        detail::Unique<LorepackRows> owned(found);

        std::vector<Record> records;
        records.reserve(owned->len);
        for (std::uint32_t position : *owned) {
            LorepackRecord record;
            status = lorepack_table_at(&table_, position, &record);
            if (status) return detail::last_error(status);
            records.emplace_back(owner_, record);
        }
        return records;
    }

    Result<std::size_t> count() const {
        auto query = steps_.run();
        if (!query) return query.error();
        std::size_t total;
        auto status = lorepack_query_count(query->get(), &total);
        if (status) return detail::last_error(status);
        return total;
    }

    // How many of the records have each value at a dotted path, the commonest value first.
    Result<std::vector<Tally>> count_by(std::string_view path) const {
        auto query = steps_.run();
        if (!query) return query.error();
        LorepackTallies *tallies;
        auto status = lorepack_query_count_by(query->get(), str(path), &tallies);
        if (status) return detail::last_error(status);
        return detail::take_tallies(owner_, tallies);
    }

  private:
    Query with(std::function<LorepackStatus(LorepackQuery *)> change) const {
        Query changed = *this;
        changed.steps_.changes.push_back(std::move(change));
        return changed;
    }

    Query sorted(std::string_view path, bool is_descending) const {
        return with([copy = std::string(path), is_descending](LorepackQuery *query) {
            return lorepack_query_sort(query, str(copy), is_descending);
        });
    }

    detail::PackOwner owner_;
    LorepackTable table_;
    detail::Steps<LorepackQuery> steps_;
};

} // namespace lorepack

#endif
