/// One of the program's models.
///
/// Finding out what a type declares takes some milliseconds in a new process. So a model may start
/// with the layout that the file records for it, and be examined only when it is first used.
final class ListedModel: Sendable {
  struct Declaration: Sendable {
    let model: ModelTable
    let mergeRules: MergeRules

    init(_ model: ModelTable) throws {
      self.model = model
      mergeRules = try MergeRules(of: model.coding, computed: model.table.computed)
    }
  }

  let type: any Model.Type
  let table: Table
  private let examined: Once<Result<Declaration, any Error>>

  /// A model that has been examined.
  init(_ declaration: Declaration) {
    type = declaration.model.coding.type
    table = declaration.model.table
    examined = Once { .success(declaration) }
  }

  /// A model that `examine` will look at later. `didDiffer` is called if the type then turns out not
  /// to declare the recorded layout.
  init(
    _ type: any Model.Type, recordedAs layout: TableLayout,
    examine: @escaping @Sendable () throws -> ModelTable, didDiffer: @escaping @Sendable () -> Void
  ) {
    let examined = Once<Result<Declaration, any Error>> {
      let result = Result<Declaration, any Error> { try Declaration(examine()) }
      if (try? result.get())?.model.layout != layout { didDiffer() }
      return result
    }
    self.type = type
    self.examined = examined
    table = Table(layout) {
      // With other indexes or rules, the type can still read the rows.
      let model: ModelTable? = try? examined.value.get().model
      return model?.layout.columns.map(\.name) == layout.columns.map(\.name) ? model?.coding : nil
    }
  }

  /// What the type declares. This examines it, if that has not been done.
  var declaration: Declaration { get throws { try examined.value.get() } }
}
