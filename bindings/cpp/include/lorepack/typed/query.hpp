// Queries, searches and record sets of one generated type.
//
// Where a method takes `build`, that is a function from the table's paths to a condition or a path,
// such as `[](auto it) { return it.level() >= 20; }`.

#ifndef LOREPACK_TYPED_QUERY_HPP
#define LOREPACK_TYPED_QUERY_HPP

#include "path.hpp"
#include "read.hpp"

namespace lorepack::typed {

template <class R, class Build> Condition build_condition(Build build) {
    return build(typename R::Paths(""));
}

template <class R, class Build> std::string build_path(Build build) {
    return build(typename R::Paths("")).path_text();
}

// A set of records of the type `R`, whose keys have the types `Key`.
template <class R, class... Key> class RecordSet : public lorepack::RecordSet {
  public:
    explicit RecordSet(lorepack::RecordSet set) : lorepack::RecordSet(std::move(set)) {}

    Result<bool> insert(const Key &...key) { return lorepack::RecordSet::insert(key...); }
    Result<bool> remove(const Key &...key) { return lorepack::RecordSet::remove(key...); }
    Result<bool> contains(const Key &...key) const { return lorepack::RecordSet::contains(key...); }
};

template <class R> class [[nodiscard]] Query {
  public:
    Query(lorepack::Query query, const Node &root) : query_(std::move(query)), root_(&root) {}

    template <class... Key> Query within(const RecordSet<R, Key...> &set) const {
        return Query(query_.within(set), *root_);
    }

    template <class Build> Query sort(Build build) const {
        return Query(query_.sort(build_path<R>(build)), *root_);
    }

    template <class Build> Query sort_descending(Build build) const {
        return Query(query_.sort_descending(build_path<R>(build)), *root_);
    }

    Result<std::vector<R>> rows(std::size_t limit = no_limit, std::size_t offset = 0) const {
        Result<std::vector<Record>> found = query_.rows(limit, offset);
        if (!found) return found.error();
        std::vector<R> records;
        records.reserve(found->size());
        for (Record &record : *found) records.emplace_back(std::move(record), *root_);
        return records;
    }

    Result<std::size_t> count() const { return query_.count(); }

    template <class Build> Result<std::vector<Tally>> count_by(Build build) const {
        return query_.count_by(build_path<R>(build));
    }

    const lorepack::Query &untyped() const noexcept { return query_; }

  private:
    lorepack::Query query_;
    const Node *root_;
};

template <class R> class Hit : public lorepack::Hit {
  public:
    Hit(lorepack::Hit hit, R found) : lorepack::Hit(std::move(hit)), record_(std::move(found)) {}

    R record() const { return record_; }

  private:
    R record_;
};

template <class R> class [[nodiscard]] Search {
  public:
    // `owner` keeps `root` alive.
    Search(lorepack::Search search, detail::PackOwner owner, const Node &root)
        : search_(std::move(search)), owner_(std::move(owner)), root_(&root) {}

    template <class Build> Search filter(Build build) const {
        Condition condition = build_condition<R>(build);
        return with(search_.filter(condition.text(), condition.parameters()));
    }

    template <class... Key> Search within(const RecordSet<R, Key...> &set) const {
        return with(search_.within(set));
    }

    Search through(const lorepack::RecordSet &set) const { return with(search_.through(set)); }
    Search exact() const { return with(search_.exact()); }

    template <class Build> Search sort(Build build) const {
        return with(search_.sort(build_path<R>(build)));
    }

    template <class Build> Search sort_descending(Build build) const {
        return with(search_.sort_descending(build_path<R>(build)));
    }

    Result<std::vector<Hit<R>>> hits(std::size_t limit = no_limit, std::size_t offset = 0) const {
        Result<std::vector<lorepack::Hit>> found = search_.hits(limit, offset);
        if (!found) return found.error();
        std::vector<Hit<R>> page;
        page.reserve(found->size());
        for (lorepack::Hit &hit : *found) {
            // `Table::tab_of` can be given a search of another pack.
            LorepackRecord raw = hit.record().raw();
            if (raw.pack != owner_.get() || raw.field != root_->field) {
                return Error{LOREPACK_STATUS_INVALID_ARGUMENT, "the search is of another pack"};
            }
            page.emplace_back(std::move(hit), R(Record(owner_, raw), *root_));
        }
        return page;
    }

    Result<std::size_t> count() const { return search_.count(); }
    Result<bool> is_near() const { return search_.is_near(); }

    const lorepack::Search &untyped() const noexcept { return search_; }

  private:
    Search with(lorepack::Search search) const { return Search(std::move(search), owner_, *root_); }

    lorepack::Search search_;
    detail::PackOwner owner_;
    const Node *root_;
};

} // namespace lorepack::typed

#endif
