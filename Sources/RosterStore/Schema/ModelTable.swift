/// The table of a model that this program lists, so that its rows can be encoded and decoded.
///
/// A plain `Table` may belong to any model in the file, listed or not. That is enough for delete
/// rules and repairs.
struct ModelTable: Sendable {
  let table: Table
  let coding: ModelCoding

  init(_ layout: TableLayout, coding: ModelCoding) {
    table = Table(layout, coding: coding)
    self.coding = coding
  }

  /// For a table that a reference has led to. Throws if the program does not list its model.
  init(_ table: Table) throws {
    guard let coding = table.coding else { throw RosterError(unregistered: table.name) }
    self.table = table
    self.coding = coding
  }

  var name: String { table.name }
  var layout: TableLayout { table.layout }
}

extension RosterError {
  init(unregistered name: String) {
    self.init(.unregisteredModel, "\(name) is not registered. Add it to the controller's `models`.")
  }
}
