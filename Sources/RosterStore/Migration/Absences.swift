/// The models that migrations have asked for and the store lacks. That is fine where the user has
/// skipped the version that added one, and loses data where its name is mistyped.
struct Absences {
  var transformed: Set<String> = []
  var fetched: Set<String> = []
  /// Every model that a rename or a drop has named, which shows that it has existed.
  var named: Set<String> = []
  var didDrop: Bool = false

  /// Throws for a name that nothing else knows. An empty fetch does harm only beside a drop.
  func check(listed: [String]) throws {
    let asked: Set<String> = didDrop ? transformed.union(fetched) : transformed
    guard let name = asked.subtracting(named).subtracting(listed).min() else { return }
    throw RosterError(
      .notFound,
      """
      A migration reads the model "\(name)", which neither the store, the program nor any rename or \
      drop knows. The store has been left as it was. Check the name: the program has \(listed.joined(separator: ", ")).
      """)
  }
}
