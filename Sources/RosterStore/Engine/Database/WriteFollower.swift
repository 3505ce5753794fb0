/// Follows the writes that one task asks for, whichever call makes them.
protocol WriteFollower: AnyObject, Sendable {
  /// The observer for one of those writes. Nil if it is of no concern, as one to another store is.
  func observer(of reader: ReadContext) -> (any RowObserver)?
}

extension Writer {
  /// Those of the calling task. A write takes them along to the writer's queue.
  static let followers: TaskLocal<[any WriteFollower]> = .init(wrappedValue: [])
}
