import ReadingListCore
import Roster
import RosterUIKit
import TestSupport
import Testing
import UIKit
import WebKit

@testable import ReadingListUIKit

@MainActor struct ReadingListTests {
  let window = UIWindow()
  let stack = UINavigationController()

  /// The app's work crosses threads and ends in no event that a view could wait for.
  func wait(until holds: () -> Bool, sourceLocation: SourceLocation = #_sourceLocation) async throws
  {
    let deadline = ContinuousClock.now + .seconds(60)
    repeat { await window.settle() } while !holds() && ContinuousClock.now < deadline
    try #require(holds(), sourceLocation: sourceLocation)
  }

  func launch(in scratch: Scratch) throws -> AppCoordinator<UIViewController> {
    let options = try Options(arguments: ["--store", scratch["list"].path])
    let app = AppCoordinator(
      navigator: StackNavigator(stack), screens: UIKitScreens(undoManager: window.undoManager),
      options: options)
    window.rootViewController = stack
    app.start()
    return app
  }

  func views<View: UIView>(_ type: View.Type, in screen: UIViewController?) -> [View] {
    screen?.view.descendants.compactMap { $0 as? View } ?? []
  }

  func tap(_ title: String) {
    views(UIButton.self, in: stack.viewControllers.last).first { $0.configuration?.title == title }?
      .sendActions(for: .primaryActionTriggered)
  }

  @Test func aUserAddsSearchesReadsAndDeletesAnEntry() async throws {
    let scratch = try Scratch()
    let app = try launch(in: scratch)
    try await wait { stack.viewControllers.first is ListController }
    let list = try #require(stack.viewControllers.first as? ListController)
    var titles: [String] {
      list.tableView.grid.layOut().flatMap(\.cells).compactMap {
        ($0.contentConfiguration as? UIListContentConfiguration)?.attributedText?.string
      }
    }
    try await wait { titles.count == 30 }

    list.navigationItem.rightBarButtonItem?.primaryAction?.trigger()
    await window.settle()
    let editor = (stack.presentedViewController as? UINavigationController)?.viewControllers.first
    for (field, text) in zip(
      views(UITextField.self, in: editor), ["Zq <b>&", "New", "example.com"])
    {
      field.text = text
      field.sendActions(for: .editingChanged)
    }
    editor?.navigationItem.rightBarButtonItem?.primaryAction?.trigger()
    try await wait { stack.viewControllers.last is DetailController && titles.count == 31 }
    stack.beginSwipe()?.end()
    try await wait { app.children.isEmpty }

    let search = try #require(list.navigationItem.searchController)
    search.searchBar.text = "zq"
    search.searchResultsUpdater?.updateSearchResults(for: search)
    try await wait { titles == ["Zq <b>&  example.com"] }
    list.tableView(list.tableView, didSelectRowAt: [0, 0])
    await window.settle()
    UIPasteboard.general.image = UIImage(data: Data([1, 2]))
    tap("Paste Picture")
    try await wait {
      views(UIImageView.self, in: stack.viewControllers.last).first?.image?.pngData()
        == Data([1, 2])
    }
    tap("Read")
    await window.settle()
    let web = try #require(stack.viewControllers.last?.view as? WKWebView)
    #expect(await !web.wouldNavigate(to: web.url))
    stack.viewControllers.last?.navigationItem.rightBarButtonItem?.primaryAction?.trigger()
    #expect(await web.wouldNavigate(to: web.url))
    stack.beginSwipe()?.end()

    window.undoManager?.endEvent()
    tap("Delete")
    try await wait { titles.isEmpty && stack.viewControllers == [list] && app.children.isEmpty }
    #expect(window.undoManager?.undoActionName == "Delete Entry")
    window.undoManager?.undo()
    try await wait { titles == ["Zq <b>&  example.com"] }
    #expect(window.faults.all + list.tableView.grid.faults.all == [])
    withExtendedLifetime(scratch) {}
  }

  @Test func aListWithTopicsOpensWithFoldersAndTheirCounts() async throws {
    struct Entry: Model {
      var id = UUID()
      var title = ""
      var topic = ""
      var address = ""
      var notes = ""
      var isRead = false
    }
    struct FirstRun: Model { var id = 1 }
    let scratch = try Scratch()
    let old = try await ModelController(
      .file(scratch["list"]), models: [Entry.self, FirstRun.self])
    try await old.add(FirstRun())
    try await old.add(contentsOf: [
      Entry(title: "A", topic: "Kites"), Entry(title: "B", topic: "Kites", isRead: true),
      Entry(title: "C", topic: "Bees", isRead: true),
    ])
    try await old.close()

    let app = try launch(in: scratch)
    var list: ListController? { stack.viewControllers.first as? ListController }
    var folders: [UIAction] {
      list?.navigationItem.leftBarButtonItem?.menu?.children as? [UIAction] ?? []
    }
    try await wait {
      folders.map(\.title) == ["All Folders", "Bees", "Kites", "Statistics", "Arrange Folders"]
    }
    #expect(folders.map(\.subtitle) == [nil, nil, "1 unread", nil, nil])
    folders[2].trigger()
    try await wait { list?.navigationItem.prompt == "2 entries" && folders[2].state == .on }

    folders[3].trigger()
    var chart: RowsController<Bar>? { stack.viewControllers.last as? RowsController<Bar> }
    try await wait { chart?.navigationItem.prompt == "Unread: 1 entry, 10 min" }
    try await wait { chart?.tableView.grid.layOut().flatMap(\.cells).count == 1 }
    let bars = try #require(chart)
    bars.tableView(bars.tableView, didSelectRowAt: [0, 0])
    try await wait { stack.viewControllers.last?.title == "Kites" }
    withExtendedLifetime(app) {}
  }

  @Test func aFolderIsDraggedIntoAnotherAndThatIsUndone() async throws {
    let scratch = try Scratch()
    let app = try launch(in: scratch)
    var menu: [UIAction] {
      stack.viewControllers.first?.navigationItem.leftBarButtonItem?.menu?.children as? [UIAction]
        ?? []
    }
    try await wait { menu.contains { $0.title == "Food" } }
    try shell(scratch["list"], "DELETE FROM Entry WHERE folder NOT IN ('Databases', 'Food')")
    menu.first { $0.title == "Arrange Folders" }?.trigger()
    await window.settle()
    let sheet = try #require(stack.presentedViewController as? RowsController<Folder>)
    var lines: [String] {
      sheet.tableView.grid.layOut().flatMap(\.cells).compactMap {
        ($0.contentConfiguration as? UIListContentConfiguration)?.text
      }
    }
    try await wait { lines == ["All Folders", "▸ Databases", "▸ Food"] }
    sheet.tableView(sheet.tableView, didSelectRowAt: [1, 1])
    try await wait { lines.last == "▾ Food" }

    sheet.tableView.drag(from: [1, 0], to: [1, 1])
    try await wait { lines == ["All Folders", "▾ Food", "\u{2003}▸ Databases"] }
    try await wait { window.undoManager?.undoActionName == "Move Folder" }
    window.undoManager?.endEvent()
    window.undoManager?.undo()
    try await wait { lines == ["All Folders", "▸ Databases", "▾ Food"] }
    #expect(window.faults.all + sheet.tableView.grid.faults.all == [])
    withExtendedLifetime((app, scratch)) {}
  }

  @Test func noControllerIsLongerThan32Lines() throws {
    let folder = URL(filePath: #filePath).deletingLastPathComponent().appending(
      path: "../../ReadingList/iOS.swiftpm/Sources/Controllers")
    let names = try FileManager.default.contentsOfDirectory(atPath: folder.path)
    let lengths = try names.map {
      try String(contentsOf: folder.appending(path: $0), encoding: .utf8).count { $0 == "\n" }
    }
    #expect(try #require(lengths.max()) <= 32)
  }
}
