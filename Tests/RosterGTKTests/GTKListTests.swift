#if GTK
  import RosterGTK
  import RosterList
  import TestSupport
  import XCTest

  private struct Item: Identifiable, Equatable {
    let id: Int
    var group = ""
    var edits = 0
    var text: String { "\(id).\(edits)" }
  }

  private struct Row: GTKRow {
    let widget = Widget(gtk_label_new(""))
    let onShow: () -> Void

    func show(_ item: Item) {
      gtk_label_set_text(widget.opaque, item.text)
      onShow()
    }
  }

  @MainActor private final class Screen {
    let items: ArrayDataSource<Item>
    let source: SwitchingDataSource<Item>
    var list: GTKList<Item>!
    var window: TestWindow!
    var shows = 0

    init(_ elements: [Item]) async throws {
      try startGTK()
      items = ArrayDataSource(elements) { $0.group }
      source = SwitchingDataSource(items)
      list = GTKList(source) { [weak self] in Row { self?.shows += 1 } }
      window = TestWindow(list.widget)
      try await window.drawn()
    }

    /// Every label that is ready, top to bottom.
    var labels: [Widget] {
      list.listView.descendants.filter {
        $0.typeName == "GtkLabel" && gtk_widget_get_visible($0.pointer) != 0
      }
    }

    var texts: [String] { labels.map { String(cString: gtk_label_get_text($0.opaque)) } }

    /// The rows inside the window, each with its distance from the top.
    func inView() async throws -> [String] {
      try await window.drawn()
      return zip(labels, texts).compactMap { label, text in
        var bounds = graphene_rect_t()
        _ = gtk_widget_compute_bounds(label.pointer, list.widget.pointer, &bounds)
        return gtk_widget_get_mapped(label.pointer) != 0 ? "\(text) at \(bounds.origin.y)" : nil
      }
    }
  }

  final class GTKListTests: XCTestCase {
    @MainActor func testRowsHeadersAndSelectionFollowRandomEdits() async throws {
      let screen = try await Screen([])
      defer { screen.window.close() }
      var random = SeededRandom(seed: 6)
      for round in 0..<200 {
        let ids = (0..<14).filter { _ in random.below(4) > 0 }.shuffled(using: &random)
        let next = ids.map {
          Item(id: $0, group: ["", "<b>&", "B"][($0 + round / 5) % 3], edits: random.below(2))
        }
        screen.list.select([0, random.below(3)])
        let selected = screen.list.selection?.id
        screen.items.elements = next
        if round % 10 == 0 { try await screen.window.drawn() }
        let expected = screen.items.sections.flatMap { [$0.title] + $0.map(\.text) }
        XCTAssertEqual(screen.texts, expected.filter { !$0.isEmpty })
        let separators = screen.list.listView.descendants.filter {
          $0.typeName == "GtkSeparator" && gtk_widget_get_visible($0.pointer) != 0
        }
        XCTAssertEqual(separators.count, expected.dropFirst().count { $0.isEmpty })
        XCTAssertEqual(screen.list.selection, next.first { $0.id == selected })
      }
    }

    @MainActor func testAnExcerptsTextStaysTextInMarkup() throws {
      try startGTK()
      let text = "<i>R&D</i> \"it's\" \u{1}\0 &amp;"
      let excerpt = SearchExcerpt(text, matches: [try XCTUnwrap(text.firstRange(of: "R&D"))])
      XCTAssertTrue(excerpt.markup.hasPrefix("&lt;i&gt;<b>R&amp;D</b>&lt;/i&gt;"))
      let label = Widget(gtk_label_new(""))
      gtk_label_set_markup(label.opaque, excerpt.markup)
      XCTAssertEqual(
        String(cString: gtk_label_get_text(label.opaque)), text.replacing("\0", with: "\u{FFFD}"))
    }

    @MainActor func testOnlyRowsNearTheScreenAreReadAndAnEditShowsOne() async throws {
      let screen = try await Screen((0..<20_000).map { Item(id: $0) })
      defer { screen.window.close() }
      XCTAssertTrue((10..<1000).contains(screen.shows))
      screen.shows = 0
      screen.items.elements[3].edits = 1
      XCTAssertEqual(screen.texts[3], "3.1")
      XCTAssertEqual(screen.shows, 1)
    }

    @MainActor func testScrollPositionAndSelectionSurviveEditsAndReloads() async throws {
      let screen = try await Screen((0..<3000).map { Item(id: $0) })
      defer { screen.window.close() }
      screen.list.select([0, 1500])
      let before = try await screen.inView()
      XCTAssertTrue(before.contains { $0.hasPrefix("1500.0") })
      screen.items.elements.removeFirst(40)
      screen.items.elements.insert(Item(id: -1), at: 0)
      var after = try await screen.inView()
      XCTAssertEqual(after, before)
      for ids in [-5000..<2000, 1400..<9000] {
        screen.source.current = ArrayDataSource(ids.map { Item(id: $0) })
        after = try await screen.inView()
        XCTAssertEqual(after, before)
        XCTAssertEqual(screen.list.selection?.id, 1500)
      }
      screen.source.current = ArrayDataSource((10_000..<13_000).map { Item(id: $0) })
      after = try await screen.inView()
      XCTAssertEqual(after.first?.hasPrefix("10000.0"), true)
      XCTAssertNil(screen.list.selection)
    }

    @MainActor func testAListAtItsTopShowsANewFirstRow() async throws {
      let screen = try await Screen((0..<100).map { Item(id: $0) })
      defer { screen.window.close() }
      screen.items.elements.insert(Item(id: -1), at: 0)
      let rows = try await screen.inView()
      XCTAssertEqual(rows.first?.hasPrefix("-1.0"), true)
    }

    @MainActor func testAChatFollowsItsEndAndOtherwiseHoldsItsPlace() async throws {
      let screen = try await Screen([])
      defer { screen.window.close() }
      (screen.list.followsEnd, screen.list.holdsScrollPosition) = (true, true)
      for end in [1000, 1001, 1040] {
        screen.items.elements = (0..<end - 1).map { Item(id: $0) }
        screen.items.elements.append(Item(id: end - 1))
        let rows = try await screen.inView()
        let last = rows.first { $0.hasPrefix("\(end - 1).0") }?.split(separator: " ").last
        let height = Double(gtk_widget_get_height(screen.list.widget.pointer))
        XCTAssertLessThan(last.flatMap { Double($0) } ?? height, height - 10, "\(rows)")
      }
      screen.list.select([0, 0])
      let before = try await screen.inView()
      screen.items.elements = (-50..<1050).map { Item(id: $0) }
      let after = try await screen.inView()
      XCTAssertEqual(after.filter { !$0.hasPrefix("-") }, before)
    }

    @MainActor func testAFarRowCanBeSelectedBeforeAnyIsDrawnAndEachSelectionIsReported()
      async throws
    {
      let screen = try await Screen([])
      defer { screen.window.close() }
      var reported: [Int?] = []
      screen.list.onSelect = { reported.append($0?.id) }
      screen.items.elements = (0..<1000).map { Item(id: $0) }
      screen.list.select([0, 700])
      let rows = try await screen.inView()
      XCTAssertTrue(rows.contains { $0.hasPrefix("700.0") }, "\(rows)")
      screen.items.elements.removeFirst()
      XCTAssertEqual(reported, [700])
      screen.items.elements.remove(at: 699)
      XCTAssertEqual(reported, [700, nil])
    }

    @MainActor func testRowsActivateAndHeadersDoNot() async throws {
      let screen = try await Screen([Item(id: 7, group: "A")])
      var opened: [Int] = []
      screen.list.onActivate = { opened.append($0.id) }
      for position: guint in [0, 1] {
        gtk_widget_activate_action_variant(
          screen.list.listView.pointer, "list.activate-item", g_variant_new_uint32(position))
      }
      XCTAssertEqual(opened, [7])
      weak var list: AnyObject?
      list = screen.list
      screen.list = nil
      XCTAssertNil(list)
      screen.items.elements = []
      screen.window.close()
    }
  }
#endif
