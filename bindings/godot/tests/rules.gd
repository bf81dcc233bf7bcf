extends "suite.gd"
## Tests what is the addon's own: paths, locales, BBCode, reloading and mistakes.


func _add_source(folder: String) -> LoreSource:
	var source := LoreSource.new()
	source.folder = folder
	source.reload_interval = 0.05
	root.add_child(source)
	return source


func _test_a_pack_opens_in_the_closest_language() -> void:
	TranslationServer.set_locale("ja_JP")
	expect(LorePack.open("res://game").language(), "ja")
	TranslationServer.set_locale("ko")
	expect(LorePack.open("res://game").language(), "fr")


func _test_a_source_follows_the_locale() -> void:
	var source := _add_source("res://game")
	var monsters := source.pack.table("monster")
	var english := monsters.get_record("sap-boar")
	var seen := []
	source.changed.connect(func() -> void: seen.append(monsters.get_record("sap-boar").name))
	for locale: String in ["en_AU", "fr_CA", "ja", "ko"]:
		TranslationServer.set_locale(locale)
	expect(seen, ["Sanglier de sève", "樹液イノシシ", "Sanglier de sève"])
	expect(english.name, "Sap Boar")
	source.follows_locale = false
	TranslationServer.set_locale("en")
	expect(source.pack.language(), "fr")
	source.free()


func _test_a_rebuilt_pack_is_signalled_and_handles_carry_over() -> void:
	install("res://game", "user://live")
	var source := _add_source("user://live")
	var monsters := source.pack.table("monster")
	var old_boar := monsters.get_record("sap-boar")
	var met := monsters.new_set(["sap-boar", "old-oak"])
	var query := monsters.filter(monsters.prepare("level = ?1")).bind(6).within(met)
	expect(query.count(), 0)
	expect(source.pack.reload(), false)

	install("res://1.1", "user://live")
	await source.pack.rebuilt
	expect(query.records()[0].label(), "Sap Boar")
	expect(met.keys(), ["old-oak", "sap-boar"])
	expect(old_boar.level, 5)
	# A source cannot be freed while its timer is still emitting.
	await process_frame
	source.free()


func _test_a_handler_can_drop_the_pack() -> void:
	var source := _add_source("res://game")
	source.changed.connect(func() -> void: source.pack = LorePack.open("res://edges"))
	TranslationServer.set_locale("ja")
	expect(source.pack.name(), "edges")
	source.free()


func _test_a_build_that_does_not_fit_is_refused_once() -> void:
	install("res://game", "user://misfit")
	var pack := LorePack.open("user://misfit")
	expect(load("res://game_data.gd").new(pack).is_valid, true)
	install("res://oddities", "user://misfit")
	expect(pack.reload(), false)
	expect_error("fit")
	expect(pack.reload(), false)
	expect(LorePack.last_error(), "")
	install("res://1.1", "user://misfit")
	expect(pack.reload(), true)


func _test_switching_language_takes_a_newer_build_first() -> void:
	install("res://game", "user://switched")
	var pack := LorePack.open("user://switched")
	install("res://1.1", "user://switched")
	expect(pack.set_language("fr"), true)
	expect(pack.table("monster").get_record("sap-boar").level, 6)


func _test_the_games_text_stays_text_in_bbcode() -> void:
	var hit := LorePack.open("res://edges").search("sword").hits()[0]
	expect(hit.bbcode(), "[lb]b]Big[lb]/b] [b]sword[/b] [lb]lb] [lb]img]x")
	expect(hit.pieces()[1], {"text": "sword", "is_match": true})
	var label := RichTextLabel.new()
	label.bbcode_enabled = true
	label.text = hit.bbcode("[color=red]", "[/color]")
	expect(label.get_parsed_text(), "[b]Big[/b] sword [lb] [img]x")
	label.free()


func _test_a_large_key_finds_its_record_again() -> void:
	var table := LorePack.open("res://edges").table("node")
	expect(table.single().key(), -1)
	expect(table.get_record(-1).is_same_record(table.single()), true)
	expect(table.new_set([-1]).keys(), [-1])
	expect(table.single().weights[table.single().key()], 7)


func _test_a_search_counts_by_a_field_and_keeps_to_paths() -> void:
	var search := LorePack.open("res://game").table("monster").search("amber")
	expect(search.count_by("boss")[0], {"table": "monster", "value": false, "count": 2})
	expect(search.paths(["name"]).exact().count(), 0)
	expect(search.count(), 3)


func _test_several_threads_share_a_pack() -> void:
	var monsters := LorePack.open("res://game").table("monster")
	var met := monsters.new_set(["old-oak", "lantern-fly"])
	var search := monsters.search("amber").filter(monsters.prepare("level > 10")).within(met)
	var read := func() -> int:
		var levels := 0
		for run in 50:
			levels += search.hits()[0].record.level
		return levels
	var threads: Array[Thread] = [Thread.new(), Thread.new(), Thread.new()]
	for thread in threads:
		thread.start(read)
	for thread in threads:
		expect(thread.wait_to_finish(), 50 * 45)


func _test_texts_are_formatted() -> void:
	TranslationServer.set_locale("fr")
	var pack := LorePack.open("res://phrases")
	var found := pack.table("phrase").get_record("found").text("text")
	expect(found.format({"who": "Zoé", "n": 1200.5}), "Zoé a trouvé 1\u202f200,5 pièces.")
	expect(found.format({who = &"{n}", n = 0}), "{n} n'a rien trouvé.")
	expect(found.format({"n": 1}), "")
	expect_error("`who` is missing")
	var place := pack.table("phrase").get_record("place")
	expect(place.text_at("variants", [1]).format([1200]), "Next time, 1,200!")
	expect(place.text_at("variants", [1]).language(), "en")
	expect(place.text_at("variants", [2]), null)
	expect_error("`variants` has nothing at 2")
	expect(place.text("id"), null)
	expect_error("cannot be read as a text")
	expect(pack.table("creature").get_record("owl").text("name").form(2), "hiboux")


func _test_mistakes_are_errors_with_empty_results() -> void:
	expect(LorePack.open("res://nowhere"), null)
	expect_error("cannot read res://nowhere/data.lore")
	var pack := LorePack.open("res://game")
	expect(LorePack.last_error(), "")
	expect(pack.table("itme").all().records().size(), 0)
	expect_error("did you mean `item`?")
	var items := pack.table("item")
	expect(items.get_record(Vector2.ONE), null)
	expect_error("found a value of type Vector2")
	expect(items.get_record(1).value("nmae"), null)
	expect_error("did you mean `name`?")
	expect(items.all().limit(-1).count(), 0)
	expect_error("the limit is -1")
	expect(items.filter(null).count(), 0)
	expect_error("expected a filter's text or a LoreFilter")
	expect(items.search("a").within(null).count(), 0)
	expect_error("expected a LoreSet")
	var foreign := LorePack.open("res://game").table("item").new_set([1])
	expect(items.all().within(foreign).count(), 0)
	expect_error("is for another table, struct or pack")
	var freed := Node.new()
	var query := items.filter("id = ?1").bind(freed)
	freed.free()
	expect(query.count(), 0)
	expect_error("found a value of type Object")


func _test_damage_is_an_error() -> void:
	install("res://game", "user://damaged")
	var bytes := FileAccess.get_file_as_bytes("user://damaged/data.lore")
	bytes[bytes.size() >> 1] ^= 1
	FileAccess.open("user://damaged/data.lore", FileAccess.WRITE).store_buffer(bytes)
	var pack := LorePack.open("user://damaged")
	expect(pack != null and pack.verify(), false)
	expect_error("damaged")


func _test_the_demo_searches_filters_and_switches_language() -> void:
	var codex: Control = load("res://codex.tscn").instantiate()
	root.add_child(codex)
	var tabs: TabBar = codex.get_node("%Tabs")
	expect(tabs.get_tab_title(0), "Bestiary (7)")
	var search_box: LineEdit = codex.get_node("%SearchBox")
	search_box.text = "amber"
	search_box.text_changed.emit("amber")
	expect(tabs.get_tab_title(0), "Bestiary (3)")
	codex.get_node("%Minimum").value = 10
	expect(tabs.get_tab_title(0), "Bestiary (2)")
	search_box.clear()
	codex.get_node("%Language").item_selected.emit(1)
	tabs.current_tab = 1
	expect("Dur à cuire" in codex.get_node("%Results").get_parsed_text(), true)
	codex.free()
