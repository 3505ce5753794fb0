#if GTK
  import RosterFlow
  import RosterGTK
  import RosterList
  import XCTest

  /// The samples of the manual's page on GTK.
  final class GTKSamples: XCTestCase {
    struct Fruit: Identifiable, Equatable {
      let id: String
    }

    struct FruitRow: GTKRow {
      let widget = Widget(gtk_label_new(""))

      func show(_ fruit: Fruit) { gtk_label_set_text(widget.opaque, fruit.id) }
    }

    @MainActor func makeWebView() throws -> GTKWebView {
      let web = GTKWebView(gate: NavigationGate(try AllowedSites(["gtk.org"])))
      return web
    }

    @MainActor func testAListShowsItsRow() async throws {
      try startGTK()
      let list = GTKList(ArrayDataSource([Fruit(id: "Pear")]), makeRow: FruitRow.init)
      list.onActivate = { fruit in print(fruit.id) }

      let window = TestWindow(list.widget)
      defer { window.close() }
      try await window.drawn()
      let labels = list.listView.descendants.filter { $0.typeName == "GtkLabel" }
      XCTAssertTrue(labels.contains { String(cString: gtk_label_get_text($0.opaque)) == "Pear" })
    }
  }
#endif
