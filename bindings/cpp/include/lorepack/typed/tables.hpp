// Typed tables, and the base of the generated class `Tables`.

#ifndef LOREPACK_TYPED_TABLES_HPP
#define LOREPACK_TYPED_TABLES_HPP

#include "query.hpp"

namespace lorepack::typed {

// A table of records of the type `R`, whose keys have the types `Key`.
template <class R, class... Key> class Table {
  public:
    using Set = RecordSet<R, Key...>;

    // The owner that all the records share points to the pack, but owns the whole binding. So one
    // count keeps both the pack and the nodes alive.
    explicit Table(const std::shared_ptr<const Binding> &binding)
        : owner_(binding, binding->pack.raw()), table_(owner_, binding->tables[R::table_index]),
          root_(&binding->roots[R::table_index]) {}

    std::size_t size() const noexcept { return table_.size(); }
    bool empty() const noexcept { return table_.empty(); }

    // The record with this key, or an error with `LOREPACK_STATUS_NOT_FOUND`.
    Result<R> get(const Key &...key) const { return wrap(table_.get(key...)); }

    // The record at this position in key order.
    Result<R> at(std::size_t position) const { return wrap(table_.at(position)); }

    Iterator<Table, Result<R>> begin() const { return {this, 0}; }
    Iterator<Table, Result<R>> end() const { return {this, size()}; }

    // Gives an untyped record its type, if it is one of this table's, in any language.
    std::optional<R> cast(const Record &record) const {
        LorepackRecord raw = record.raw();
        if (raw.field != table_.raw().field) return std::nullopt;
        raw.pack = owner_.get();
        return R(Record(owner_, raw), *root_);
    }

    Query<R> all() const { return Query<R>(table_.all(), *root_); }

    template <class Build> Query<R> filter(Build build) const {
        Condition condition = build_condition<R>(build);
        return Query<R>(table_.filter(condition.text(), condition.parameters()), *root_);
    }

    Search<R> search(std::string_view text) const {
        return Search<R>(table_.search(text), owner_, *root_);
    }

    // This table's part of a search of several tables.
    Search<R> tab_of(const lorepack::Search &whole) const {
        return Search<R>(whole.tab(table_.name()), owner_, *root_);
    }

    Result<Set> new_set() const { return wrap_set(table_.new_set()); }

    // Makes a set from keys, as `lorepack::Table::new_set` does.
    template <class Keys = std::vector<Scalar>> Result<Set> new_set(const Keys &keys) const {
        return wrap_set(table_.new_set(keys));
    }

    // Makes a set with the same keys as one of an older pack.
    Result<Set> carry_over(const Set &old) const { return wrap_set(Pack(owner_).carry_over(old)); }

    const lorepack::Table &untyped() const noexcept { return table_; }

  private:
    Result<R> wrap(Result<Record> record) const {
        if (!record) return record.error();
        return R(*std::move(record), *root_);
    }

    static Result<Set> wrap_set(Result<lorepack::RecordSet> set) {
        if (!set) return set.error();
        return Set(*std::move(set));
    }

    detail::PackOwner owner_;
    lorepack::Table table_;
    const Node *root_;
};

// `Self` is the generated class, which has the contract and a method for each table.
template <class Self> class TablesBase {
  public:
    explicit TablesBase(std::shared_ptr<const Binding> bound) : binding_(std::move(bound)) {}

    // Finds every table and field. If one is missing or has another type, the error names it.
    static Result<Self> from_pack(const Result<Pack> &opened) {
        if (!opened) return opened.error();
        auto bound = Binding::make(*opened, Self::contract_text(), Self::contract_tables());
        if (!bound) return bound.error();
        return Self(*std::move(bound));
    }

    static Result<Self> open(std::string_view folder) { return from_pack(Pack::open(folder)); }

    Result<Self> with_language(std::string_view tag) const {
        return from_pack(untyped().with_language(tag));
    }

    Result<Self> with_closest_language(const std::vector<std::string> &locales) const {
        return from_pack(untyped().with_closest_language(locales));
    }

    // The tables of the pack that is in the folder now, if a build or a patch has changed it.
    Result<std::optional<Self>> newer() const {
        Result<std::optional<Pack>> found = untyped().newer();
        if (!found.has_value()) return found.error();
        if (!found->has_value()) return std::optional<Self>();
        Result<Self> tables = from_pack(**found);
        if (!tables) return tables.error();
        return std::optional<Self>(*std::move(tables));
    }

    Pack untyped() const { return shared_binding()->pack; }

  protected:
    const std::shared_ptr<const Binding> &shared_binding() const {
        if (!binding_) detail::stop("tables were used after a move", "they have no pack");
        return binding_;
    }

  private:
    std::shared_ptr<const Binding> binding_;
};

} // namespace lorepack::typed

#endif
