extension Filter {
  /// The rows that refer to `target`.
  ///
  /// This is how to follow a relationship backwards, as from an album to its photos:
  ///
  /// ```swift
  /// let photos = try await models.fetch(Photo.self, where: .related(\.album, to: album))
  /// ```
  ///
  /// If the reference is not a stored property, a query with this filter throws `invalidQuery`.
  public static func related<T>(_ reference: KeyPath<M, Reference<T>?>, to target: T) -> Filter<M> {
    refers(Property(reference), to: Reference(target))
  }

  /// The rows that refer to `target`.
  public static func related<T>(_ reference: KeyPath<M, Reference<T>>, to target: T) -> Filter<M> {
    refers(Property(reference), to: Reference(target))
  }

  /// The rows whose array holds `target`.
  public static func related<T>(_ references: KeyPath<M, [Reference<T>]>, to target: T) -> Filter<M>
  { refers(Property(references), to: Reference(target)) }

  /// The rows that hold this reference.
  public static func related<T>(_ reference: KeyPath<M, Reference<T>?>, to target: Reference<T>)
    -> Filter<M>
  { refers(Property(reference), to: target) }

  /// The rows that hold this reference.
  public static func related<T>(_ reference: KeyPath<M, Reference<T>>, to target: Reference<T>)
    -> Filter<M>
  { refers(Property(reference), to: target) }

  /// The rows whose array holds this reference.
  public static func related<T>(_ references: KeyPath<M, [Reference<T>]>, to target: Reference<T>)
    -> Filter<M>
  { refers(Property(references), to: target) }

  /// The rows that refer to a row which `filter` takes.
  public static func related<T>(_ reference: KeyPath<M, Reference<T>?>, where filter: Filter<T>)
    -> Filter<M>
  { leads(Property(reference), to: filter.condition) }

  /// The rows that refer to a row which `filter` takes.
  public static func related<T>(_ reference: KeyPath<M, Reference<T>>, where filter: Filter<T>)
    -> Filter<M>
  { leads(Property(reference), to: filter.condition) }

  /// The rows whose array holds at least one row which `filter` takes.
  public static func related<T>(_ references: KeyPath<M, [Reference<T>]>, where filter: Filter<T>)
    -> Filter<M>
  { leads(Property(references), to: filter.condition) }

  /// The rows whose set holds `target`.
  public static func related<T>(_ references: KeyPath<M, Set<Reference<T>>>, to target: T)
    -> Filter<M>
  { refers(Property(references), to: Reference(target)) }

  /// The rows whose set holds this reference.
  public static func related<T>(
    _ references: KeyPath<M, Set<Reference<T>>>, to target: Reference<T>
  )
    -> Filter<M>
  { refers(Property(references), to: target) }

  /// The rows whose set holds at least one row which `filter` takes.
  public static func related<T>(
    _ references: KeyPath<M, Set<Reference<T>>>, where filter: Filter<T>
  )
    -> Filter<M>
  { leads(Property(references), to: filter.condition) }

  private static func refers<T>(_ property: Property, to target: Reference<T>) -> Filter<M> {
    Filter(.unresolved(.refers(property, target.id)))
  }

  private static func leads(_ property: Property, to condition: Condition) -> Filter<M> {
    Filter(.unresolved(.related(property, condition)))
  }
}
