/// What happens to a row when the row that it refers to is deleted.
public struct DeleteRule<M: Model>: Sendable {
  let reference: Property
  let action: DeleteAction

  /// Deletes this row too, when the row that it refers to is deleted.
  ///
  /// Declare the rule on the model that holds the reference. Here, deleting an album deletes its
  /// photos:
  ///
  /// ```swift
  /// struct Photo: Model {
  ///   var id = UUID()
  ///   var isStarred = false
  ///   var album: Reference<Album>?
  ///
  ///   static var deleteRules: [DeleteRule<Photo>] { [.cascade(\.album)] }
  /// }
  /// ```
  ///
  /// If another rule forbids deleting one of those rows, the delete throws `deleteDenied`. If the
  /// reference is not a stored property, opening the store throws `invalidModel`.
  public static func cascade<T>(_ reference: KeyPath<M, Reference<T>?>) -> DeleteRule<M> {
    DeleteRule(reference: Property(reference), action: .cascade)
  }

  /// Deletes this row too, when the row that its required reference leads to is deleted.
  public static func cascade<T>(_ reference: KeyPath<M, Reference<T>>) -> DeleteRule<M> {
    DeleteRule(reference: Property(reference), action: .cascade)
  }

  /// Forbids deleting a row while this one refers to it. The delete throws `deleteDenied`.
  public static func deny<T>(_ reference: KeyPath<M, Reference<T>?>) -> DeleteRule<M> {
    DeleteRule(reference: Property(reference), action: .deny)
  }

  /// Forbids deleting a row while this one refers to it. The delete throws `deleteDenied`.
  public static func deny<T>(_ reference: KeyPath<M, Reference<T>>) -> DeleteRule<M> {
    DeleteRule(reference: Property(reference), action: .deny)
  }
}

/// The raw values are part of the file format.
enum DeleteAction: String, Codable, Sendable { case nullify, cascade, deny }
