/// The name of an enum value's case, or nil for any other value.
///
/// `Mirror` has no name for a case without a payload, and `String(describing:)` gives way to a
/// type's own description, which every coding key has. This is the runtime call behind both.
func caseName<T>(of value: T) -> String? { runtimeCaseName(value).map(String.init(cString:)) }

@_silgen_name("swift_EnumCaseName")
private func runtimeCaseName<T>(_ value: T) -> UnsafePointer<CChar>?

/// Every value of an enum without payloads, whether or not it is `CaseIterable`. Otherwise empty.
func allCases<T>(of type: T.Type) -> [T] {
  if let listed = (type as? any CaseIterable.Type)?.allCases {
    return listed.compactMap { $0 as? T }
  }
  // Swift numbers such cases from 0, and spells an optional's nil with the first number left over.
  guard MemoryLayout<T>.size == 1, MemoryLayout<T?>.size == 1 else { return [] }
  let count: UInt8 = unsafeBitCast(T?.none, to: UInt8.self)
  // A higher one is made of an enum's spare bits, and says nothing of which numbers are valid.
  return count < 128 ? (0..<count).map { unsafeBitCast($0, to: type) } : []
}
