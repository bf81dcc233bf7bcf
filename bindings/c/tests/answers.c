// Reads testdata/queries.txt from standard input, and prints it with the C library's own answers,
// for bindings/check to compare with the original. It uses the packs in the working folder.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "lorepack.h"

#define MAX_WORDS 16
#define MAX_SETS 16

// Returns from the calling function if `call` fails.
#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        LorepackStatus try_status = (call);                                                                            \
        if (try_status != LOREPACK_STATUS_OK) {                                                                        \
            return try_status;                                                                                         \
        }                                                                                                              \
    } while (0)

static LorepackPack *pack;
// `main` frees these three after each command, so that a command can return early on an error.
static LorepackFilter *prepared;
static LorepackQuery *query;
static LorepackSearch *search;

// The record sets that the questions have made.
static struct {
    char name[32];
    LorepackRecordSet *set;
} sets[MAX_SETS];
static size_t set_count;

static bool equals(const char *a, const char *b) { return strcmp(a, b) == 0; }

// Splits `text` in place at each separator, and returns the number of words.
static size_t split(char *text, const char *separator, char **words) {
    size_t count = 0;
    while (*text != '\0' && count < MAX_WORDS) {
        words[count] = text;
        count++;
        char *end = strstr(text, separator);
        if (end == NULL) {
            break;
        }
        *end = '\0';
        text = end + strlen(separator);
    }
    return count;
}

static LorepackValue parse_scalar(const char *word) {
    if (word[0] == '\'') {
        return lorepack_string(lorepack_str(word + 1));
    }
    if (equals(word, "null")) {
        return lorepack_null();
    }
    if (equals(word, "true") || equals(word, "false")) {
        return lorepack_bool(equals(word, "true"));
    }
    if (strchr(word, '.') != NULL) {
        return lorepack_float(strtod(word, NULL));
    }
    if (word[0] == '-') {
        return lorepack_int(strtoll(word, NULL, 10));
    }
    return lorepack_uint64(strtoull(word, NULL, 10));
}

static void parse_scalars(char **words, size_t count, LorepackValue *values) {
    for (size_t index = 0; index < count; index++) {
        values[index] = parse_scalar(words[index]);
    }
}

// Prints a string, with each NUL written as \0.
static void print(LorepackStr string) {
    for (size_t index = 0; index < string.len; index++) {
        if (string.data[index] == '\0') {
            printf("\\0");
        } else {
            putchar(string.data[index]);
        }
    }
}

static void print_slice(LorepackStr string, size_t start, size_t end) {
    LorepackStr slice = {string.data + start, end - start};
    print(slice);
}

// Prints the separator before every item of a list but the first.
static void separate(size_t index, const char *separator) {
    if (index > 0) {
        fputs(separator, stdout);
    }
}

static LorepackStatus show_value(LorepackValue value);

static LorepackStatus show_key(LorepackRecord record) {
    LorepackValue part;
    // The call fails once the index is past the key's last part.
    for (size_t index = 0; lorepack_record_key(&record, index, &part) == LOREPACK_STATUS_OK; index++) {
        separate(index, "+");
        TRY(show_value(part));
    }
    return LOREPACK_STATUS_OK;
}

static LorepackStatus show_fields(LorepackRecord record) {
    size_t count;
    TRY(lorepack_record_field_count(&record, &count));
    putchar('{');
    for (size_t index = 0; index < count; index++) {
        const LorepackField *field;
        LorepackFieldInfo info;
        LorepackValue value;
        TRY(lorepack_record_field_at(&record, index, &field));
        TRY(lorepack_field_info(field, &info));
        TRY(lorepack_record_read(&record, field, &value));
        separate(index, ", ");
        print(info.name);
        printf(": ");
        if (value.is_fallback) {
            putchar('~');
        }
        TRY(show_value(value));
    }
    putchar('}');
    return LOREPACK_STATUS_OK;
}

static LorepackStatus show_elements(LorepackValue list) {
    putchar('[');
    for (size_t index = 0; index < (size_t)list.integer; index++) {
        LorepackValue element;
        separate(index, ", ");
        TRY(lorepack_list_at(&list, index, &element));
        if (list.kind == LOREPACK_KIND_MAP) {
            // `element` becomes the entry's key and then its value. This also tests that a call's
            // `out` can be one of its arguments.
            TRY(lorepack_record_get(&element.record, lorepack_str("key"), &element));
            TRY(show_value(element));
            printf(" = ");
            TRY(lorepack_map_get(&list, &element, &element));
        }
        TRY(show_value(element));
    }
    putchar(']');
    return LOREPACK_STATUS_OK;
}

static LorepackStatus show_value(LorepackValue value) {
    switch (value.kind) {
    case LOREPACK_KIND_NULL:
        printf("null");
        break;
    case LOREPACK_KIND_BOOL:
        fputs(value.integer ? "true" : "false", stdout);
        break;
    case LOREPACK_KIND_INT:
        printf("%" PRId64, value.integer);
        break;
    case LOREPACK_KIND_UINT64:
        printf("%" PRIu64, (uint64_t)value.integer);
        break;
    case LOREPACK_KIND_FLOAT:
        printf("%g", value.real);
        break;
    case LOREPACK_KIND_REF:
        putchar('@');
        return show_key(value.record);
    case LOREPACK_KIND_STRUCT:
    case LOREPACK_KIND_UNION:
        return show_fields(value.record);
    case LOREPACK_KIND_LIST:
    case LOREPACK_KIND_MAP:
        return show_elements(value);
    default:
        putchar('"');
        print(value.string);
        putchar('"');
    }
    return LOREPACK_STATUS_OK;
}

static LorepackStatus show_hit(const LorepackHit *hit) {
    putchar('\n');
    print(hit->table);
    putchar(' ');
    TRY(show_key(hit->record));
    putchar(' ');
    print(hit->path);
    putchar(' ');
    TRY(show_key(hit->source));
    putchar(' ');

    size_t previous_end = 0;
    for (size_t index = 0; index < hit->range_count; index++) {
        LorepackRange range = hit->ranges[index];
        print_slice(hit->text, previous_end, range.start);
        putchar('[');
        print_slice(hit->text, range.start, range.end);
        putchar(']');
        previous_end = range.end;
    }
    print_slice(hit->text, previous_end, hit->text.len);
    if (hit->is_near) {
        printf(" ?");
    }
    return LOREPACK_STATUS_OK;
}

static LorepackStatus answer_open(const char *folder) {
    lorepack_free(pack);
    TRY(lorepack_pack_open(lorepack_str(folder), &pack));

    LorepackStrings *tags;
    TRY(lorepack_pack_languages(pack, &tags));
    for (size_t index = 0; index < tags->len; index++) {
        separate(index, " ");
        print(tags->items[index]);
    }
    lorepack_free(tags);
    printf("; ");

    LorepackPackInfo info;
    TRY(lorepack_pack_info(pack, &info));
    for (size_t index = 0; index < info.table_count; index++) {
        LorepackTable table;
        TRY(lorepack_pack_table_at(pack, index, &table));
        separate(index, ", ");
        print(table.name);
        printf(" %zu", table.len);
    }

    LorepackFingerprint fingerprint;
    TRY(lorepack_pack_fingerprint(pack, &fingerprint));
    printf("; %s", fingerprint.digits);
    return LOREPACK_STATUS_OK;
}

static LorepackStatus answer_language(const char *tag) {
    LorepackPack *next;
    TRY(lorepack_pack_with_language(pack, lorepack_str(tag), &next));
    lorepack_free(pack);
    pack = next;

    LorepackPackInfo info;
    TRY(lorepack_pack_info(pack, &info));
    print(info.language);
    printf(" of ");
    print(info.default_language);
    return LOREPACK_STATUS_OK;
}

static LorepackStatus get_record(const char *table_name, char **key_words, size_t key_len, LorepackRecord *record) {
    LorepackValue key[MAX_WORDS];
    parse_scalars(key_words, key_len, key);
    LorepackTable table;
    TRY(lorepack_pack_table(pack, lorepack_str(table_name), &table));
    return lorepack_table_get(&table, key, key_len, record);
}

// The words are: get | table | parts of the key
static LorepackStatus answer_get(char **words, size_t count) {
    LorepackRecord record;
    LorepackStatus status = get_record(words[1], words + 2, count - 2, &record);
    if (status == LOREPACK_STATUS_NOT_FOUND) {
        printf("none");
        return LOREPACK_STATUS_OK;
    }
    TRY(status);
    return show_fields(record);
}

// The words are: label | table | parts of the key
static LorepackStatus answer_label(char **words, size_t count) {
    LorepackRecord record;
    LorepackStr label;
    TRY(get_record(words[1], words + 2, count - 2, &record));
    TRY(lorepack_record_label(&record, &label));
    return show_value(lorepack_string(label));
}

// The words are: select | table | path | parts of the key
static LorepackStatus answer_select(char **words, size_t count) {
    LorepackRecord record;
    LorepackSelection *selection;
    TRY(get_record(words[1], words + 3, count - 3, &record));
    TRY(lorepack_record_select(&record, lorepack_str(words[2]), &selection));
    fputs(selection->is_many ? "[" : "", stdout);
    for (size_t index = 0; index < selection->len; index++) {
        separate(index, ", ");
        TRY(show_value(selection->items[index]));
    }
    fputs(selection->is_many ? "]" : "", stdout);
    lorepack_free(selection);
    return LOREPACK_STATUS_OK;
}

static LorepackStatus answer_enum(const char *table_name, const char *name) {
    LorepackTable table;
    const LorepackField *field;
    LorepackEnumValues *values;
    TRY(lorepack_pack_table(pack, lorepack_str(table_name), &table));
    TRY(lorepack_table_field(&table, lorepack_str(name), &field));
    TRY(lorepack_field_enum_values(field, &values));
    for (size_t index = 0; index < values->len; index++) {
        separate(index, ", ");
        TRY(show_value(lorepack_string(values->items[index].name)));
        printf(" %" PRId64, values->items[index].number);
    }
    lorepack_free(values);
    return LOREPACK_STATUS_OK;
}

static LorepackStatus answer_verify(void) {
    TRY(lorepack_pack_verify_data(pack));
    TRY(lorepack_pack_verify_language(pack));
    printf("sound");
    return LOREPACK_STATUS_OK;
}

// Sorts `query` by a comma-separated list of paths. A leading minus means descending.
static LorepackStatus add_sorts(char *list) {
    char *paths[MAX_WORDS];
    size_t count = split(list, ",", paths);
    for (size_t index = 0; index < count; index++) {
        const char *path = paths[index];
        bool is_descending = path[0] == '-';
        if (is_descending) {
            path++;
        }
        TRY(lorepack_query_sort(query, lorepack_str(path), is_descending));
    }
    return LOREPACK_STATUS_OK;
}

// Prints the number of records that `query` matches, and the keys of those on a page.
static LorepackStatus show_rows(const LorepackTable *table, size_t offset, size_t limit) {
    size_t total;
    LorepackRows *rows;
    TRY(lorepack_query_count(query, &total));
    TRY(lorepack_query_rows(query, offset, limit, &rows));
    printf("%zu [", total);
    for (size_t index = 0; index < rows->len; index++) {
        LorepackRecord record;
        separate(index, " ");
        TRY(lorepack_table_at(table, rows->positions[index], &record));
        TRY(show_key(record));
    }
    putchar(']');
    lorepack_free(rows);
    return LOREPACK_STATUS_OK;
}

// The words are: query | table | filter | sorts | offset | limit | parameters
static LorepackStatus answer_query(char **words, size_t count) {
    size_t offset = strtoul(words[4], NULL, 10);
    size_t limit = strtoul(words[5], NULL, 10);
    LorepackValue parameters[MAX_WORDS];
    size_t parameter_count = count - 6;
    parse_scalars(words + 6, parameter_count, parameters);

    LorepackTable table;
    TRY(lorepack_pack_table(pack, lorepack_str(words[1]), &table));
    TRY(lorepack_query_new(&table, lorepack_str(words[2]), parameters, parameter_count, &query));
    TRY(add_sorts(words[3]));
    return show_rows(&table, offset, limit);
}

// The words are: prepared | table | filter | the parameters of each run
static LorepackStatus answer_prepared(char **words, size_t count) {
    LorepackTable table;
    TRY(lorepack_pack_table(pack, lorepack_str(words[1]), &table));
    TRY(lorepack_filter_new(&table, lorepack_str(words[2]), &prepared));
    for (size_t index = 3; index < count; index++) {
        char *parts[MAX_WORDS];
        LorepackValue parameters[MAX_WORDS];
        size_t parameter_count = split(words[index], "+", parts);
        parse_scalars(parts, parameter_count, parameters);

        lorepack_free(query);
        TRY(lorepack_query_new_prepared(&table, prepared, parameters, parameter_count, &query));
        separate(index - 3, "; ");
        TRY(show_rows(&table, 0, SIZE_MAX));
    }
    return LOREPACK_STATUS_OK;
}

static LorepackStatus answer_tally(const char *table_name, const char *filter, const char *path) {
    LorepackTable table;
    LorepackTallies *tallies;
    TRY(lorepack_pack_table(pack, lorepack_str(table_name), &table));
    TRY(lorepack_query_new(&table, lorepack_str(filter), NULL, 0, &query));
    TRY(lorepack_query_count_by(query, lorepack_str(path), &tallies));
    for (size_t index = 0; index < tallies->len; index++) {
        separate(index, ", ");
        TRY(show_value(tallies->items[index].value));
        printf(" %zu", tallies->items[index].count);
    }
    lorepack_free(tallies);
    return LOREPACK_STATUS_OK;
}

// Sets `search` to a search of a comma-separated list of tables.
static LorepackStatus start_search(char *table_list, const char *typed) {
    char *names[MAX_WORDS];
    LorepackStr tables[MAX_WORDS];
    size_t count = split(table_list, ",", names);
    for (size_t index = 0; index < count; index++) {
        tables[index] = lorepack_str(names[index]);
    }
    return lorepack_search_new(pack, count > 0 ? tables : NULL, count, lorepack_str(typed), &search);
}

// The words are: search | tables | typed text | filter | limit | parameters
static LorepackStatus answer_search(char **words, size_t count) {
    size_t limit = strtoul(words[4], NULL, 10);
    LorepackValue parameters[MAX_WORDS];
    size_t parameter_count = count - 5;
    parse_scalars(words + 5, parameter_count, parameters);
    TRY(start_search(words[1], words[2]));
    TRY(lorepack_search_filter(search, lorepack_str(words[3]), parameters, parameter_count));

    size_t total;
    LorepackHits *hits;
    TRY(lorepack_search_count(search, &total));
    TRY(lorepack_search_hits(search, 0, limit, &hits));
    printf("%zu", total);
    for (size_t index = 0; index < hits->len; index++) {
        TRY(show_hit(&hits->items[index]));
    }
    lorepack_free(hits);
    return LOREPACK_STATUS_OK;
}

static LorepackStatus answer_near(char *table_list, const char *typed) {
    bool is_near;
    TRY(start_search(table_list, typed));
    TRY(lorepack_search_is_near(search, &is_near));
    fputs(is_near ? "true" : "false", stdout);
    return LOREPACK_STATUS_OK;
}

static LorepackStatus answer_complete(char *table_list, const char *typed) {
    LorepackCompletions *completions;
    TRY(start_search(table_list, typed));
    TRY(lorepack_search_completions(search, 0, 5, &completions));
    for (size_t index = 0; index < completions->len; index++) {
        LorepackCompletion completion = completions->items[index];
        separate(index, ", ");
        print(completion.word);
        printf(" (");
        print(completion.query);
        putchar(')');
    }
    lorepack_free(completions);
    return LOREPACK_STATUS_OK;
}

// Returns null if there is no such set, which the library then refuses.
static LorepackRecordSet *set_named(const char *name) {
    for (size_t index = 0; index < set_count; index++) {
        if (equals(sets[index].name, name)) {
            return sets[index].set;
        }
    }
    return NULL;
}

static LorepackStatus show_set_len(const LorepackRecordSet *set) {
    size_t len;
    TRY(lorepack_record_set_len(set, &len));
    printf("%zu", len);
    return LOREPACK_STATUS_OK;
}

// The words are: set | name | table | keys
static LorepackStatus answer_set(char **words, size_t count) {
    LorepackValue values[MAX_WORDS * MAX_WORDS];
    size_t value_count = 0;
    for (size_t index = 3; index < count; index++) {
        char *parts[MAX_WORDS];
        size_t part_count = split(words[index], "+", parts);
        parse_scalars(parts, part_count, values + value_count);
        value_count += part_count;
    }

    LorepackTable table;
    LorepackRecordSet *set;
    TRY(lorepack_pack_table(pack, lorepack_str(words[2]), &table));
    if (value_count == 0) {
        TRY(lorepack_record_set_new(&table, &set));
    } else {
        TRY(lorepack_record_set_from_keys(&table, values, count - 3, &set));
    }
    if (set_count == MAX_SETS) {
        abort();
    }
    snprintf(sets[set_count].name, sizeof sets[set_count].name, "%s", words[1]);
    sets[set_count].set = set;
    set_count++;
    return show_set_len(set);
}

// The words are: insert, remove or contains | set | parts of the key
static LorepackStatus answer_about_key(char **words, size_t count) {
    LorepackValue key[MAX_WORDS];
    size_t key_len = count - 2;
    parse_scalars(words + 2, key_len, key);

    LorepackRecordSet *set = set_named(words[1]);
    bool result;
    if (equals(words[0], "insert")) {
        TRY(lorepack_record_set_insert(set, key, key_len, &result));
    } else if (equals(words[0], "remove")) {
        TRY(lorepack_record_set_remove(set, key, key_len, &result));
    } else {
        TRY(lorepack_record_set_contains(set, key, key_len, &result));
    }
    fputs(result ? "true " : "false ", stdout);
    return show_set_len(set);
}

static LorepackStatus answer_clear(const char *name) {
    TRY(lorepack_record_set_clear(set_named(name)));
    return show_set_len(set_named(name));
}

// The words are: within | table | filter | sorts | sets
static LorepackStatus answer_within(char **words, size_t count) {
    LorepackTable table;
    TRY(lorepack_pack_table(pack, lorepack_str(words[1]), &table));
    TRY(lorepack_query_new(&table, lorepack_str(words[2]), NULL, 0, &query));
    TRY(add_sorts(words[3]));
    for (size_t index = 4; index < count; index++) {
        TRY(lorepack_query_within(query, set_named(words[index])));
    }
    return show_rows(&table, 0, SIZE_MAX);
}

// Adds to `search` a step such as `tab item`, which is a function's name and its argument.
static LorepackStatus add_step(char *step) {
    if (equals(step, "exact")) {
        return lorepack_search_exact(search);
    }
    char *words[MAX_WORDS];
    split(step, " ", words);
    const char *argument = words[1];
    if (equals(words[0], "within")) {
        return lorepack_search_within(search, set_named(argument));
    }
    if (equals(words[0], "through")) {
        return lorepack_search_through(search, set_named(argument));
    }
    if (equals(words[0], "tab")) {
        return lorepack_search_tab(search, lorepack_str(argument));
    }
    if (argument[0] == '-') {
        return lorepack_search_sort(search, lorepack_str(argument + 1), true);
    }
    return lorepack_search_sort(search, lorepack_str(argument), false);
}

// Prints the count, the counts by table and the completions of `search`.
static LorepackStatus show_summary(size_t offset, size_t limit) {
    size_t total;
    LorepackTallies *tallies;
    TRY(lorepack_search_count(search, &total));
    TRY(lorepack_search_count_by_table(search, &tallies));
    printf("%zu [", total);
    for (size_t index = 0; index < tallies->len; index++) {
        separate(index, ", ");
        print(tallies->items[index].table);
        printf(" %zu", tallies->items[index].count);
    }
    lorepack_free(tallies);

    LorepackCompletions *completions;
    TRY(lorepack_search_completions(search, offset, limit, &completions));
    printf("] [");
    for (size_t index = 0; index < completions->len; index++) {
        separate(index, ", ");
        print(completions->items[index].word);
    }
    putchar(']');
    lorepack_free(completions);
    return LOREPACK_STATUS_OK;
}

// Prints the summary of `search`, and then its hits.
static LorepackStatus show_search(size_t offset, size_t limit) {
    LorepackHits *hits;
    TRY(lorepack_search_hits(search, offset, limit, &hits));
    TRY(show_summary(offset, limit));
    for (size_t index = 0; index < hits->len; index++) {
        TRY(show_hit(&hits->items[index]));
    }
    lorepack_free(hits);
    return LOREPACK_STATUS_OK;
}

// The words are: steps | tables | typed text | offset | limit | steps
static LorepackStatus answer_steps(char **words, size_t count) {
    size_t offset = strtoul(words[3], NULL, 10);
    size_t limit = strtoul(words[4], NULL, 10);
    TRY(start_search(words[1], words[2]));
    for (size_t index = 5; index < count; index++) {
        TRY(add_step(words[index]));
    }
    return show_search(offset, limit);
}

// The words are: narrow | tables | typed text | table | filter | parameters
static LorepackStatus answer_narrow(char **words, size_t count) {
    LorepackValue parameters[MAX_WORDS];
    size_t parameter_count = count - 5;
    parse_scalars(words + 5, parameter_count, parameters);

    LorepackTable table;
    TRY(lorepack_pack_table(pack, lorepack_str(words[3]), &table));
    TRY(lorepack_filter_new(&table, lorepack_str(words[4]), &prepared));
    TRY(start_search(words[1], words[2]));
    TRY(lorepack_search_filter_prepared(search, prepared, parameters, parameter_count));
    return show_search(0, SIZE_MAX);
}

static LorepackStatus answer(char *question) {
    char *words[MAX_WORDS];
    size_t count = split(question, " | ", words);
    const char *command = words[0];
    if (equals(command, "open")) {
        return answer_open(words[1]);
    }
    if (equals(command, "language")) {
        return answer_language(words[1]);
    }
    if (equals(command, "get")) {
        return answer_get(words, count);
    }
    if (equals(command, "label")) {
        return answer_label(words, count);
    }
    if (equals(command, "select")) {
        return answer_select(words, count);
    }
    if (equals(command, "enum")) {
        return answer_enum(words[1], words[2]);
    }
    if (equals(command, "verify")) {
        return answer_verify();
    }
    if (equals(command, "prepared")) {
        return answer_prepared(words, count);
    }
    if (equals(command, "narrow")) {
        return answer_narrow(words, count);
    }
    if (equals(command, "near")) {
        return answer_near(words[1], words[2]);
    }
    if (equals(command, "query")) {
        return answer_query(words, count);
    }
    if (equals(command, "tally")) {
        return answer_tally(words[1], words[2], words[3]);
    }
    if (equals(command, "search")) {
        return answer_search(words, count);
    }
    if (equals(command, "set")) {
        return answer_set(words, count);
    }
    if (equals(command, "insert") || equals(command, "remove") || equals(command, "contains")) {
        return answer_about_key(words, count);
    }
    if (equals(command, "clear")) {
        return answer_clear(words[1]);
    }
    if (equals(command, "within")) {
        return answer_within(words, count);
    }
    if (equals(command, "steps")) {
        return answer_steps(words, count);
    }
    return answer_complete(words[1], words[2]);
}

int main(void) {
    char line[4096];
    while (fgets(line, sizeof line, stdin) != NULL) {
        // Every line is echoed, except for the expected answers.
        bool is_question = line[0] == '>';
        if (is_question || line[0] == '#' || line[0] == '\n') {
            fputs(line, stdout);
        }
        if (!is_question) {
            continue;
        }
        line[strcspn(line, "\n")] = '\0';
        if (answer(line + strlen("> ")) != LOREPACK_STATUS_OK) {
            printf("error: %s", lorepack_last_error());
        }
        putchar('\n');

        lorepack_free(prepared);
        lorepack_free(query);
        lorepack_free(search);
        prepared = NULL;
        query = NULL;
        search = NULL;
    }
    lorepack_free(pack);
    for (size_t index = 0; index < set_count; index++) {
        lorepack_free(sets[index].set);
    }
    return 0;
}
