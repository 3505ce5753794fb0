extension Filter {
  /// The rows to which at least one row that `filter` takes refers. With no filter, any row counts.
  ///
  /// This takes parents by their children, such as the albums that have a starred photo:
  ///
  /// ```swift
  /// let starred = Filter<Photo>(#Predicate { $0.isStarred })
  /// let albums = try await models.fetch(Album.self, where: .having(\Photo.album, where: starred))
  /// ```
  ///
  /// A query with this filter throws `unregisteredModel` if the store lacks the referring model,
  /// and `invalidQuery` if the reference is not a stored property.
  public static func having<C>(
    _ reference: KeyPath<C, Reference<M>?>, where filter: Filter<C>? = nil
  ) -> Filter<M> { referred(by: reference, filter) }

  /// The rows to which the required reference of at least one such row leads.
  public static func having<C>(
    _ reference: KeyPath<C, Reference<M>>, where filter: Filter<C>? = nil
  ) -> Filter<M> { referred(by: reference, filter) }

  /// The rows that are in the array of at least one such row.
  public static func having<C>(
    _ references: KeyPath<C, [Reference<M>]>, where filter: Filter<C>? = nil
  ) -> Filter<M> { referred(by: references, filter) }

  /// The rows that are in the set of at least one such row.
  public static func having<C>(
    _ references: KeyPath<C, Set<Reference<M>>>, where filter: Filter<C>? = nil
  ) -> Filter<M> { referred(by: references, filter) }

  private static func referred<C>(by keyPath: PartialKeyPath<C>, _ filter: Filter<C>?) -> Filter<M>
  {
    let reference = InverseReference(model: C.self, property: Property(keyPath))
    return Filter(.having(reference, filter?.condition ?? .constant(true)))
  }
}

/// A reference of another model, seen from the rows that it refers to.
struct InverseReference: Sendable {
  let model: any Model.Type
  let property: Property
}
