// The header's rules on arguments, ownership and threads, from C++, on the packs in the working folder.

#include <cstdio>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <thread>
#include <tuple>
#include <unistd.h>
#include <vector>

#include "lorepack.h"

using lorepack::out;
using lorepack::Owned;
using lorepack::str;
using lorepack::view;

#define CHECK(truth) check(truth, #truth, __LINE__)
#define GIVES(status, call) CHECK((call) == LOREPACK_STATUS_##status)

static void check(bool truth, const char *text, int line) {
    if (truth) return;
    std::fprintf(stderr, "line %d: %s (last error: %s)\n", line, text, lorepack_last_error());
    std::exit(1);
}

static std::string contents(const char *path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

static Owned<LorepackPack> open_pack(const char *folder) {
    Owned<LorepackPack> pack;
    GIVES(OK, lorepack_pack_open(str(folder), out(pack)));
    return pack;
}

static LorepackTable table_of(const Owned<LorepackPack> &pack, const char *name) {
    LorepackTable table;
    GIVES(OK, lorepack_pack_table(pack.get(), str(name), &table));
    return table;
}

static LorepackRecord item_of(const Owned<LorepackPack> &pack, int id) {
    LorepackTable items = table_of(pack, "item");
    LorepackValue key = lorepack_int(id);
    LorepackRecord item;
    GIVES(OK, lorepack_table_get(&items, &key, 1, &item));
    return item;
}

static std::string_view name_of(LorepackRecord record) {
    LorepackStr name;
    GIVES(OK, lorepack_record_get_string(&record, str("name"), &name));
    return view(name);
}

// Calls a function with zeros for its arguments, and room for its result.
template <class Out> static LorepackStatus with_zeros(LorepackStatus (*call)(LorepackStr, Out *)) {
    Out result;
    return call(lorepack_str(nullptr), &result);
}
template <class... Arguments> static LorepackStatus with_zeros(LorepackStatus (*call)(Arguments...)) {
    alignas(16) char room[256];
    size_t place = 0;
    auto argument = [&](auto zero) {
        if constexpr (std::is_pointer_v<decltype(zero)> && !std::is_function_v<std::remove_pointer_t<decltype(zero)>>) {
            if (++place == sizeof...(Arguments) && place > 1) return reinterpret_cast<decltype(zero)>(room);
        } else {
            place++;
        }
        return zero;
    };
    // Braces evaluate from the left.
    return std::apply(call, std::tuple<Arguments...>{argument(Arguments{})...});
}

template <class... Calls> static void all_refuse_zeros(Calls... calls) {
    (GIVES(INVALID_ARGUMENT, with_zeros(calls)), ...);
}

static void nulls_are_errors() {
    CHECK(lorepack_abi_version() == LOREPACK_ABI_VERSION);
    all_refuse_zeros(lorepack_pack_open, lorepack_pack_read, lorepack_pack_newer, lorepack_pack_from_files,
                     lorepack_pack_with_language, lorepack_pack_with_language_file, lorepack_pack_info,
                     lorepack_pack_built_languages,
                     lorepack_pack_languages, lorepack_pack_fingerprint, lorepack_pack_warm_up_search,
                     lorepack_pack_bind, lorepack_pack_table, lorepack_pack_table_at, lorepack_field_info,
                     lorepack_field_child, lorepack_table_get, lorepack_table_at, lorepack_table_field,
                     lorepack_table_fingerprint, lorepack_record_get, lorepack_record_read, lorepack_record_get_bool,
                     lorepack_record_get_int, lorepack_record_get_uint64,
                     lorepack_record_get_float, lorepack_record_get_string,
                     lorepack_record_get_record, lorepack_record_key, lorepack_record_field_count,
                     lorepack_record_field_at, lorepack_list_at, lorepack_map_get, lorepack_query_new,
                     lorepack_query_sort, lorepack_query_rows, lorepack_query_count, lorepack_query_count_by,
                     lorepack_search_new, lorepack_search_filter, lorepack_search_paths, lorepack_search_exact,
                     lorepack_search_hits, lorepack_search_completions, lorepack_search_count,
                     lorepack_search_count_by);
    lorepack_free(nullptr);

    Owned<LorepackPack> pack = open_pack("game");
    Owned<LorepackFile> file;
    LorepackTable table = table_of(pack, "item");
    LorepackRecord record = item_of(pack, 1);
    LorepackValue value;
    GIVES(INVALID_ARGUMENT, lorepack_pack_open(str("game"), nullptr));
    GIVES(INVALID_ARGUMENT, lorepack_file_copy(nullptr, 1, out(file)));
    GIVES(INVALID_ARGUMENT, lorepack_file_copy("", SIZE_MAX, out(file)));
    GIVES(INVALID_ARGUMENT, lorepack_record_read(&record, nullptr, &value));
    GIVES(INVALID_ARGUMENT, lorepack_table_get(&table, nullptr, 1, &record));
    // A failed call leaves zeros, which the next one refuses.
    GIVES(INVALID_ARGUMENT, lorepack_record_get(&record, str("id"), &value));
    GIVES(INVALID_ARGUMENT, lorepack_pack_table(pack.get(), str("\xff"), &table));
    CHECK(std::string(lorepack_last_error()) == "`name` is not UTF-8");
    GIVES(INVALID_ARGUMENT, lorepack_table_at(&table, 0, &record));
}

static void ranges_and_types_are_checked() {
    Owned<LorepackPack> pack = open_pack("oddities"), other = open_pack("oddities");
    LorepackTable items = table_of(pack, "item"), foreign = table_of(other, "item"), table;
    LorepackRecord sword = item_of(pack, 1), record = sword;
    LorepackValue list, value;
    const LorepackField *field;
    int64_t number;
    double real;
    bool truth;
    uint64_t large;
    record.position = 2;
    GIVES(OUT_OF_RANGE, lorepack_record_get(&record, str("id"), &value));
    GIVES(OUT_OF_RANGE, lorepack_table_at(&items, 2, &record));
    GIVES(OUT_OF_RANGE, lorepack_table_at(&items, SIZE_MAX / 2 + 1, &record));
    GIVES(OUT_OF_RANGE, lorepack_pack_table_at(pack.get(), 4, &table));
    GIVES(OUT_OF_RANGE, lorepack_record_key(&sword, 1, &value));
    GIVES(OUT_OF_RANGE, lorepack_record_field_at(&sword, 99, &field));
    GIVES(OUT_OF_RANGE, lorepack_field_child(items.field, 99, &field));
    GIVES(OK, lorepack_record_get(&sword, str("grid"), &list));
    GIVES(OUT_OF_RANGE, lorepack_list_at(&list, 2, &value));
    GIVES(WRONG_TYPE, lorepack_map_get(&list, &list, &value));
    GIVES(WRONG_TYPE, lorepack_record_get(&list.record, str("self"), &value));
    GIVES(INVALID_ARGUMENT, lorepack_table_get(&items, &list, 1, &record));

    GIVES(OK, lorepack_table_field(&foreign, str("id"), &field));
    GIVES(INVALID_ARGUMENT, lorepack_record_read(&sword, field, &value));
    GIVES(UNKNOWN_NAME, lorepack_record_get_int(&sword, str("di"), &number));
    GIVES(WRONG_TYPE, lorepack_record_get_int(&sword, str("constructor"), &number));
    GIVES(WRONG_TYPE, lorepack_record_get_float(&sword, str("id"), &real));
    GIVES(IS_NULL, lorepack_record_get_int(&sword, str("class"), &number));
    CHECK(!lorepack_record_get_int(&sword, str("type"), &number) && number == 5);
    CHECK(!lorepack_record_get_uint64(&sword, str("constructor"), &large) && large == UINT64_MAX);
    CHECK(!lorepack_record_get_bool(&sword, str("max_hp"), &truth) && truth);
    CHECK(!lorepack_record_get_float(&sword, str("1 \"b\" */"), &real) && real == 0.5);
    GIVES(OK, lorepack_record_get_record(&sword, str("main"), &record));
    GIVES(OK, lorepack_record_get(&record, str("item"), &value));
    CHECK(!lorepack_table_get(&items, &value, 1, &record) && name_of(record) == "Arc");
}

static void packs_open_from_bytes_and_ranges() {
    const std::string data = contents("game/data.lore"), texts = contents("game/text.en.lore");
    std::ofstream("archive", std::ios::binary) << "odd" << data << texts;
    Owned<LorepackFile> first, second;
    Owned<LorepackPack> pack;
    auto open_both = [&] {
        LorepackFile *languages[] = {second.get()};
        GIVES(OK, lorepack_pack_from_files(first.get(), languages, 1, out(pack)));
        first.reset();
        second.reset();
        CHECK(name_of(item_of(pack, 1)) == "Fresh Resin");
    };

    int descriptor = open("archive", O_RDONLY), releases = 0;
    GIVES(OK, lorepack_file_map(str("archive"), 3, data.size(), out(first)));
    GIVES(OK, lorepack_file_map_descriptor(descriptor, 3 + data.size(), UINT64_MAX, out(second)));
    CHECK(close(descriptor) == 0);
    open_both();
    GIVES(IO, lorepack_file_map(str("archive"), 4 + data.size(), texts.size(), out(first)));
    GIVES(IO, lorepack_file_map(str("archive"), UINT64_MAX, 2, out(first)));
    GIVES(IO, lorepack_file_map_descriptor(-1, 0, 1, out(first)));

    auto release = [](void *count) { ++*static_cast<int *>(count); };
    GIVES(OK, lorepack_file_borrow(data.data(), data.size(), release, &releases, out(first)));
    GIVES(OK, lorepack_file_copy(texts.data(), texts.size(), out(second)));
    GIVES(BAD_FILE, lorepack_pack_from_files(second.get(), nullptr, 0, out(pack)));
    open_both();
    CHECK(releases == 0);
    pack.reset();
    CHECK(releases == 1);
}

static void a_pack_follows_its_folder() {
    namespace fs = std::filesystem;
    fs::remove_all("live");
    fs::copy("game", "live");
    Owned<LorepackPack> pack, newer;
    GIVES(OK, lorepack_pack_read(str("live"), out(pack)));
    GIVES(OK, lorepack_pack_newer(pack.get(), out(newer)));
    CHECK(!newer);
    fs::remove_all("live");
    fs::copy("oddities", "live");
    GIVES(REPLACED, lorepack_pack_with_language(pack.get(), str("en"), out(newer)));
    GIVES(OK, lorepack_pack_newer(pack.get(), out(newer)));
    CHECK(name_of(item_of(newer, 1)) == "Épée" && name_of(item_of(pack, 1)) == "Résine fraîche");
}

static void a_language_from_a_file_is_kept() {
    namespace fs = std::filesystem;
    fs::remove_all("partial");
    fs::copy("game", "partial");
    fs::remove("partial/text.en.lore");
    const std::string texts = contents("game/text.en.lore");
    Owned<LorepackPack> installed = open_pack("partial");
    Owned<LorepackPack> english, french, again, newer;
    Owned<LorepackFile> file;
    Owned<LorepackStrings> tags;
    CHECK(!lorepack_pack_languages(installed.get(), out(tags)) && tags->len == 2);
    CHECK(!lorepack_pack_built_languages(installed.get(), out(tags)) && tags->len == 3 && view(tags->items[0]) == "en");

    GIVES(OK, lorepack_file_copy(texts.data(), texts.size(), out(file)));
    GIVES(OK, lorepack_pack_with_language_file(installed.get(), file.get(), out(english)));
    GIVES(OK, lorepack_pack_with_language(english.get(), str("fr"), out(french)));
    GIVES(OK, lorepack_pack_with_language(french.get(), str("en"), out(again)));
    CHECK(name_of(item_of(again, 1)) == "Fresh Resin");

    fs::copy("game/data.lore", "partial/next");
    fs::rename("partial/next", "partial/data.lore");
    GIVES(OK, lorepack_pack_newer(again.get(), out(newer)));
    CHECK(name_of(item_of(newer, 1)) == "Fresh Resin");
    fs::copy("oddities/data.lore", "partial/next");
    fs::rename("partial/next", "partial/data.lore");
    GIVES(BAD_FILE, lorepack_pack_newer(again.get(), out(newer)));
}

static void what_is_owned_is_freed_in_any_order() {
    Owned<LorepackPack> pack;
    Owned<LorepackSearch> search;
    Owned<LorepackHits> hits;
    CHECK(!lorepack_pack_open(str("game"), out(pack)) &&
          !lorepack_search_new(pack.get(), nullptr, 0, str("eclat"), out(search)));
    GIVES(NO_LANGUAGE, lorepack_pack_with_language(pack.get(), str("de"), out(pack)));
    GIVES(OK, lorepack_pack_with_language(pack.get(), str("en"), out(pack)));
    CHECK(name_of(item_of(pack, 4)) == "Amber Shard");
    pack.reset();
    GIVES(OK, lorepack_search_hits(search.get(), 0, 1, out(hits)));
    search.reset();
    CHECK(view(hits->items[0].text) == "Éclat d’ambre" && name_of(hits->items[0].record) == "Éclat d’ambre");
}

static void records_outlive_a_switch_of_language_in_place() {
    const std::string data = contents("game/data.lore");
    Owned<LorepackPack> pack = open_pack("game");
    LorepackRecord french = item_of(pack, 4);
    GIVES(OK, lorepack_pack_with_language(pack.get(), str("en"), out(pack)));
    std::string_view english = name_of(item_of(pack, 4));
    GIVES(OK, lorepack_pack_open(str("oddities"), out(pack)));
    Owned<LorepackPack> moved = std::move(pack);
    CHECK(name_of(french) == "Éclat d’ambre" && english == "Amber Shard");

    int releases = 0;
    auto release = [](void *count) { ++*static_cast<int *>(count); };
    Owned<LorepackFile> file;
    GIVES(OK, lorepack_file_borrow(data.data(), data.size(), release, &releases, out(file)));
    GIVES(OK, lorepack_pack_from_files(file.get(), nullptr, 0, out(moved)));
    file.reset();
    GIVES(OK, lorepack_pack_open(str("game"), out(moved)));
    CHECK(releases == 0);
    moved.free_replaced();
    CHECK(releases == 1 && name_of(item_of(moved, 4)) == "Éclat d’ambre");
}

static void threads_share_a_pack_and_keep_their_errors() {
    Owned<LorepackPack> pack = open_pack("game");
    std::vector<std::thread> threads;
    for (std::string name : {"a", "b", "c", "d"}) {
        threads.emplace_back([&pack, name] {
            LorepackTable table;
            Owned<LorepackSearch> search;
            Owned<LorepackHits> hits;
            GIVES(UNKNOWN_NAME, lorepack_pack_table(pack.get(), str(name), &table));
            GIVES(OK, lorepack_search_new(pack.get(), nullptr, 0, str("bouclire"), out(search)));
            GIVES(OK, lorepack_search_hits(search.get(), 0, SIZE_MAX, out(hits)));
            CHECK(hits->len == 2 && view(hits->items[0].text) == "Bouclier ambré");
            CHECK(std::string(lorepack_last_error()).find("`" + name + "`") != std::string::npos);
        });
    }
    for (std::thread &thread : threads) thread.join();
}

int main() {
    nulls_are_errors();
    ranges_and_types_are_checked();
    packs_open_from_bytes_and_ranges();
    a_pack_follows_its_folder();
    a_language_from_a_file_is_kept();
    what_is_owned_is_freed_in_any_order();
    records_outlive_a_switch_of_language_in_place();
    threads_share_a_pack_and_keep_their_errors();
}
