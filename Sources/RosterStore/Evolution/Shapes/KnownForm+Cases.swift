import Foundation

// Whether an enum's stored forms still mean the cases that they meant. Swift numbers cases by their
// order, so one that is put in between, or taken out, gives its neighbours other numbers.
extension KnownForm {
  /// The case that a stored form stood for, if today's enum takes it for another.
  ///
  /// A case may be renamed. An enum may also read what it does not know as some `.unknown`, and a
  /// later version learn that form, or forget one.
  func caseMisread(as today: Trace.StoredCase, at place: ShapeSet) -> String? {
    let isTodaysOwn: Bool = today.all?.rawValues[today.name]?.label == today.form
    let owners: [Shape] = place.filter { storedForms(of: $0).contains(today.form) }
    for owner in owners.sorted(by: { $0.text < $1.text }) {
      let type: Shape = owner.with(case: nil)
      guard let name = owner.enumCase, name != today.name, wasOwnForm(today, of: name, in: type)
      else { continue }
      let stillExists: Bool = today.all?.names.contains(name) == true
      let hasMovedHere: Bool = isTodaysOwn && hadCase(today.name, in: type)
      if stillExists || hasMovedHere { return name }
    }
    return nil
  }

  /// False where the old enum only fell back on that case.
  private func wasOwnForm(_ today: Trace.StoredCase, of name: String, in type: Shape) -> Bool {
    let recorded: [String] = rawValues(of: type).compactMap { $0[name] }
    guard recorded.isEmpty else { return recorded.contains(today.form) }
    // Format 2 recorded no raw values. A case that is spelt as its name has not moved.
    return storedForms(of: type.with(case: name)).count == 1
      && today.all?.rawValues[name] != .text(name)
  }

  private func hadCase(_ name: String, in type: Shape) -> Bool {
    !storedForms(of: type.with(case: name)).isEmpty
      || rawValues(of: type).contains { $0[name] != nil }
  }

  private func storedForms(of owner: Shape) -> [String] {
    shapes(under: .itself, of: owner).compactMap(\.storedForm)
  }

  /// One list, or more where two versions have written the column at once.
  private func rawValues(of type: Shape) -> [[String: String]] {
    shapes(under: .cases, of: type).compactMap { shape in
      guard case .rawValues(let json) = shape else { return nil }
      return try? JSONDecoder().decode([String: String].self, from: Data(json.utf8))
    }
  }
}
