/// Follows the writes that one task asks for, whichever call makes them.
protocol WriteFollower: AnyObject, Sendable {
  /// Returns the observer for one of those writes, or nil to ignore the write, for example because
  /// it goes to another store.
  func observer(of reader: ReadContext) -> (any RowObserver)?
}

extension Writer {
  /// The followers of the calling task. A write reads them before it moves to the writer's queue,
  /// where the task's values are not available.
  static let followers: TaskLocal<[any WriteFollower]> = .init(wrappedValue: [])
}
