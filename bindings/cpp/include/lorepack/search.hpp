// The search box.

#ifndef LOREPACK_SEARCH_HPP
#define LOREPACK_SEARCH_HPP

#include "hit.hpp"
#include "query.hpp"

namespace lorepack {

// A search for what a player typed. The methods that narrow or sort it return a new search. A
// mistake in its tables, filters or paths is reported when it runs.
class [[nodiscard]] Search {
  public:
    // Programs call `Pack::search` or `Table::search` instead.
    Search(detail::PackOwner pack, std::string_view typed, std::vector<std::string> tables)
        : owner_(std::move(pack)) {
        steps_.create = [raw_pack = owner_.get(), text = std::string(typed),
                         names = std::move(tables)](LorepackSearch **search) {
            std::vector<LorepackStr> raw = detail::raw_strings(names);
            return lorepack_search_new(raw_pack, raw.data(), raw.size(), str(text), search);
        };
    }

    // Keeps only the records that match. `parameters` are the filter's `?1`, `?2` and so on.
    Search filter(std::string_view text, const std::vector<Scalar> &parameters = {}) const {
        return with([copy = std::string(text), parameters](LorepackSearch *search) {
            std::vector<LorepackValue> raw = detail::raw_values(parameters);
            return lorepack_search_filter(search, str(copy), raw.data(), raw.size());
        });
    }

    Search filter(const Filter &prepared, const std::vector<Scalar> &parameters = {}) const {
        return with([prepared, parameters](LorepackSearch *search) {
            std::vector<LorepackValue> raw = detail::raw_values(parameters);
            return lorepack_search_filter_prepared(search, prepared.raw(), raw.data(), raw.size());
        });
    }

    // Looks through only these of the tables' search paths.
    Search paths(const std::vector<std::string> &names) const {
        return with([names](LorepackSearch *search) {
            std::vector<LorepackStr> raw = detail::raw_strings(names);
            return lorepack_search_paths(search, raw.data(), raw.size());
        });
    }

    // Makes the set's table give only the hits that are in `set`.
    Search within(const RecordSet &set) const {
        return with([handle = set.handle()](LorepackSearch *search) {
            return lorepack_search_within(search, handle.get());
        });
    }

    // Follows refs into the set's table only to the records in `set`.
    Search through(const RecordSet &set) const {
        return with([handle = set.handle()](LorepackSearch *search) {
            return lorepack_search_through(search, handle.get());
        });
    }

    // Orders the hits by a dotted path, or by `$label`, instead of by rank.
    Search sort(std::string_view path) const { return sorted(path, false); }
    Search sort_descending(std::string_view path) const { return sorted(path, true); }

    // Keeps one table's hits, which are as many as `count_by_table` says.
    Search tab(std::string_view table) const {
        return with([name = std::string(table)](LorepackSearch *search) {
            return lorepack_search_tab(search, str(name));
        });
    }

    // Finds only what matches as typed in one text.
    Search exact() const { return with(lorepack_search_exact); }

    // Runs the search, skips `offset` hits, and gives `limit` at most. The fewer, the quicker.
    Result<std::vector<Hit>> hits(std::size_t limit = no_limit, std::size_t offset = 0) const {
        auto search = steps_.run();
        if (!search) return search.error();
        LorepackHits *found;
        auto status = lorepack_search_hits(search->get(), offset, limit, &found);
        if (status) return detail::last_error(status);
        std::shared_ptr<LorepackHits> list = detail::share(found);

        std::vector<Hit> page;
        page.reserve(list->len);
        for (const LorepackHit &hit : *list) {
            page.emplace_back(owner_, std::shared_ptr<const LorepackHit>(list, &hit));
        }
        return page;
    }

    // The words that can finish the one that is being typed, best first.
    Result<std::vector<Completion>> completions(std::size_t limit = no_limit,
                                                std::size_t offset = 0) const {
        auto search = steps_.run();
        if (!search) return search.error();
        LorepackCompletions *found;
        auto status = lorepack_search_completions(search->get(), offset, limit, &found);
        if (status) return detail::last_error(status);
        detail::Unique<LorepackCompletions> owned(found);

        std::vector<Completion> page;
        for (const LorepackCompletion &each : *owned) {
            page.push_back({std::string(view(each.word)), std::string(view(each.query))});
        }
        return page;
    }

    Result<std::size_t> count() const {
        auto search = steps_.run();
        if (!search) return search.error();
        std::size_t total;
        auto status = lorepack_search_count(search->get(), &total);
        if (status) return detail::last_error(status);
        return total;
    }

    // Whether the hits and the counts are only near what was typed, because nothing matched.
    Result<bool> is_near() const {
        auto search = steps_.run();
        if (!search) return search.error();
        bool answer;
        auto status = lorepack_search_is_near(search->get(), &answer);
        if (status) return detail::last_error(status);
        return answer;
    }

    // The number of hits in each table that has any, the largest first.
    Result<std::vector<Tally>> count_by_table() const {
        auto search = steps_.run();
        if (!search) return search.error();
        LorepackTallies *tallies;
        auto status = lorepack_search_count_by_table(search->get(), &tallies);
        if (status) return detail::last_error(status);
        return detail::take_tallies(owner_, tallies);
    }

    // How many hits of each table have each value at a dotted path.
    Result<std::vector<Tally>> count_by(std::string_view path) const {
        auto search = steps_.run();
        if (!search) return search.error();
        LorepackTallies *tallies;
        auto status = lorepack_search_count_by(search->get(), str(path), &tallies);
        if (status) return detail::last_error(status);
        return detail::take_tallies(owner_, tallies);
    }

  private:
    Search with(std::function<LorepackStatus(LorepackSearch *)> change) const {
        Search changed = *this;
        changed.steps_.changes.push_back(std::move(change));
        return changed;
    }

    Search sorted(std::string_view path, bool is_descending) const {
        return with([copy = std::string(path), is_descending](LorepackSearch *search) {
            return lorepack_search_sort(search, str(copy), is_descending);
        });
    }

    detail::PackOwner owner_;
    detail::Steps<LorepackSearch> steps_;
};

} // namespace lorepack

#endif
