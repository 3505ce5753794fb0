/// A stored property that Roster keeps current from the rows that refer to this one.
///
/// A filter may only compare the referring row's own properties, with each other or with constants.
public struct ModelSummary<M: Model>: Sendable {
  let declaration: SummaryDeclaration

  private init<C>(
    _ kind: SummaryKind, _ property: AnyKeyPath, of reference: PartialKeyPath<C>,
    value: AnyKeyPath? = nil, filter: Filter<C>?
  ) {
    declaration = SummaryDeclaration(
      kind: kind, property: Property(property), child: C.self, reference: Property(reference),
      value: value.map { Property($0) }, filter: filter?.condition)
  }

  /// Keeps `property` equal to the number of rows that refer to this one and pass `filter`.
  ///
  /// In a feed's `summaries`, this counts its unread articles:
  ///
  /// ```swift
  /// .count(\.unread, of: \Article.feed, where: Filter(#Predicate<Article> { !$0.isRead }))
  /// ```
  ///
  /// Opening the store throws `unregisteredModel` if the referring model is not among its models.
  /// It throws `invalidModel` if `property` is not stored, or is also the id, part of a unique key
  /// or another summary, or if the filter does more than compare the referring row's properties.
  public static func count<C>(
    _ property: WritableKeyPath<M, Int>, of reference: KeyPath<C, Reference<M>?>,
    where filter: Filter<C>? = nil
  ) -> ModelSummary<M> { ModelSummary(.count, property, of: reference, filter: filter) }

  /// Counts the rows whose required reference leads to this one, and that pass `filter`.
  public static func count<C>(
    _ property: WritableKeyPath<M, Int>, of reference: KeyPath<C, Reference<M>>,
    where filter: Filter<C>? = nil
  ) -> ModelSummary<M> { ModelSummary(.count, property, of: reference, filter: filter) }

  /// Counts the rows whose array holds this one, and that pass `filter`. A row that holds it twice
  /// counts once.
  public static func count<C>(
    _ property: WritableKeyPath<M, Int>, of references: KeyPath<C, [Reference<M>]>,
    where filter: Filter<C>? = nil
  ) -> ModelSummary<M> { ModelSummary(.count, property, of: references, filter: filter) }

  /// Counts the rows whose set holds this one, and that pass `filter`.
  public static func count<C>(
    _ property: WritableKeyPath<M, Int>, of references: KeyPath<C, Set<Reference<M>>>,
    where filter: Filter<C>? = nil
  ) -> ModelSummary<M> { ModelSummary(.count, property, of: references, filter: filter) }

  /// The sum of the referring rows' integers or `Decimal`s.
  public static func sum<C, V: AdditiveArithmetic>(
    _ property: WritableKeyPath<M, V>, of reference: KeyPath<C, Reference<M>?>,
    adding value: KeyPath<C, V>, where filter: Filter<C>? = nil
  ) -> ModelSummary<M> { ModelSummary(.sum, property, of: reference, value: value, filter: filter) }

  /// The sum of the referring rows' integers or `Decimal`s.
  public static func sum<C, V: AdditiveArithmetic>(
    _ property: WritableKeyPath<M, V>, of reference: KeyPath<C, Reference<M>>,
    adding value: KeyPath<C, V>, where filter: Filter<C>? = nil
  ) -> ModelSummary<M> { ModelSummary(.sum, property, of: reference, value: value, filter: filter) }

  /// The referring row with the greatest `key`. Of several, it is the last in a fetch sorted by that.
  public static func last<C, V>(
    _ property: WritableKeyPath<M, Reference<C>?>, of reference: KeyPath<C, Reference<M>?>,
    by key: KeyPath<C, V>, where filter: Filter<C>? = nil
  ) -> ModelSummary<M> { ModelSummary(.last, property, of: reference, value: key, filter: filter) }

  /// The referring row with the greatest `key`. Of several, it is the last in a fetch sorted by that.
  public static func last<C, V>(
    _ property: WritableKeyPath<M, Reference<C>?>, of reference: KeyPath<C, Reference<M>>,
    by key: KeyPath<C, V>, where filter: Filter<C>? = nil
  ) -> ModelSummary<M> { ModelSummary(.last, property, of: reference, value: key, filter: filter) }
}

/// A `ModelSummary` without its types.
struct SummaryDeclaration: Sendable {
  let kind: SummaryKind
  let property: Property
  let child: any Model.Type
  let reference: Property
  /// What a sum adds, or what `last` goes by.
  let value: Property?
  let filter: Condition?
}

/// The raw values are part of the file format.
enum SummaryKind: String, Codable, Sendable { case count, sum, last }
