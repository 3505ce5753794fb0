/// How two writers' changes to a row become one, where the default does not suit. Sync, drafts and
/// editing contexts all follow it.
///
/// ```swift
/// struct Expense: Model {
///   var id = UUID()
///   var amount = Decimal.zero
///   var currency = "EUR"
///   var likes = 0
///
///   static var mergeRules: [MergeRule<Expense>] {
///     [.whole(\.amount, \.currency), .counter(\.likes)]
///   }
/// }
/// ```
///
/// Opening the store throws `invalidModel` if a rule names the id, a summary, something that is not
/// a stored property of the model itself, or a property that another rule names.
public struct MergeRule<M: Model>: Sendable {
  let kind: MergeRuleKind
  let properties: [Property]

  private init(_ kind: MergeRuleKind, _ keyPaths: [AnyKeyPath]) {
    self.kind = kind
    properties = keyPaths.map { Property($0) }
  }

  /// Adds up both sides' differences, so that two increments make two.
  public static func counter<V: AdditiveArithmetic & Sendable>(_ property: WritableKeyPath<M, V>)
    -> MergeRule<M>
  { MergeRule(.counter(V.self), [property]) }

  /// Adds up both sides' differences. Nil counts as zero.
  public static func counter<V: AdditiveArithmetic & Sendable>(_ property: WritableKeyPath<M, V?>)
    -> MergeRule<M>
  { MergeRule(.counter(V.self), [property]) }

  /// Treats these properties as one value: all come from the side that changed any of them last.
  public static func whole(_ properties: PartialKeyPath<M>...) -> MergeRule<M> {
    MergeRule(.whole, properties)
  }

  /// Calls `merge` where both sides have changed the property, to different values. `base` is the
  /// value that both started from. The closure must not use the store.
  public static func custom<V>(
    _ property: WritableKeyPath<M, V>,
    _ merge: @escaping @Sendable (_ base: V, _ earlier: V, _ later: V) -> V
  ) -> MergeRule<M> {
    let erased: MergeRuleKind = .custom { base, earlier, later in
      guard let base = base as? V, let earlier = earlier as? V, let later = later as? V else {
        return nil
      }
      return .some(merge(base, earlier, later) as Any)
    }
    return MergeRule(erased, [property])
  }

  /// Keeps the property on this device. Other devices start from its `init()` value.
  public static func local(_ property: PartialKeyPath<M>) -> MergeRule<M> {
    MergeRule(.local, [property])
  }

  /// For rows that are not worth keeping: neither an edit nor a new row of this model calls off a
  /// delete that another device has made.
  public static var deleteWins: MergeRule<M> { MergeRule(.deleteWins, []) }
}

/// What a `MergeRule` asks for, without its types.
enum MergeRuleKind: Sendable {
  case counter(any (AdditiveArithmetic & Sendable).Type)
  case whole
  /// The closure returns nil if a value is not of the property's type.
  case custom(@Sendable (_ base: Any?, _ earlier: Any?, _ later: Any?) -> Any?)
  case local
  case deleteWins
}
