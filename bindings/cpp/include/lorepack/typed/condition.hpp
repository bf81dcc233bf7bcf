// Filters that are built from typed paths. Their values are always passed as parameters.

#ifndef LOREPACK_TYPED_CONDITION_HPP
#define LOREPACK_TYPED_CONDITION_HPP

#include "../scalar.hpp"

namespace lorepack::typed {

// A test of records. Combine conditions with &&, || and !.
class [[nodiscard]] Condition {
  public:
    // Paths call this. `text` is a filter, or a part of one.
    explicit Condition(std::string text) { texts_.push_back(std::move(text)); }

    void append(std::string_view text) { texts_.back() += text; }

    void append_parameter(Scalar value) {
        parameters_.push_back(std::move(value));
        texts_.emplace_back();
    }

    void append(const Condition &other) {
        append(other.texts_[0]);
        for (std::size_t index = 0; index < other.parameters_.size(); index++) {
            append_parameter(other.parameters_[index]);
            append(other.texts_[index + 1]);
        }
    }

    // The filter, with `?1`, `?2` and so on for the parameters.
    std::string text() const {
        std::string filter = texts_[0];
        for (std::size_t number = 1; number < texts_.size(); number++) {
            filter += "?" + std::to_string(number) + texts_[number];
        }
        return filter;
    }

    const std::vector<Scalar> &parameters() const noexcept { return parameters_; }

    friend Condition operator&&(const Condition &a, const Condition &b) {
        return join(a, Joiner::And, b);
    }

    friend Condition operator||(const Condition &a, const Condition &b) {
        return join(a, Joiner::Or, b);
    }

    friend Condition operator!(const Condition &condition) {
        Condition negated("not ");
        negated.append_operand(condition);
        return negated;
    }

  private:
    enum class Joiner { Neither, And, Or };

    static Condition join(const Condition &left, Joiner joiner, const Condition &right) {
        Condition joined("");
        joined.joiner_ = joiner;
        joined.append_operand(left);
        joined.append(joiner == Joiner::And ? " and " : " or ");
        joined.append_operand(right);
        return joined;
    }

    // A chain of one operator gets no parentheses, so that a long one is not too deep to parse.
    void append_operand(const Condition &operand) {
        bool needs_parentheses = operand.joiner_ != Joiner::Neither && operand.joiner_ != joiner_;
        if (needs_parentheses) append("(");
        append(operand);
        if (needs_parentheses) append(")");
    }

    // Each parameter stands between two of the texts.
    std::vector<std::string> texts_;
    std::vector<Scalar> parameters_;
    Joiner joiner_ = Joiner::Neither;
};

} // namespace lorepack::typed

#endif
