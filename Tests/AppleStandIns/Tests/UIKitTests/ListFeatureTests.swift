import RosterUIKit
import Testing
import UIKit

@testable import Support

@MainActor struct ListFeatureTests {
  final class OwnCell: UITableViewCell { var shown = "" }

  let window = UIWindow()
  let table = UITableView()
  let grid = UICollectionView()
  let source = list("Apple:a Avocado:b 木:c")

  init() {
    window.addSubview(table)
    window.addSubview(grid)
  }

  @Test func theAppKeepsItsDelegateAndItsCellClass() {
    let controller = UITableViewController()
    let adapter = TableAdapter(controller.tableView, showing: source) { (cell: OwnCell, item) in
      cell.shown = item.id
    }
    #expect(controller.tableView.delegate === controller)
    #expect(
      controller.tableView.grid.layOut().map { ($0.cells[0] as? OwnCell)?.shown } == [
        "a", "b", "c",
      ])
    #expect(adapter.element(at: [2, 0])?.id == "c")
    #expect(adapter.element(at: [3, 0]) == nil)
  }

  @Test func aRegisteredCellIsUsedAsItIs() {
    table.register(OwnCell.self, forCellReuseIdentifier: "Prototype")
    let adapter = TableAdapter(table, showing: source, reuseIdentifier: "Prototype") { _, _ in }
    #expect(table.grid.layOut()[0].cells[0] is OwnCell)
    #expect(table.dataSource === adapter)
  }

  @Test func aRowMayTurnIntoAnotherKindOfCellAndStaysSelected() {
    table.register(UITableViewCell.self, forCellReuseIdentifier: "0")
    table.register(OwnCell.self, forCellReuseIdentifier: "1")
    grid.register(UICollectionViewCell.self, forCellWithReuseIdentifier: "0")
    grid.register(UICollectionViewListCell.self, forCellWithReuseIdentifier: "1")
    let rows = TableAdapter(table, showing: source) {
      $0.dequeueReusableCell(withIdentifier: "\($2.version)", for: $1)
    }
    let cells = CollectionAdapter(grid, showing: source) {
      $0.dequeueReusableCell(withReuseIdentifier: "\($2.version)", for: $1)
    }
    _ = (table.grid.layOut(), grid.grid.layOut())
    table.selectRow(at: [1, 0], animated: false, scrollPosition: .none)
    grid.selectItem(at: [1, 0], animated: false, scrollPosition: [])
    source.elements[1].version = 1
    #expect(table.grid.layOut().map { $0.cells[0] is OwnCell } == [false, true, false])
    #expect(grid.grid.layOut()[1].cells[0] is UICollectionViewListCell)
    #expect(
      table.indexPathsForSelectedRows == [[1, 0]] && grid.indexPathsForSelectedItems == [[1, 0]])
    #expect(
      table.grid.faults.all + grid.grid.faults.all == []
        && rows.snapshot.count == cells.snapshot.count)
  }

  @Test func theIndexBarFollowsTheSections() {
    let rows = TableAdapter(table, showing: source) { _, _ in }
    let cells = CollectionAdapter(grid, showing: source) { _, _ in }
    #expect(table.indexBar == nil)
    (rows.showsIndexBar, cells.showsIndexBar) = (true, true)
    source.elements.insert(Item(id: "d", group: "Zest"), at: 0)
    #expect(table.indexBar == ["Z", "A", "木"])
    #expect(grid.indexBar == ["Z", "A", "木"])
    #expect(rows.tableView(table, sectionForSectionIndexTitle: "木", at: 2) == 3)
    #expect(cells.collectionView(grid, indexPathForIndexTitle: "木", at: 2) == [3, 0])
  }

  @Test func aHeaderOfTheAppsOwnIsRefreshed() {
    let adapter = TableAdapter(table, showing: source) { _, _ in }
    var refreshed: [String] = []
    adapter.refreshHeader = { refreshed.append($1.heading) }
    _ = table.grid.layOut()
    source.elements[1].version = 1
    #expect(refreshed == ["Avocado=2"])
  }

  @Test func swipingDeletesTheSwipedElement() {
    let rows = TableAdapter(table, showing: source) { _, _ in }
    #expect(!rows.tableView(table, canEditRowAt: [0, 0]))
    rows.onDelete = { item in source.elements.removeAll { $0 == item } }
    #expect(rows.tableView(table, canEditRowAt: [0, 0]))
    rows.canEdit = { $0.id != "b" }
    #expect(!rows.tableView(table, canEditRowAt: [1, 0]))

    let cells = CollectionAdapter(grid, showing: source) { _, _ in }
    let swipe = cells.swipeToDelete(at: [1, 0]) { rows.onDelete?($0) }
    rows.tableView(table, commit: .delete, forRowAt: [0, 0])
    #expect(swipe?.actions.map(\.style) == [.normal])
    for action in swipe?.actions ?? [] { action.handler(action, grid) { _ in } }
    #expect(source.elements.map(\.id) == ["c"])
    #expect(table.grid.faults.all + grid.grid.faults.all == [])
  }

  @Test func movingAloneGivesHandlesAndNoSwipe() {
    let rows = TableAdapter(table, showing: source) { _, _ in }
    rows.onMove = Mover(source).move
    #expect(!rows.tableView(table, canEditRowAt: [0, 0]))
    table.isEditing = true
    #expect(table.showsHandle(at: [0, 0]) && table.showsHandle(at: [1, 0]))
    rows.canEdit = { $0.id != "b" }
    #expect(table.showsHandle(at: [0, 0]) && !table.showsHandle(at: [1, 0]))
  }

  @Test func aBlankRowReachesNoAction() {
    let rows = TableAdapter(table, showing: BlankSource()) { _, _ in }
    rows.onDelete = { Issue.record("Deleted \($0)") }
    rows.tableView(table, commit: .delete, forRowAt: [0, 0])
    #expect(!rows.tableView(table, canEditRowAt: [0, 0]))
    let cells = CollectionAdapter(grid, showing: BlankSource()) { _, _ in }
    #expect(cells.swipeToDelete(at: [0, 0]) { _ in } == nil)
  }

  @Test func aReleasedAdapterLetsGoOfEverything() {
    _ = TableAdapter(table, showing: source) { _, _ in }
    _ = CollectionAdapter(grid, showing: source) { _, _ in }
    source.elements = []
    #expect(table.dataSource == nil && grid.dataSource == nil)
    #expect(table.grid.batchCount + grid.grid.batchCount == 0)
  }
}
