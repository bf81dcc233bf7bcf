// The C library's part of `run`.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <vector>

#include "lorepack.h"

constexpr size_t PASSES = 101;

static void check(LorepackStatus status) {
    if (status != LOREPACK_STATUS_OK) {
        throw std::runtime_error(lorepack_last_error());
    }
}

// Prints the median time of `work` for one input in ns, and the sum of its results.
template <class T, class Work> static void measure(const std::vector<T> &inputs, Work work) {
    std::vector<double> times(PASSES);
    size_t sum = 0;
    for (double &time : times) {
        auto start = std::chrono::steady_clock::now();
        sum = 0;
        for (const T &input : inputs) {
            sum += work(input);
        }
        std::chrono::duration<double, std::nano> elapsed = std::chrono::steady_clock::now() - start;
        time = elapsed.count();
    }
    std::sort(times.begin(), times.end());
    double median = times[PASSES / 2];
    std::printf("%.1f %zu ", median / static_cast<double>(inputs.size()), sum);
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

int main() {
    using namespace lorepack;
    Owned<LorepackPack> pack;
    LorepackTable items;
    const LorepackField *level;
    check(lorepack_pack_open(str("large"), out(pack)));
    check(lorepack_pack_table(pack.get(), str("item"), &items));
    check(lorepack_table_field(&items, str("level"), &level));

    measure(read_numbers("keys.txt"), [&](int64_t id) {
        LorepackValue value = lorepack_int(id);
        LorepackRecord item;
        check(lorepack_table_get(&items, &value, 1, &item));
        check(lorepack_record_read(&item, level, &value));
        return static_cast<size_t>(value.integer);
    });

    measure(read_lines("typed.txt"), [&](const std::string &typed) {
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
