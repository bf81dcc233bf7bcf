// What a search finds.

#ifndef LOREPACK_HIT_HPP
#define LOREPACK_HIT_HPP

#include "record.hpp"

namespace lorepack {

// A part of a hit's text, which is either highlighted or not.
struct Piece {
    String text;
    bool is_match;
};

// A record that a search found, and why.
class Hit {
  public:
    // `hit` shares the ownership of the list that it is in.
    Hit(detail::PackOwner pack, std::shared_ptr<const LorepackHit> hit)
        : owner_(std::move(pack)), hit_(std::move(hit)) {}

    String table() const { return String(owner_, hit_->table); }
    Record record() const { return Record(owner_, hit_->record); }
    // The search path that leads from the record to the text.
    String path() const { return String(owner_, hit_->path); }
    // The record that holds the text: the target of the last ref on the path, or else `record`.
    Record source() const { return Record(owner_, hit_->source); }
    // The record's best text, as written.
    String text() const { return String(owner_, hit_->text); }
    // Whether it was found by forgiving a typo or a word too many, because nothing matched.
    bool is_near() const noexcept { return hit_->is_near; }

    // What to highlight, in bytes and in UTF-16 units.
    std::vector<LorepackRange> ranges() const { return {::begin(*hit_), ::end(*hit_)}; }

    // The whole text, cut at the ends of the highlights.
    std::vector<Piece> pieces() const {
        std::vector<Piece> all;
        std::size_t done = 0;
        for (const LorepackRange &range : *hit_) {
            if (range.start > done) all.push_back({slice(done, range.start), false});
            all.push_back({slice(range.start, range.end), true});
            done = range.end;
        }
        if (hit_->text.len > done) all.push_back({slice(done, hit_->text.len), false});
        return all;
    }

  private:
    String slice(std::size_t start, std::size_t stop) const {
        return String(owner_, LorepackStr{hit_->text.data + start, stop - start});
    }

    detail::PackOwner owner_;
    std::shared_ptr<const LorepackHit> hit_;
};

// A way to finish the word that is being typed.
struct Completion {
    // The word, as the texts most often spell it.
    std::string word;
    // What was typed, with that word in place of its last one.
    std::string query;
};

} // namespace lorepack

#endif
