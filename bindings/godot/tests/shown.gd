extends RefCounted
## Writes values as the answers in testdata/queries.txt have them.


## `type` is the field's, which alone tells a large u64 from a negative number.
static func value(shown: Variant, type := "") -> String:
	var text := str(shown)
	match typeof(shown):
		TYPE_NIL:
			text = "null"
		TYPE_STRING:
			# Godot's strings cannot hold a NUL, so the addon gives U+FFFD for one.
			text = '"%s"' % shown.replace(char(0xFFFD), "\\0")
		TYPE_INT:
			if type.begins_with("u64"):
				text = String.num_uint64(shown)
		TYPE_FLOAT:
			text = text.trim_suffix(".0")
		TYPE_ARRAY:
			text = "[%s]" % ", ".join(shown.map(value))
		TYPE_DICTIONARY:
			var entries := PackedStringArray()
			for map_key: Variant in shown:
				entries.append("%s = %s" % [value(map_key), value(shown[map_key])])
			text = "[%s]" % ", ".join(entries)
		TYPE_OBJECT:
			text = fields(shown) if shown.table_name().is_empty() else "@" + key(shown)
	return text


static func key(record: LoreRecord) -> String:
	var parts: Variant = record.key()
	return "+".join(parts.map(value)) if parts is Array else value(parts)


static func fields(record: LoreRecord) -> String:
	var entries := PackedStringArray()
	for field in record.field_names():
		var mark := "~" if record.is_fallback(field) else ""
		entries.append("%s: %s%s" % [field, mark, value(record.get(field), record.type_of(field))])
	return "{%s}" % ", ".join(entries)


static func rows(query: LoreQuery) -> String:
	return "%d [%s]" % [query.count(), " ".join(query.records().map(key))]


static func hits(search: LoreSearch) -> String:
	var lines := ""
	for hit in search.hits():
		var words := [hit.table, key(hit.record), hit.path, key(hit.source), hit.bbcode("[", "]")]
		lines += "\n" + " ".join(words) + (" ?" if hit.is_near else "")
	return lines


## The count, the counts by table, the completions and the hits.
static func summary(search: LoreSearch) -> String:
	var by_table := search.count_by_table()
	var counts := PackedStringArray()
	for table: String in by_table:
		counts.append("%s %d" % [table, by_table[table]])
	var words := PackedStringArray()
	for completion in search.completions():
		words.append(completion.word)
	return "%d [%s] [%s]%s" % [search.count(), ", ".join(counts), ", ".join(words), hits(search)]
