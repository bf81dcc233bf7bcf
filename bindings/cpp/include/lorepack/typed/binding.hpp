// Where a pack has the fields that generated code names.

#ifndef LOREPACK_TYPED_BINDING_HPP
#define LOREPACK_TYPED_BINDING_HPP

#include <unordered_map>

#include "../pack.hpp"

namespace lorepack::typed {

struct Binding;

// A table or a field of the contract, which is the list of what generated code expects.
struct Node {
    const Binding *binding = nullptr;
    const LorepackField *field = nullptr;
    // These are in the contract's order. A union has its tag, and then its variants.
    std::vector<Node> children;
    // For an enum, this maps each value's number in the pack to its index in the contract.
    std::unordered_map<std::int64_t, std::size_t> choices;
};

// A pack that has been checked against a contract.
struct Binding {
    explicit Binding(Pack checked) : pack(std::move(checked)) {}
    // The nodes point back to it, so it stays where it is.
    Binding(const Binding &) = delete;
    Binding &operator=(const Binding &) = delete;

    // Finds every table and field of the contract, or names the one that does not fit. `names`
    // has the contract's tables, in its order.
    static Result<std::shared_ptr<const Binding>>
    make(const Pack &pack, std::string_view contract, const std::vector<std::string_view> &names) {
        LorepackNodes *found;
        auto status = lorepack_pack_bind(pack.raw(), str(contract), &found);
        if (status) return detail::last_error(status);
        detail::Unique<LorepackNodes> nodes(found);

        auto binding = std::make_shared<Binding>(pack);
        const LorepackNode *next = nodes->items;
        while (next != nodes->items + nodes->len) binding->roots.push_back(binding->take(next));
        for (std::string_view name : names) {
            Result<lorepack::Table> table = pack.table(name);
            if (!table) return table.error();
            binding->tables.push_back(table->raw());
        }
        return std::shared_ptr<const Binding>(std::move(binding));
    }

    Pack pack;
    // These two have an element for each table of the contract.
    std::vector<Node> roots;
    std::vector<LorepackTable> tables;

  private:
    // Reads one subtree from a list in preorder, and moves `next` past it.
    Node take(const LorepackNode *&next) const {
        Node node;
        node.binding = this;
        node.field = next->field;
        std::size_t child_count = next->child_count;
        next++;
        for (std::size_t index = 0; index < child_count; index++) {
            if (next->field) {
                node.children.push_back(take(next));
            } else {
                // A child with no field is one of an enum's values.
                node.choices[next->number] = index;
                next++;
            }
        }
        return node;
    }
};

} // namespace lorepack::typed

#endif
