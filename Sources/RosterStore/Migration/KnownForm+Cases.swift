import Foundation

// Whether an enum's stored forms still mean the cases that they meant. Swift numbers cases by their
// order, so one that is put in between, or taken out, gives its neighbours other numbers.
extension KnownForm {
  /// The case that a stored form stood for, if today's enum takes it for another.
  ///
  /// A case may be renamed. An enum may also read what it does not know as some `.unknown`, and a
  /// later version learn that form, or forget one.
  func caseMisread(as today: Trace.StoredCase, at place: Place) -> String? {
    let isTodaysOwn: Bool = today.all?.rawValues[today.name]?.label == today.form
    for owner in place.sorted() where storedForms(of: owner).contains(today.form) {
      let (type, name) = KnownForm.split(owner)
      guard name != today.name, wasOwnForm(today, of: name, in: type) else { continue }
      let stillExists: Bool = today.all?.names.contains(name) == true
      let hasMovedHere: Bool = isTodaysOwn && hadCase(today.name, in: type)
      if stillExists || hasMovedHere { return name }
    }
    return nil
  }

  /// False where the old enum only fell back on that case.
  private func wasOwnForm(_ today: Trace.StoredCase, of name: String, in type: String) -> Bool {
    let recorded: [String] = rawValues(of: type).compactMap { $0[name] }
    guard recorded.isEmpty else { return recorded.contains(today.form) }
    // Format 2 recorded no raw values. A case that is spelt as its name has not moved.
    return storedForms(of: "\(type)/\(name)").count == 1
      && today.all?.rawValues[name] != .text(name)
  }

  private func hadCase(_ name: String, in type: String) -> Bool {
    !storedForms(of: "\(type)/\(name)").isEmpty || rawValues(of: type).contains { $0[name] != nil }
  }

  private func storedForms(of owner: String) -> [String] {
    names(under: "", of: owner).filter { $0.hasPrefix("=") }.map { String($0.dropFirst()) }
  }

  /// One list, or more where two versions have written the column at once.
  private func rawValues(of type: String) -> [[String: String]] {
    names(under: EnumCases.label, of: type).compactMap {
      try? JSONDecoder().decode([String: String].self, from: Data($0.utf8))
    }
  }

  private static func split(_ owner: String) -> (type: String, name: String) {
    guard let slash = owner.lastIndex(of: "/") else { return (owner, "") }
    return (String(owner[..<slash]), String(owner[slash...].dropFirst()))
  }
}
