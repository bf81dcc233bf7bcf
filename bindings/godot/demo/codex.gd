extends Control
## The sample game's bestiary and achievements, with a search box, a filter and a language switch.

## For each tab, its table and the number that the filter compares.
const TABS: Array[Dictionary] = [
	{"title": "Bestiary", "table": "monster", "number": "level"},
	{"title": "Achievements", "table": "achievement", "number": "points"},
]
const PAGE_SIZE := 50

@onready var _source: LoreSource = %Source
@onready var _search_box: LineEdit = %SearchBox
@onready var _minimum: SpinBox = %Minimum
@onready var _language: OptionButton = %Language
@onready var _tabs: TabBar = %Tabs
@onready var _results: RichTextLabel = %Results


func _ready() -> void:
	if _source.pack == null:
		_results.text = LoreHit.escape_bbcode(LorePack.last_error())
		return
	for tag in _source.pack.languages():
		_language.add_item(TranslationServer.get_locale_name(tag))
	_language.item_selected.connect(_choose_language)
	_source.changed.connect(_refresh)
	_search_box.text_changed.connect(_refresh.unbind(1))
	_minimum.value_changed.connect(_refresh.unbind(1))
	_tabs.tab_changed.connect(_refresh.unbind(1))
	_search_box.grab_focus()
	_refresh()


## The pack is not told: its LoreSource follows the game's locale.
func _choose_language(index: int) -> void:
	TranslationServer.set_locale(_source.pack.languages()[index])


func _refresh() -> void:
	_language.select(_source.pack.languages().find(_source.pack.language()))
	for index in TABS.size():
		var count := _search(TABS[index]).count()
		_tabs.set_tab_title(index, "%s (%d)" % [TABS[index].title, count])

	var tab := TABS[_tabs.current_tab]
	_minimum.prefix = "%s from" % tab.number
	var search := _search(tab)
	var entries := PackedStringArray()
	if search.is_near():
		entries.append("[i]Nothing matches as typed. These are near:[/i]")
	for hit in search.limit(PAGE_SIZE).hits():
		entries.append(_describe(hit, tab.number))
	_results.text = "\n\n".join(entries) if not entries.is_empty() else "Nothing was found."


func _search(tab: Dictionary) -> LoreSearch:
	var table := _source.pack.table(tab.table)
	return table.search(_search_box.text).filter("%s >= ?1" % tab.number).bind(int(_minimum.value))


func _describe(hit: LoreHit, number: String) -> String:
	var title := _highlighted(hit, hit.record.label())
	var details := PackedStringArray()
	for text: String in _details_of(hit.record):
		details.append(_highlighted(hit, text))
	var amount: int = hit.record.value(number)
	var heading := "[font_size=20]%s[/font_size]   %s %d" % [title, number, amount]
	return "%s\n[color=silver]%s[/color]" % [heading, ", ".join(details)]


func _details_of(record: LoreRecord) -> Array:
	if record.table_name() == "monster":
		return record.select("drops.item.name")
	var details: Array = record.select("objectives.text")
	for path: String in ["items.item.name", "titles.name", "ornaments.name"]:
		details.append_array(record.select("rewards." + path))
	return details


func _highlighted(hit: LoreHit, text: String) -> String:
	if text == hit.text:
		return hit.bbcode("[color=gold][u]", "[/u][/color]")
	return LoreHit.escape_bbcode(text)
