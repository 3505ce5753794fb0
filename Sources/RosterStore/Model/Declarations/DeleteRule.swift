/// What happens to a row when the row that it refers to is deleted.
public struct DeleteRule<M: Model>: Sendable {
  let reference: Property
  let action: DeleteAction

  /// The row is deleted too.
  public static func cascade<T>(_ reference: KeyPath<M, Reference<T>?>) -> DeleteRule<M> {
    DeleteRule(reference: Property(reference), action: .cascade)
  }

  /// The row is deleted too.
  public static func cascade<T>(_ reference: KeyPath<M, Reference<T>>) -> DeleteRule<M> {
    DeleteRule(reference: Property(reference), action: .cascade)
  }

  /// The delete throws.
  public static func deny<T>(_ reference: KeyPath<M, Reference<T>?>) -> DeleteRule<M> {
    DeleteRule(reference: Property(reference), action: .deny)
  }

  /// The delete throws.
  public static func deny<T>(_ reference: KeyPath<M, Reference<T>>) -> DeleteRule<M> {
    DeleteRule(reference: Property(reference), action: .deny)
  }
}

/// The raw values are part of the file format.
enum DeleteAction: String, Codable, Sendable { case nullify, cascade, deny }
