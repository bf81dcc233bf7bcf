// The C library's part of `run`.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include "lorepack.h"

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds DURATION(400);

static void check(LorepackStatus status) {
    if (status != LOREPACK_STATUS_OK) {
        throw std::runtime_error(lorepack_last_error());
    }
}

// Prints the median time of `work` for one input in ns, and the sum of its results.
template <class T, class Work> static void measure(const char *workload, const std::vector<T> &inputs, Work work) {
    std::vector<double> times;
    size_t sum = 0;
    Clock::time_point end = Clock::now() + DURATION;
    while (Clock::now() < end) {
        Clock::time_point start = Clock::now();
        sum = 0;
        for (const T &input : inputs) {
            sum += work(input);
        }
        std::chrono::duration<double, std::nano> elapsed = Clock::now() - start;
        times.push_back(elapsed.count() / static_cast<double>(inputs.size()));
    }
    std::sort(times.begin(), times.end());
    std::printf("%s,%f,%zu\n", workload, times[times.size() / 2], sum);
}

static std::vector<int64_t> read_numbers(const char *path) {
    std::ifstream file(path);
    return std::vector<int64_t>(std::istream_iterator<int64_t>(file), {});
}

static std::vector<std::string> read_lines(const char *path) {
    std::ifstream file(path);
    std::vector<std::string> lines;
    std::string line;
    while (std::getline(file, line)) {
        lines.push_back(line);
    }
    return lines;
}

static const LorepackField *field_of(const LorepackTable &table, const char *name) {
    const LorepackField *field;
    check(lorepack_table_field(&table, lorepack_str(name), &field));
    return field;
}

static LorepackRecord get(const LorepackTable &table, const LorepackValue &key) {
    LorepackRecord record;
    check(lorepack_table_get(&table, &key, 1, &record));
    return record;
}

static LorepackValue read(const LorepackRecord &record, const LorepackField *field) {
    LorepackValue value;
    check(lorepack_record_read(&record, field, &value));
    return value;
}

int main() {
    using lorepack::out, lorepack::Owned, lorepack::str, lorepack::view;
    Owned<LorepackPack> pack;
    LorepackTable items;
    LorepackTable monsters;
    check(lorepack_pack_open(str("pack"), out(pack)));
    check(lorepack_pack_table(pack.get(), str("item"), &items));
    check(lorepack_pack_table(pack.get(), str("monster"), &monsters));
    const LorepackField *level = field_of(items, "level");
    const LorepackField *name = field_of(items, "name");
    const LorepackField *drops = field_of(monsters, "drops");
    const LorepackField *dropped = field_of(monsters, "drops.item");
    auto level_of = [&](const LorepackRecord &item) { return static_cast<size_t>(read(item, level).integer); };

    std::vector<int64_t> keys = read_numbers("keys.txt");
    measure("lookup", keys, [&](int64_t id) { return level_of(get(items, lorepack_int(id))); });
    measure("text", keys, [&](int64_t id) {
        LorepackValue text = read(get(items, lorepack_int(id)), name);
        return static_cast<size_t>(view(text.string).back() == '7');
    });
    measure("list", read_lines("slugs.txt"), [&](const std::string &slug) {
        LorepackValue list = read(get(monsters, lorepack_string(str(slug))), drops);
        size_t sum = 0;
        for (size_t index = 0; index < static_cast<size_t>(list.integer); index++) {
            LorepackValue drop;
            check(lorepack_list_at(&list, index, &drop));
            sum += level_of(read(drop.record, dropped).record);
        }
        return sum;
    });

    Owned<LorepackFilter> from_level;
    check(lorepack_filter_new(&items, str("level >= ?1"), out(from_level)));
    std::vector<int64_t> lowest_levels(100);
    std::iota(lowest_levels.begin(), lowest_levels.end(), 1);
    measure("page", lowest_levels, [&](int64_t lowest) {
        LorepackValue parameter = lorepack_int(lowest);
        Owned<LorepackQuery> query;
        Owned<LorepackRows> rows;
        check(lorepack_query_new_prepared(&items, from_level.get(), &parameter, 1, out(query)));
        check(lorepack_query_sort(query.get(), str("name"), false));
        check(lorepack_query_rows(query.get(), 40, 20, out(rows)));
        size_t sum = 0;
        for (size_t index = 0; index < rows->len; index++) {
            LorepackRecord item;
            check(lorepack_table_at(&items, rows->positions[index], &item));
            sum += level_of(item);
        }
        return sum;
    });

    measure("keystroke", read_lines("typed.txt"), [&](const std::string &typed) {
        Owned<LorepackSearch> search;
        Owned<LorepackHits> hits;
        check(lorepack_search_new(pack.get(), &items.name, 1, str(typed), out(search)));
        check(lorepack_search_hits(search.get(), 0, 20, out(hits)));
        size_t ranges = 0;
        for (const LorepackHit &hit : *hits) {
            ranges += hit.range_count;
        }
        return ranges;
    });
}
