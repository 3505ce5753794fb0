import Foundation

// Whether an enum's stored forms still mean the cases that they meant. Swift numbers cases by their
// order, so one that is put in between, or taken out, gives its neighbours other numbers.
extension KnownForm {
  /// The name of the case that a stored form stood for, if today's enum would wrongly read it as
  /// another case. Otherwise nil.
  ///
  /// A different name alone is no error. A case may have been renamed. An enum may also read forms
  /// that it does not know as a fallback such as `.unknown`, and a later version may add or remove
  /// a case for such a form. So it counts only if the old case still exists, or if another of the
  /// old cases now has this form.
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

  /// Whether the stored form was the old case's own raw value. False if the old enum only used that
  /// case as a fallback for it.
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

  /// The enum's recorded raw values, by case name. There is more than one list if two versions of
  /// the app have written the column at the same time.
  private func rawValues(of type: Shape) -> [[String: String]] {
    shapes(under: .cases, of: type).compactMap { shape in
      guard case .rawValues(let json) = shape else { return nil }
      return try? JSONDecoder().decode([String: String].self, from: Data(json.utf8))
    }
  }
}
