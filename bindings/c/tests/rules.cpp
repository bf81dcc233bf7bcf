// Tests the header's rules on arguments, ownership and threads from C++. It uses the packs in the
// working folder.

#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>
#include <unistd.h>
#include <utility>
#include <vector>

#include "check.h"

namespace fs = std::filesystem;

using lorepack::out;
using lorepack::Owned;
using lorepack::str;
using lorepack::view;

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

// A release callback that counts its calls in the `int` at `count`.
static void count_release(void *count) { *static_cast<int *>(count) += 1; }

// Returns a zero for the argument at `index`. The last of several arguments is the function's `out`
// if it is a pointer, and that gets `result` instead.
template <class T> static T zero_argument(size_t index, size_t count, void *result) {
    if constexpr (std::is_pointer_v<T>) {
        if (index > 0 && index == count - 1) {
            return static_cast<T>(result);
        }
    }
    return T{};
}

template <class... Arguments, size_t... Indexes>
static LorepackStatus call_with_zeros(LorepackStatus (*function)(Arguments...), std::index_sequence<Indexes...>) {
    alignas(16) char result[256];
    return function(zero_argument<Arguments>(Indexes, sizeof...(Arguments), result)...);
}

// Calls a function with zeros for its arguments, and with a valid place for its result.
template <class... Arguments> static LorepackStatus with_zeros(LorepackStatus (*function)(Arguments...)) {
    return call_with_zeros(function, std::index_sequence_for<Arguments...>{});
}

// A zeroed string is a valid empty one, so a function that takes only a string gets a null string.
template <class Result> static LorepackStatus with_zeros(LorepackStatus (*function)(LorepackStr, Result *)) {
    Result result;
    return function(lorepack_str(nullptr), &result);
}

static void the_library_has_the_version_of_the_header() { CHECK(lorepack_abi_version() == LOREPACK_ABI_VERSION); }

static void zeroed_arguments_are_refused() {
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_pack_open));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_pack_read));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_pack_newer));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_pack_from_files));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_pack_with_language));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_pack_with_language_file));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_pack_with_closest_language));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_pack_closest_language));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_pack_info));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_pack_built_languages));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_pack_languages));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_pack_fingerprint));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_pack_warm_up_search));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_pack_bind));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_pack_table));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_pack_table_at));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_field_info));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_field_child));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_table_get));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_table_get_many));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_table_at));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_table_field));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_table_fingerprint));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_record_get));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_record_read));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_record_get_bool));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_record_get_int));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_record_get_uint64));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_record_get_float));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_record_get_string));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_record_get_record));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_record_key));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_record_field_count));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_record_field_at));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_list_at));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_map_get));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_query_new));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_query_sort));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_query_rows));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_query_count));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_query_count_by));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_search_new));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_search_filter));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_search_paths));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_search_exact));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_search_hits));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_search_completions));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_search_count));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_search_count_by));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_search_count_by_table));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_search_within));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_search_through));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_search_sort));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_search_tab));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_query_within));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_record_set_new));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_record_set_from_keys));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_record_set_for_pack));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_record_set_insert));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_record_set_remove));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_record_set_contains));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_record_set_clear));
    GIVES(INVALID_ARGUMENT, with_zeros(lorepack_record_set_len));
    // Freeing null does nothing.
    lorepack_free(nullptr);
}

static void one_invalid_argument_is_refused() {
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

static void indexes_past_the_end_are_refused() {
    Owned<LorepackPack> pack = open_pack("oddities");
    LorepackTable items = table_of(pack, "item");
    LorepackRecord sword = item_of(pack, 1);
    LorepackTable table;
    LorepackValue list;
    LorepackValue value;
    const LorepackField *field;

    LorepackRecord record = sword;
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
}

static void wrong_types_and_fields_are_refused() {
    Owned<LorepackPack> pack = open_pack("oddities");
    LorepackTable items = table_of(pack, "item");
    LorepackRecord sword = item_of(pack, 1);
    LorepackRecord record;
    LorepackValue list;
    LorepackValue value;
    GIVES(OK, lorepack_record_get(&sword, str("grid"), &list));
    GIVES(WRONG_TYPE, lorepack_map_get(&list, &list, &value));
    GIVES(WRONG_TYPE, lorepack_record_get(&list.record, str("self"), &value));
    GIVES(INVALID_ARGUMENT, lorepack_table_get(&items, &list, 1, &record));

    // A field belongs to one opened pack, even if another has the same files.
    Owned<LorepackPack> other = open_pack("oddities");
    LorepackTable other_items = table_of(other, "item");
    const LorepackField *field;
    GIVES(OK, lorepack_table_field(&other_items, str("id"), &field));
    GIVES(INVALID_ARGUMENT, lorepack_record_read(&sword, field, &value));

    int64_t number;
    double real;
    GIVES(UNKNOWN_NAME, lorepack_record_get_int(&sword, str("di"), &number));
    GIVES(WRONG_TYPE, lorepack_record_get_int(&sword, str("constructor"), &number));
    GIVES(WRONG_TYPE, lorepack_record_get_float(&sword, str("id"), &real));
    GIVES(IS_NULL, lorepack_record_get_int(&sword, str("class"), &number));
}

static void typed_getters_read_their_types() {
    Owned<LorepackPack> pack = open_pack("oddities");
    LorepackRecord sword = item_of(pack, 1);

    int64_t number;
    GIVES(OK, lorepack_record_get_int(&sword, str("type"), &number));
    CHECK(number == 5);

    uint64_t large;
    GIVES(OK, lorepack_record_get_uint64(&sword, str("constructor"), &large));
    CHECK(large == UINT64_MAX);

    bool flag;
    GIVES(OK, lorepack_record_get_bool(&sword, str("max_hp"), &flag));
    CHECK(flag);

    double real;
    GIVES(OK, lorepack_record_get_float(&sword, str("1 \"b\" */"), &real));
    CHECK(real == 0.5);

    // A ref that was read can be used as a key.
    LorepackTable items = table_of(pack, "item");
    LorepackRecord record;
    LorepackValue ref;
    GIVES(OK, lorepack_record_get_record(&sword, str("main"), &record));
    GIVES(OK, lorepack_record_get(&record, str("item"), &ref));
    GIVES(OK, lorepack_table_get(&items, &ref, 1, &record));
    CHECK(name_of(record) == "Arc");

    LorepackValue keys[] = {lorepack_int(999), ref, lorepack_int(1)};
    LorepackRecord found[3];
    GIVES(OK, lorepack_table_get_many(&items, keys, 3, found));
    CHECK(found[0].pack == nullptr && name_of(found[1]) == "Arc" && found[2].position == sword.position);
    GIVES(OK, lorepack_table_get_many(&items, nullptr, 0, nullptr));
    GIVES(INVALID_ARGUMENT, lorepack_table_get_many(&items, keys, 3, nullptr));
}

// Opens the sample game in English, and frees the two files, which the pack must outlive.
static Owned<LorepackPack> open_and_free_files(Owned<LorepackFile> &data, Owned<LorepackFile> &texts) {
    Owned<LorepackPack> pack;
    LorepackFile *languages[] = {texts.get()};
    GIVES(OK, lorepack_pack_from_files(data.get(), languages, 1, out(pack)));
    data.reset();
    texts.reset();
    return pack;
}

static void a_pack_opens_from_ranges_of_an_archive() {
    const std::string data = read_file("game/data.lore");
    const std::string texts = read_file("game/text.en.lore");
    // Three leading bytes put the data at an unaligned offset.
    std::ofstream("archive", std::ios::binary) << "odd" << data << texts;

    Owned<LorepackFile> data_file;
    Owned<LorepackFile> text_file;
    int descriptor = open("archive", O_RDONLY);
    GIVES(OK, lorepack_file_map(str("archive"), 3, data.size(), out(data_file)));
    GIVES(OK, lorepack_file_map_descriptor(descriptor, 3 + data.size(), UINT64_MAX, out(text_file)));
    CHECK(close(descriptor) == 0);
    Owned<LorepackPack> pack = open_and_free_files(data_file, text_file);
    CHECK(name_of(item_of(pack, 1)) == "Fresh Resin");

    GIVES(IO, lorepack_file_map(str("archive"), 4 + data.size(), texts.size(), out(data_file)));
    GIVES(IO, lorepack_file_map(str("archive"), UINT64_MAX, 2, out(data_file)));
    GIVES(IO, lorepack_file_map_descriptor(-1, 0, 1, out(data_file)));
}

static void borrowed_bytes_are_released_with_their_pack() {
    const std::string data = read_file("game/data.lore");
    const std::string texts = read_file("game/text.en.lore");
    int releases = 0;
    Owned<LorepackFile> data_file;
    Owned<LorepackFile> text_file;
    Owned<LorepackPack> pack;
    GIVES(OK, lorepack_file_borrow(data.data(), data.size(), count_release, &releases, out(data_file)));
    GIVES(OK, lorepack_file_copy(texts.data(), texts.size(), out(text_file)));
    GIVES(BAD_FILE, lorepack_pack_from_files(text_file.get(), nullptr, 0, out(pack)));

    pack = open_and_free_files(data_file, text_file);
    CHECK(name_of(item_of(pack, 1)) == "Fresh Resin");
    CHECK(releases == 0);
    pack.reset();
    CHECK(releases == 1);
}

static void newer_opens_what_has_replaced_a_pack() {
    fs::remove_all("live");
    fs::copy("game", "live");
    Owned<LorepackPack> pack;
    Owned<LorepackPack> newer;
    GIVES(OK, lorepack_pack_read(str("live"), out(pack)));
    GIVES(OK, lorepack_pack_newer(pack.get(), out(newer)));
    CHECK(!newer);

    fs::remove_all("live");
    fs::copy("oddities", "live");
    GIVES(REPLACED, lorepack_pack_with_language(pack.get(), str("en"), out(newer)));
    GIVES(OK, lorepack_pack_newer(pack.get(), out(newer)));
    CHECK(name_of(item_of(newer, 1)) == "Épée");
    CHECK(name_of(item_of(pack, 1)) == "Résine fraîche");
}

static void the_closest_language_is_chosen() {
    Owned<LorepackPack> pack = open_pack("game");
    const LorepackStr locales[] = {str("de_CH.UTF-8"), str("en-AU"), str("ja-JP")};
    Owned<LorepackPack> english;
    GIVES(OK, lorepack_pack_with_closest_language(pack.get(), locales, 3, out(english)));
    CHECK(name_of(item_of(english, 1)) == "Fresh Resin");

    const LorepackStr available[] = {str("fr"), str("ja")};
    LorepackLanguage chosen;
    GIVES(OK, lorepack_pack_closest_language(pack.get(), locales, 3, available, 2, &chosen));
    CHECK(std::string(chosen.tag) == "ja");
    GIVES(OK, lorepack_pack_closest_language(pack.get(), locales, 2, available, 2, &chosen));
    CHECK(std::string(chosen.tag).empty());
}

static void a_language_from_a_file_is_kept() {
    fs::remove_all("partial");
    fs::copy("game", "partial");
    fs::remove("partial/text.en.lore");
    const std::string texts = read_file("game/text.en.lore");
    Owned<LorepackPack> installed = open_pack("partial");
    Owned<LorepackStrings> tags;
    GIVES(OK, lorepack_pack_languages(installed.get(), out(tags)));
    CHECK(tags->len == 2);
    GIVES(OK, lorepack_pack_built_languages(installed.get(), out(tags)));
    CHECK(tags->len == 3);
    CHECK(view(tags->items[0]) == "en");

    Owned<LorepackFile> file;
    Owned<LorepackPack> english;
    Owned<LorepackPack> french;
    Owned<LorepackPack> again;
    GIVES(OK, lorepack_file_copy(texts.data(), texts.size(), out(file)));
    GIVES(OK, lorepack_pack_with_language_file(installed.get(), file.get(), out(english)));
    GIVES(OK, lorepack_pack_with_language(english.get(), str("fr"), out(french)));
    GIVES(OK, lorepack_pack_with_language(french.get(), str("en"), out(again)));
    CHECK(name_of(item_of(again, 1)) == "Fresh Resin");

    // The language is carried over to new data, and must fit that data.
    Owned<LorepackPack> newer;
    fs::copy("game/data.lore", "partial/next");
    fs::rename("partial/next", "partial/data.lore");
    GIVES(OK, lorepack_pack_newer(again.get(), out(newer)));
    CHECK(name_of(item_of(newer, 1)) == "Fresh Resin");
    fs::copy("oddities/data.lore", "partial/next");
    fs::rename("partial/next", "partial/data.lore");
    GIVES(BAD_FILE, lorepack_pack_newer(again.get(), out(newer)));
}

static void owned_values_can_be_freed_in_any_order() {
    Owned<LorepackPack> pack;
    Owned<LorepackSearch> search;
    Owned<LorepackHits> hits;
    // An owner has its value as soon as the call returns, so the same statement can use it.
    CHECK(!lorepack_pack_open(str("game"), out(pack)) &&
          !lorepack_search_new(pack.get(), nullptr, 0, str("eclat"), out(search)));
    GIVES(NO_LANGUAGE, lorepack_pack_with_language(pack.get(), str("de"), out(pack)));
    GIVES(OK, lorepack_pack_with_language(pack.get(), str("en"), out(pack)));
    CHECK(name_of(item_of(pack, 4)) == "Amber Shard");
    pack.reset();
    GIVES(OK, lorepack_search_hits(search.get(), 0, 1, out(hits)));
    search.reset();
    CHECK(view(hits->items[0].text) == "Éclat d’ambre");
    CHECK(name_of(hits->items[0].record) == "Éclat d’ambre");
}

static void records_outlive_a_switch_of_language_in_place() {
    const std::string data = read_file("game/data.lore");
    Owned<LorepackPack> pack = open_pack("game");
    LorepackRecord french = item_of(pack, 4);
    GIVES(OK, lorepack_pack_with_language(pack.get(), str("en"), out(pack)));
    std::string_view english = name_of(item_of(pack, 4));
    GIVES(OK, lorepack_pack_open(str("oddities"), out(pack)));
    Owned<LorepackPack> moved = std::move(pack);
    CHECK(name_of(french) == "Éclat d’ambre");
    CHECK(english == "Amber Shard");

    int releases = 0;
    Owned<LorepackFile> file;
    GIVES(OK, lorepack_file_borrow(data.data(), data.size(), count_release, &releases, out(file)));
    GIVES(OK, lorepack_pack_from_files(file.get(), nullptr, 0, out(moved)));
    file.reset();
    GIVES(OK, lorepack_pack_open(str("game"), out(moved)));
    CHECK(releases == 0);
    moved.free_replaced();
    CHECK(releases == 1);
    CHECK(name_of(item_of(moved, 4)) == "Éclat d’ambre");
}

static Owned<LorepackRecordSet> set_of_items(const Owned<LorepackPack> &pack, const std::vector<int> &ids) {
    LorepackTable items = table_of(pack, "item");
    std::vector<LorepackValue> keys;
    for (int id : ids) {
        keys.push_back(lorepack_int(id));
    }
    Owned<LorepackRecordSet> set;
    GIVES(OK, lorepack_record_set_from_keys(&items, keys.data(), keys.size(), out(set)));
    return set;
}

static bool has_item(const Owned<LorepackRecordSet> &set, int id) {
    LorepackValue key = lorepack_int(id);
    bool has;
    GIVES(OK, lorepack_record_set_contains(set.get(), &key, 1, &has));
    return has;
}

static void a_set_outlives_its_pack() {
    Owned<LorepackPack> pack = open_pack("game");
    Owned<LorepackRecordSet> set = set_of_items(pack, {4});
    pack.reset();
    LorepackValue key = lorepack_int(12);
    bool is_added;
    GIVES(OK, lorepack_record_set_insert(set.get(), &key, 1, &is_added));
    CHECK(is_added && has_item(set, 4) && has_item(set, 12));
}

static void a_search_and_a_query_keep_a_set_as_it_was_given() {
    Owned<LorepackPack> pack = open_pack("game");
    LorepackTable items = table_of(pack, "item");
    Owned<LorepackRecordSet> set = set_of_items(pack, {4, 12});
    Owned<LorepackSearch> search;
    Owned<LorepackQuery> query;
    GIVES(OK, lorepack_search_new(pack.get(), &items.name, 1, str("ambre"), out(search)));
    GIVES(OK, lorepack_search_within(search.get(), set.get()));
    GIVES(OK, lorepack_query_new(&items, str(""), nullptr, 0, out(query)));
    GIVES(OK, lorepack_query_within(query.get(), set.get()));
    GIVES(INVALID_ARGUMENT, lorepack_search_within(search.get(), nullptr));
    GIVES(OK, lorepack_record_set_clear(set.get()));
    set.reset();

    size_t count;
    GIVES(OK, lorepack_search_count(search.get(), &count));
    CHECK(count == 2);
    GIVES(OK, lorepack_query_count(query.get(), &count));
    CHECK(count == 2);
}

static void a_set_must_be_carried_over_to_another_build() {
    Owned<LorepackPack> pack = open_pack("oddities");
    // This build has a new first record, so every position has moved.
    Owned<LorepackPack> newer = open_pack("newer");
    Owned<LorepackRecordSet> set = set_of_items(pack, {2});
    Owned<LorepackSearch> search;
    size_t count;
    GIVES(OK, lorepack_search_new(newer.get(), nullptr, 0, str("arc"), out(search)));
    GIVES(OK, lorepack_search_within(search.get(), set.get()));
    GIVES(INVALID_ARGUMENT, lorepack_search_count(search.get(), &count));

    GIVES(OK, lorepack_record_set_for_pack(set.get(), newer.get(), out(set)));
    CHECK(has_item(set, 2) && !has_item(set, 1));
    GIVES(OK, lorepack_search_new(newer.get(), nullptr, 0, str("arc"), out(search)));
    GIVES(OK, lorepack_search_within(search.get(), set.get()));
    GIVES(OK, lorepack_search_count(search.get(), &count));
    CHECK(count == 1);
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
            CHECK(hits->len == 2);
            CHECK(view(hits->items[0].text) == "Bouclier ambré");
            CHECK(std::string(lorepack_last_error()).find("`" + name + "`") != std::string::npos);
        });
    }
    for (std::thread &thread : threads) {
        thread.join();
    }
}

static void a_text_is_formatted_whole_or_not_at_all() {
    Owned<LorepackPack> pack = open_pack("phrases");
    LorepackTable creatures = table_of(pack, "creature");
    LorepackRecord wolf;
    LorepackValue name, id;
    GIVES(OK, lorepack_table_at(&creatures, 1, &wolf));
    GIVES(OK, lorepack_record_get(&wolf, str("name"), &name));
    GIVES(OK, lorepack_record_get(&wolf, str("id"), &id));

    LorepackArgument two = lorepack_argument("n", lorepack_int(2));
    char buffer[] = "1234567";
    size_t len;
    GIVES(OK, lorepack_text_format_into(&name, &two, 1, nullptr, 0, &len));
    GIVES(OK, lorepack_text_format_into(&name, &two, 1, buffer, 6, &len));
    CHECK(len == 6 && std::string(buffer) == "1234567");
    GIVES(OK, lorepack_text_format_into(&name, &two, 1, buffer, 7, &len));
    CHECK(std::string(buffer) == "wolves");
    GIVES(INVALID_ARGUMENT, lorepack_text_format_into(&name, &two, 1, nullptr, 7, &len));
    GIVES(INVALID_ARGUMENT, lorepack_text_format_into(&name, nullptr, 0, buffer, 7, &len));
    GIVES(INVALID_ARGUMENT, lorepack_text_format_into(&id, &two, 1, buffer, 7, &len));

    LorepackStr form, language;
    GIVES(OK, lorepack_text_form(&name, 1, &form));
    GIVES(OK, lorepack_text_language(&name, &language));
    CHECK(view(form) == "wolf" && view(language) == "en");

    Owned<LorepackStr> formatted;
    GIVES(OK, lorepack_text_format(&name, &two, 1, out(formatted)));
    pack.reset();
    CHECK(formatted->len == 6 && std::string(formatted->data) == "wolves");
}

int main() {
    the_library_has_the_version_of_the_header();
    zeroed_arguments_are_refused();
    one_invalid_argument_is_refused();
    indexes_past_the_end_are_refused();
    wrong_types_and_fields_are_refused();
    typed_getters_read_their_types();
    a_text_is_formatted_whole_or_not_at_all();
    a_pack_opens_from_ranges_of_an_archive();
    borrowed_bytes_are_released_with_their_pack();
    newer_opens_what_has_replaced_a_pack();
    the_closest_language_is_chosen();
    a_language_from_a_file_is_kept();
    owned_values_can_be_freed_in_any_order();
    records_outlive_a_switch_of_language_in_place();
    a_set_outlives_its_pack();
    a_search_and_a_query_keep_a_set_as_it_was_given();
    a_set_must_be_carried_over_to_another_build();
    threads_share_a_pack_and_keep_their_errors();
}
