extends SceneTree
## Answers testdata/queries.txt. Its arguments are that file and the file to write.

const Shown := preload("shown.gd")

var _pack: LorePack
var _sets: Dictionary[String, LoreSet] = {}


## Keeps the errors that the addon logs.
class ErrorLog:
	extends Logger

	var messages := PackedStringArray()

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		_rationale: String,
		_editor_notify: bool,
		_error_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		messages.append(code.trim_prefix("lorepack: "))


func _initialize() -> void:
	var errors := ErrorLog.new()
	OS.add_logger(errors)
	var paths := OS.get_cmdline_user_args()
	var lines := PackedStringArray()
	for line in FileAccess.get_file_as_string(paths[0]).split("\n"):
		if line.is_empty() or line.begins_with("#"):
			lines.append(line)
		elif line.begins_with("> "):
			lines.append(line)
			var words := Array(line.substr(2).split(" | "))
			errors.messages.clear()
			var answer: String = call("_answer_" + words[0], words.slice(1))
			lines.append(answer if errors.messages.is_empty() else "error: " + errors.messages[0])
	OS.remove_logger(errors)
	FileAccess.open(paths[1], FileAccess.WRITE).store_string("\n".join(lines))
	quit()


func _scalar(word: String) -> Variant:
	if word.begins_with("'"):
		return word.substr(1)
	if not word.is_valid_int():
		return word.to_float() if word.is_valid_float() else JSON.parse_string(word)
	if word.length() < 20:
		return word.to_int()
	# It is too large for an int. This sum wraps around, and gives its bits.
	return LoreUnsigned.from_bits(word.left(-2).to_int() * 100 + word.right(2).to_int())


func _scalars(words: Array) -> Array:
	return words.map(_scalar)


## `builder` is a query or a search.
func _bound(builder: Variant, parameters: Array) -> Variant:
	for parameter: String in parameters:
		builder = builder.bind(_scalar(parameter))
	return builder


## `sorts` has paths between commas. A leading minus means descending.
func _sorted(builder: Variant, sorts: String) -> Variant:
	for path in sorts.split(",", false):
		builder = builder.sort_desc(path.substr(1)) if path.begins_with("-") else builder.sort(path)
	return builder


func _search(tables: String, typed: String) -> LoreSearch:
	return _pack.search(typed, tables.split(",", false))


func _answer_open(words: Array) -> String:
	_pack = LorePack.open("res://" + words[0])
	_pack.set_language(_pack.default_language())
	var tables := PackedStringArray()
	for table in _pack.table_names():
		tables.append("%s %d" % [table, _pack.table(table).size()])
	return "; ".join([" ".join(_pack.languages()), ", ".join(tables), _pack.fingerprint()])


func _answer_language(words: Array) -> String:
	_pack.set_language(words[0])
	return "%s of %s" % [_pack.language(), _pack.default_language()]


func _answer_verify(_words: Array) -> String:
	return "sound" if _pack.verify() else "damaged"


func _answer_get(words: Array) -> String:
	var record := _pack.table(words[0]).get_record(_scalars(words.slice(1)))
	return "none" if record == null else Shown.fields(record)


func _answer_label(words: Array) -> String:
	return Shown.value(_pack.table(words[0]).get_record(_scalars(words.slice(1))).label())


func _answer_select(words: Array) -> String:
	var table := _pack.table(words[0])
	var selected: Variant = table.get_record(_scalars(words.slice(2))).select(words[1])
	return Shown.value(selected, table.type_of(words[1]))


func _answer_enum(words: Array) -> String:
	var numbers := _pack.table(words[0]).enum_values(words[1])
	var entries := PackedStringArray()
	for value: String in numbers:
		entries.append('"%s" %d' % [value, numbers[value]])
	return ", ".join(entries)


func _answer_query(words: Array) -> String:
	var query: LoreQuery = _bound(_pack.table(words[0]).filter(words[1]), words.slice(5))
	query = _sorted(query, words[2])
	return Shown.rows(query.offset(int(words[3])).limit(int(words[4])))


func _answer_prepared(words: Array) -> String:
	var table := _pack.table(words[0])
	var filter := table.prepare(words[1])
	var runs := PackedStringArray()
	for parameters: String in words.slice(2):
		runs.append(Shown.rows(_bound(table.filter(filter), parameters.split("+"))))
	return "; ".join(runs)


func _answer_tally(words: Array) -> String:
	var entries := PackedStringArray()
	for tally in _pack.table(words[0]).filter(words[1]).count_by(words[2]):
		entries.append("%s %d" % [Shown.value(tally.value), tally.count])
	return ", ".join(entries)


func _answer_search(words: Array) -> String:
	var search: LoreSearch = _bound(_search(words[0], words[1]).filter(words[2]), words.slice(4))
	return str(search.count()) + Shown.hits(search.limit(int(words[3])))


func _answer_near(words: Array) -> String:
	return str(_search(words[0], words[1]).is_near())


func _answer_narrow(words: Array) -> String:
	var filter := _pack.table(words[2]).prepare(words[3])
	return Shown.summary(_bound(_search(words[0], words[1]).filter(filter), words.slice(4)))


func _answer_complete(words: Array) -> String:
	var entries := PackedStringArray()
	for completion in _search(words[0], words[1]).limit(5).completions():
		entries.append("{word} ({query})".format(completion))
	return ", ".join(entries)


func _answer_steps(words: Array) -> String:
	var search := _search(words[0], words[1])
	for step: String in words.slice(4):
		var argument := step.get_slice(" ", 1)
		match step.get_slice(" ", 0):
			"within":
				search = search.within(_sets[argument])
			"through":
				search = search.through(_sets[argument])
			"sort":
				search = _sorted(search, argument)
			"tab":
				search = search.tab(argument)
			"exact":
				search = search.exact()
	return Shown.summary(search.offset(int(words[2])).limit(int(words[3])))


func _answer_set(words: Array) -> String:
	var keys: Array[Array] = []
	for key: String in words.slice(2):
		keys.append(_scalars(key.split("+")))
	var records := _pack.table(words[1]).new_set(keys)
	_sets[words[0]] = records
	return "null" if records == null else str(records.size())


func _answer_insert(words: Array) -> String:
	return _call_with_key("add", words)


func _answer_remove(words: Array) -> String:
	return _call_with_key("erase", words)


func _answer_contains(words: Array) -> String:
	return _call_with_key("has", words)


func _call_with_key(method: String, words: Array) -> String:
	var records := _sets[words[0]]
	var result: bool = records.call(method, _scalars(words.slice(1)))
	return "%s %d" % [result, records.size()]


func _answer_clear(words: Array) -> String:
	_sets[words[0]].clear()
	return str(_sets[words[0]].size())


func _answer_within(words: Array) -> String:
	var query: LoreQuery = _sorted(_pack.table(words[0]).filter(words[1]), words[2])
	for set_name: String in words.slice(3):
		query = query.within(_sets[set_name])
	return Shown.rows(query)
